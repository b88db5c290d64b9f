#include "gate/formula/operand.h"

#include "base/pieces.h"
#include "base/text.h"
#include "gate/formula/digits.h"

#include <math.h>
#include <utf8proc.h>

operand operand_of_number(double number)
{
    if (!isfinite(number))
        return ERROR_NUMBER;
    /* Excel has no negative zero, and no numbers below the normal range. */
    return (operand){.number = isnormal(number) ? number : 0, .kind = OPERAND_NUMBER};
}

size_t operand_take_error(span *text, operand *error)
{
    static const char *const names[] = {
        "#NULL!",        "#DIV/0!", "#VALUE!",   "#REF!",     "#NAME?",    "#NUM!",   "#N/A",
        "#GETTING_DATA", "#SPILL!", "#CONNECT!", "#BLOCKED!", "#UNKNOWN!", "#FIELD!", "#CALC!"};
    for (size_t i = 0; span_first(*text) == '#' && i < COUNT_OF(names); i++) {
        if (span_take(text, names[i])) {
            *error = (operand){.bytes = names[i], (uint32_t)strlen(names[i]), OPERAND_ERROR};
            return i + 1;
        }
    }
    return 0;
}

void operand_add_shown(buffer *out, operand single)
{
    if (single.kind == OPERAND_NUMBER)
        digits_add_general(out, single.number);
    else if (single.kind == OPERAND_FLAG)
        buffer_add_string(out, single.number != 0 ? "TRUE" : "FALSE");
    else if (single.kind != OPERAND_BLANK)
        buffer_add(out, operand_text(single));
}

int32_t character_take_folded(span *text)
{
    int32_t character = (unsigned char)ascii_lower(text->bytes[0]);
    size_t length = character < 0x80 ? 1 : text_decode(*text, &character);
    *text = span_after(*text, length ? length : 1);
    return character < 0x80 ? character : utf8proc_tolower(character);
}

/* Where a character sorts. Excel puts punctuation before digits, and digits before letters. */
static int32_t sorting_place(int32_t character)
{
    bool is_mark =
        character < 0x80 && !ascii_is_letter((char)character) && !ascii_is_digit((char)character);
    return is_mark ? character - 0x80 : character;
}

static int compare_texts(span a, span b)
{
    while (a.length && b.length) {
        int32_t first = character_take_folded(&a);
        int32_t second = character_take_folded(&b);
        if (first != second)
            return sorting_place(first) < sorting_place(second) ? -1 : 1;
    }
    return (a.length > 0) - (b.length > 0);
}

/* What a blank counts as when it is compared with `model`. */
static operand least_like(operand model)
{
    return model.kind == OPERAND_TEXT ? operand_of_text(SPAN(""))
                                      : (operand){.number = 0, .kind = model.kind};
}

int operand_compare(operand a, operand b)
{
    a = a.kind == OPERAND_BLANK ? least_like(b) : a;
    b = b.kind == OPERAND_BLANK ? least_like(a) : b;
    if (a.kind != b.kind)
        return a.kind < b.kind ? -1 : 1;
    if (a.kind == OPERAND_TEXT)
        return compare_texts(operand_text(a), operand_text(b));
    if (digits_are_same(a.number, b.number))
        return 0;
    return a.number < b.number ? -1 : 1;
}

void operand_add_key(buffer *out, operand single)
{
    buffer_add_byte(out, (char)single.kind);
    if (single.kind == OPERAND_NUMBER || single.kind == OPERAND_FLAG) {
        double kept = digits_kept(single.number);
        buffer_add(out, (span){(const char *)&kept, sizeof kept});
    } else if (single.kind != OPERAND_BLANK) {
        for (span rest = operand_text(single); rest.length;)
            text_encode(out, character_take_folded(&rest));
    }
}
