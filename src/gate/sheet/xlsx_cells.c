/* From the XML of a sheet to its rows and cells. */
#include "gate/sheet/xlsx_reading.h"

#include "base/pieces.h"
#include "gate/sheet/range.h"

/* What XML cannot hold is spelt as in _x000D_. */
static void add_unescaped(buffer *out, span text)
{
    enum { ESCAPE_LENGTH = 7 };
    while (text.length) {
        const char *mark = memchr(text.bytes, '_', text.length);
        span plain = mark ? span_between(text.bytes, mark) : text;
        buffer_add(out, plain);
        text = span_after(text, plain.length);
        bool is_escape = text.length >= ESCAPE_LENGTH && text.bytes[1] == 'x' &&
                         text.bytes[ESCAPE_LENGTH - 1] == '_';
        if (is_escape && text_encode(out, ascii_fixed_number(text.bytes + 2, 4, 16)))
            text = span_after(text, ESCAPE_LENGTH);
        else if (span_take(&text, "_"))
            buffer_add_byte(out, '_');
    }
}

/* Text is one <t>, or runs that each have one. Phonetic guides are no part of it. */
static void add_rich_text(buffer *out, const xml_element *owner)
{
    for (const xml_element *child = owner ? owner->first_child : NULL; child; child = child->next) {
        if (xml_is(child, "t"))
            add_unescaped(out, child->text);
        else if (xml_is(child, "r"))
            add_rich_text(out, child);
    }
}

bool xlsx_take_shared_string(void *reader, const xml_element *element)
{
    xlsx_reader *in = reader;
    if (!xml_is(element, "si"))
        return true;
    buffer_clear(&in->text);
    add_rich_text(&in->text, element);
    span text = {arena_string(in->out.pool, buffer_span(&in->text)), in->text.length};
    buffer_add(&in->strings, (span){(const char *)&text, sizeof text});
    return (text.bytes && !in->strings.failed) || fault_out_of_memory(in->error);
}

static bool refuse_cell(xlsx_reader *in, size_t column, span found, const char *problem)
{
    return fault_set(in->error, "cell %s%u is damaged: %s %s", column_name(column).text,
                     in->row_number, text_quote(found).text, problem);
}

/* NULL unless `index` is that of one of the list's items. */
static const void *item_at(const buffer *list, size_t size, span index)
{
    int64_t number;
    bool fits = span_take_number(&index, &number) && index.length == 0 &&
                (size_t)number < list->length / size;
    return fits ? list->bytes + (size_t)number * size : NULL;
}

static number_format format_of(const xlsx_reader *in, const xml_element *element)
{
    const number_format *format = item_at(&in->styles, sizeof *format, xml_attribute(element, "s"));
    return format ? *format : (number_format){0};
}

static void add_cell(xlsx_reader *in, number_format format, size_t column, cell_kind kind,
                     const span *shared)
{
    cell *added = workbook_add_cell(&in->out, column, kind,
                                    shared ? *shared : buffer_span(&in->text), !shared);
    if (!added)
        return;
    added->is_percent = kind == CELL_NUMBER && format.has_percent_sign;
    added->is_masked = number_format_masks(format, added);
}

static bool add_shared_string(xlsx_reader *in, number_format format, size_t column, span index)
{
    const span *text = item_at(&in->strings, sizeof *text, index);
    if (!text)
        return refuse_cell(in, column, index, "is not among the shared strings");
    add_cell(in, format, column, CELL_TEXT, text);
    return package_spend(&in->package, text->length);
}

/* Some programs store a number beside an inline string, and Excel shows the string. */
static void add_inline_string(xlsx_reader *in, const xml_element *element, span stored)
{
    add_rich_text(&in->text, xml_child(element, "is"));
    if (stored.length && !span_equals(stored, span_trimmed(buffer_span(&in->text))))
        errata_note(in->errata, ERRATUM_WORKBOOK_FORMS);
}

static bool read_value(xlsx_reader *in, const xml_element *element, size_t column)
{
    span type = xml_attribute(element, "t");
    span stored = xml_child_text(element, "v");
    number_format format = format_of(in, element);
    cell_kind kind = span_is(type, "e") ? CELL_ERROR : CELL_TEXT;
    buffer_clear(&in->text);
    if (stored.length == 0 || (span_is(type, "inlineStr") && xml_child(element, "is"))) {
        add_inline_string(in, element, stored);
    } else if (span_is(type, "s")) {
        return add_shared_string(in, format, column, stored);
    } else if (span_is(type, "b")) {
        kind = CELL_FLAG;
        buffer_add_string(&in->text, xml_is_true(stored) ? "TRUE" : "FALSE");
    } else if (type.length && !span_is(type, "n")) {
        add_unescaped(&in->text, stored);
    } else if (!xlsx_add_number(&in->text, stored, format, in->counts_from_1904, &kind)) {
        return refuse_cell(in, column, stored, "is not a number");
    }
    add_cell(in, format, column, kind, NULL);
    return true;
}

typedef enum { RESULT_NONE, RESULT_BLANK, RESULT_ZERO, RESULT_OTHER } formula_result;

static bool is_in_zero(char c)
{
    return c == '0' || c == '.' || c == '-';
}

