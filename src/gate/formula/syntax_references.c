/* The half of the parser that reads references: to cells, to other sheets and to tables. */
#include "gate/formula/syntax.h"

#include "base/pieces.h"

static const void *look_up(formula_parser *in, const hash_map *among, span name)
{
    buffer_clear(&in->key);
    grid_add_name_key(&in->key, WHOLE_BOOK, name);
    in->lacks_memory |= in->key.failed;
    return hash_map_get(among, buffer_span(&in->key));
}

/* A node for `rectangle` on each of a run of sheets. */
static formula_node *new_reference(formula_parser *in, area rectangle, uint32_t first,
                                   uint32_t last)
{
    size_t count = (size_t)last - first + 1;
    area *parts = parser_allocate(in, count * sizeof *parts);
    for (uint32_t i = 0; parts && i < count; i++) {
        parts[i] = rectangle;
        parts[i].sheet = first + i;
        parts[i].next = i + 1 < count ? &parts[i + 1] : NULL;
    }
    return parts ? parser_new_value(in, (operand){.area = parts, .kind = OPERAND_AREA}) : NULL;
}

/* The same for an address, which is noted so that trees.c can move it for another cell. */
static formula_node *new_movable_reference(formula_parser *in, const address *written,
                                           uint32_t first, uint32_t last)
{
    formula_node *made = new_reference(in, address_area(written, in->by), first, last);
    movable_reference *noted = made ? parser_allocate(in, sizeof *noted) : NULL;
    if (!noted)
        return NULL;
    *noted = (movable_reference){in->references, *written, (area *)made->value.area};
    in->references = noted;
    return made;
}

/* What the brackets after a table's name pick. */
typedef struct {
    const grid_table *table;
    bool has_header, has_data, has_totals, has_this_row, has_unknown_column;
    uint32_t column_count, left, right;
} table_part;

static void pick_column(formula_parser *in, table_part *part, span name)
{
    const uint32_t *index = look_up(in, &part->table->columns, name);
    part->has_unknown_column |= !index;
    if (!index)
        return;
    bool is_first = part->column_count++ == 0;
    part->left = is_first || *index < part->left ? *index : part->left;
    part->right = is_first || *index > part->right ? *index : part->right;
}

static void pick_rows(table_part *part, span name)
{
    bool is_all = span_equals_ignoring_case(name, SPAN("#All"));
    part->has_header |= is_all || span_equals_ignoring_case(name, SPAN("#Headers"));
    part->has_data |= is_all || span_equals_ignoring_case(name, SPAN("#Data"));
    part->has_totals |= is_all || span_equals_ignoring_case(name, SPAN("#Totals"));
    part->has_this_row |= span_equals_ignoring_case(name, SPAN("#This Row"));
}

/* Takes a name and its closing bracket. An apostrophe in it escapes the next character. */
static bool take_table_item(formula_parser *in, table_part *part)
{
    bool is_special = span_first(in->rest) == '#';
    buffer name = {0};
    for (; in->rest.length && span_first(in->rest) != ']'; in->rest = span_after(in->rest, 1)) {
        if (in->rest.length > 1)
            span_take(&in->rest, "'");
        buffer_add_byte(&name, span_first(in->rest));
    }
    if (is_special)
        pick_rows(part, buffer_span(&name));
    else if (name.length && part->table)
        pick_column(in, part, buffer_span(&name));
    in->lacks_memory |= name.failed;
    buffer_free(&name);
    return span_take(&in->rest, "]");
}

static bool is_between_items(char c)
{
    return c == ' ' || c == ',' || c == ':';
}

static bool take_table_part(formula_parser *in, table_part *part)
{
    part->has_this_row = span_take(&in->rest, "@");
    if (span_first(span_trimmed(in->rest)) != '[')
        return take_table_item(in, part);
    for (span_take_while(&in->rest, is_between_items); span_take(&in->rest, "[");
         span_take_while(&in->rest, is_between_items))
        if (!take_table_item(in, part))
            return false;
    return span_take(&in->rest, "]");
}

