#include "gate/formula/letters.h"

#include "base/pieces.h"

#include <stdio.h>

shown column_name(size_t column)
{
    char letters[16];
    char *end = letters + sizeof letters;
    char *first = end;
    for (size_t rest = column + 1; rest; rest = (rest - 1) / 26)
        *--first = (char)('A' + (rest - 1) % 26);
    shown name;
    memcpy(name.text, first, (size_t)(end - first));
    name.text[end - first] = '\0';
    return name;
}

void column_add_name(buffer *out, size_t column)
{
    if (column >= 26)
        column_add_name(out, column / 26 - 1);
    buffer_add_byte(out, (char)('A' + column % 26));
}

bool column_take(span *text, size_t *column)
{
    span letters = span_take_while(text, ascii_is_letter);
    size_t number = 0;
    for (size_t i = 0; i < letters.length && number <= LIMIT_TABLE_COLUMNS; i++)
        number = number * 26 + (size_t)(ascii_lower(letters.bytes[i]) - 'a' + 1);
    *column = number - 1;
    return number >= 1 && number <= LIMIT_TABLE_COLUMNS;
}

shown cell_name_on(span sheet_name, uint32_t row, size_t column)
{
    shown name;
    span owner = text_prefix(sheet_name, 40);
    snprintf(name.text, sizeof name.text, "%.250s%s%.3s%u", text_show(owner).text,
             owner.length ? "!" : "", column_name(column).text, row);
    return name;
}