/* Only a formula whose result is text can have stored an empty one. */
static formula_result result_of(const xml_element *element)
{
    span type = xml_attribute(element, "t");
    span stored = xml_child_text(element, "v");
    if (xml_child(element, "is"))
        return RESULT_OTHER;
    if (stored.length == 0)
        return span_is(type, "str") && xml_child(element, "v") ? RESULT_BLANK : RESULT_NONE;
    bool is_zero = memchr(stored.bytes, '0', stored.length) &&
                   span_take_while(&stored, is_in_zero).length && stored.length == 0;
    return is_zero && (type.length == 0 || span_is_among(type, "n str")) ? RESULT_ZERO
                                                                         : RESULT_OTHER;
}

static span spell_formula(xlsx_reader *in, const xml_element *element)
{
    buffer_clear(&in->text);
    buffer_add_byte(&in->text, '=');
    buffer_add(&in->text, xml_child_text(element, "f"));
    return buffer_span(&in->text);
}

static void keep_zero(xlsx_reader *in, span formula, size_t column)
{
    formula.bytes = arena_string(in->out.pool, formula);
    stored_zero zero = {in->out.result.row_count, column, .formula = formula};
    buffer_add(&in->results.zeros, (span){(const char *)&zero, sizeof zero});
    in->out.failed |= !formula.bytes || in->results.zeros.failed;
}

static bool start_array_ends(xlsx_reader *in)
{
    if (!package_spend(&in->package, LIMIT_TABLE_COLUMNS * sizeof *in->array_ends))
        return false;
    in->array_ends = arena_zeroed(&in->scratch, LIMIT_TABLE_COLUMNS, sizeof *in->array_ends);
    return in->array_ends || fault_out_of_memory(in->error);
}

/* Only the first cell of an array formula holds the formula. The others hold their values alone. */
static bool note_array(xlsx_reader *in, const xml_element *formula)
{
    span address = xml_attribute(formula, "ref");
    cell_range range;
    if (!span_is(xml_attribute(formula, "t"), "array") || !range_take(&address, &range))
        return true;
    if (!in->array_ends && !start_array_ends(in))
        return false;
    size_t column = range.left;
    for (; column <= range.right && column < LIMIT_TABLE_COLUMNS; column++)
        in->array_ends[column] = (uint32_t)range.bottom;
    return package_spend(&in->package, column - range.left);
}

static bool is_in_array(const xlsx_reader *in, size_t column)
{
    return in->array_ends && in->row_number <= in->array_ends[column];
}

static bool read_formula(xlsx_reader *in, const xml_element *element, size_t column)
{
    formula_result result = result_of(element);
    in->results.has_other_result |= result == RESULT_OTHER;
    if (result == RESULT_NONE) {
        workbook_add_cell(&in->out, column, CELL_UNCALCULATED, spell_formula(in, element), true);
        return true;
    }
    if (result == RESULT_BLANK && in->results.is_computed_on_opening) {
        errata_note(in->errata, ERRATUM_FORMULA_PLACEHOLDER);
        workbook_add_cell(&in->out, column, CELL_PLACEHOLDER, spell_formula(in, element), true);
        return true;
    }
    if (result == RESULT_ZERO)
        keep_zero(in, spell_formula(in, element), column);
    return read_value(in, element, column);
}

static bool has_two(const xml_element *element, const char *name)
{
    const xml_element *first = xml_child(element, name);
    return first && xml_next_namesake(first);
}

/* `row` is what follows the letters in the cell's address, if it has one. */
static bool read_cell(xlsx_reader *in, const xml_element *element, size_t column, span row)
{
    int64_t number;
    if (xml_attribute(element->parent, "r").length && span_take_number(&row, &number) &&
        number != in->row_number)
        return xlsx_refuse_ambiguous(in, "another row holds the cell", xml_attribute(element, "r"));
    if (has_two(element, "v") || has_two(element, "is"))
        return xlsx_refuse_ambiguous(in, "there are two values in the cell",
                                     xml_attribute(element, "r"));
    const xml_element *formula = xml_child(element, "f");
    if (formula)
        return note_array(in, formula) && read_formula(in, element, column);
    if (is_in_array(in, column) && result_of(element) == RESULT_ZERO)
        keep_zero(in, SPAN("={array}"), column);
    return read_value(in, element, column);
}

/* Rows and cells may leave out their addresses, and then follow on. */
static bool read_row(xlsx_reader *in, const xml_element *row)
{
    span address = xml_attribute(row, "r");
    int64_t number = in->row_number + 1;
    if (address.length && (!span_take_number(&address, &number) || number <= in->row_number))
        return fault_set(in->error, "the sheet is damaged: the row after row %u is out of order",
                         in->row_number);
    in->row_number = (uint32_t)number;
    size_t next = 0;
    for (const xml_element *each = xml_child(row, "c"); each; each = xml_next_namesake(each)) {
        size_t column = next;
        address = xml_attribute(each, "r");
        if ((address.length && !column_take(&address, &column)) || column < next ||
            column >= LIMIT_TABLE_COLUMNS)
            return refuse_cell(in, next, xml_attribute(each, "r"), "is out of order");
        if (!read_cell(in, each, column, address))
            return false;
        next = column + 1;
    }
    in->out.is_row_hidden = sight_hides_row(row);
    workbook_end_row(&in->out, in->row_number, in->row_number, 0);
    return true;
}

bool xlsx_take_sheet_entry(void *reader, const xml_element *element)
{
    xlsx_reader *in = reader;
    if (xml_is(element, "row") && xml_is(element->parent, "sheetData"))
        return read_row(in, element);
    if (sight_take(&in->sight, element, &in->package))
        return true;
    errata_note(in->errata, ERRATUM_CONCEALED_CELLS);
    return false;
}