static formula_node *new_table_reference(formula_parser *in, table_part part)
{
    if (!part.table || part.has_unknown_column)
        return parser_new_value(in, ERROR_REFERENCE);
    in->picks_own_row |= part.has_this_row;
    area picked = part.table->whole;
    uint32_t first_data = picked.top + part.table->header_rows;
    uint32_t end_of_data = picked.bottom + 1 - part.table->total_rows;
    uint32_t end = picked.bottom + 1;
    part.has_data |= !part.has_header && !part.has_totals;
    if (!part.has_header)
        picked.top = part.has_data ? first_data : end_of_data;
    if (!part.has_totals)
        end = part.has_data ? end_of_data : first_data;
    if (end <= picked.top)
        return parser_new_value(in, ERROR_REFERENCE);
    picked.bottom = end - 1;
    if (part.has_this_row && (in->row < picked.top || in->row > picked.bottom))
        return parser_new_value(in, ERROR_VALUE);
    if (part.has_this_row)
        picked.top = picked.bottom = in->row;
    if (part.column_count) {
        picked.right = picked.left + part.right;
        picked.left += part.left;
    }
    return new_reference(in, picked, picked.sheet, picked.sheet);
}

formula_node *parser_find_table(formula_parser *in, span name)
{
    const grid_table *table = in->book->tables.count ? look_up(in, &in->book->tables, name) : NULL;
    return table ? new_table_reference(in, (table_part){.table = table}) : NULL;
}

static formula_node *take_table(formula_parser *in, span name)
{
    table_part part = {.table = look_up(in, &in->book->tables, name)};
    return take_table_part(in, &part) ? new_table_reference(in, part) : NULL;
}

/* Takes what follows the exclamation mark after a sheet, or an address that has no sheet. */
static formula_node *take_target(formula_parser *in, uint32_t first, uint32_t last)
{
    address written;
    operand error;
    if (address_take(&in->rest, &written))
        return new_movable_reference(in, &written, first, last);
    if (operand_take_error(&in->rest, &error))
        return parser_new_value(in, error);
    span name = span_take_while(&in->rest, address_is_name_byte);
    if (name.length && span_take(&in->rest, "["))
        return take_table(in, name);
    formula_node *named = name.length ? parser_new_node(in, NODE_NAME) : NULL;
    if (named) {
        named->name = name;
        named->sheet = first;
    }
    return named;
}

static bool is_in_sheets(char c)
{
    return address_is_name_byte(c) || c == ':';
}

/* Takes the target of a reference to other sheets. `sheets` is one name, or two with a colon, and
 * another workbook's name in brackets may come before them. */
static formula_node *take_on_sheets(formula_parser *in, span sheets)
{
    span_take(&sheets, "[0]");
    bool is_elsewhere = span_holds(sheets, SPAN("["));
    span opening = span_take_until(&sheets, ':');
    const uint32_t *first =
        opening.length ? look_up(in, &in->book->sheets_by_name, opening) : &in->sheet;
    const uint32_t *last = sheets.length ? look_up(in, &in->book->sheets_by_name, sheets) : first;
    if (first && last && !is_elsewhere)
        return *first < *last ? take_target(in, *first, *last) : take_target(in, *last, *first);
    if (!take_target(in, in->sheet, in->sheet))
        return NULL;
    return is_elsewhere ? parser_new_node(in, NODE_OTHER_BOOK)
                        : parser_new_value(in, ERROR_REFERENCE);
}

bool parser_is_at_reference(const formula_parser *in)
{
    span rest = in->rest;
    address written;
    if (span_first(rest) == '\'' || span_starts_with(rest, SPAN("#REF!")) ||
        address_take(&rest, &written))
        return true;
    span_take_while(&rest, address_is_name_byte);
    if (span_first(rest) == '[')
        return true;
    span_take_while(&rest, is_in_sheets);
    return span_first(rest) == '!';
}

formula_node *parser_take_reference(formula_parser *in)
{
    span sheets = in->rest;
    address written;
    if (address_take(&sheets, &written))
        return take_target(in, in->sheet, in->sheet);
    if (span_take(&in->rest, "#REF!")) {
        address_take(&in->rest, &written);
        return parser_new_value(in, ERROR_REFERENCE);
    }
    if (span_take(&in->rest, "'"))
        return parser_take_quoted(in, '\'', &sheets) && span_take(&in->rest, "!")
                   ? take_on_sheets(in, sheets)
                   : NULL;
    span rest = in->rest;
    if (span_take(&rest, "["))
        span_take_until(&rest, ']');
    span_take_while(&rest, is_in_sheets);
    sheets = span_between(in->rest.bytes, rest.bytes);
    if (!span_take(&rest, "!"))
        return take_target(in, in->sheet, in->sheet);
    in->rest = rest;
    return take_on_sheets(in, sheets);
}
