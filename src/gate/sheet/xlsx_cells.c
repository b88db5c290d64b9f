/* From the XML of a sheet to its rows and cells. */
#include "gate/sheet/xlsx_reading.h"

#include "base/date.h"
#include "base/pieces.h"
#include "gate/formula/digits.h"
#include "gate/formula/serial.h"

/* Adds text without the escapes, such as _x000D_, by which a workbook spells what XML cannot
 * hold. */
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

/* Adds the text of a string, which is one <t> or runs that each have one. Phonetic guides are no
 * part of it. */
static void add_rich_text(buffer *out, const xml_element *owner)
{
    for (const xml_element *child = owner ? owner->first_child : NULL; child; child = child->next) {
        if (xml_is(child, "t"))
            add_unescaped(out, child->text);
        else if (xml_is(child, "r"))
            add_rich_text(out, child);
    }
}

static span keep_spelt(xlsx_reader *in)
{
    const char *copy = arena_string(in->out.pool, buffer_span(&in->text));
    in->out.failed |= !copy;
    return copy ? (span){copy, in->text.length} : SPAN("");
}

span xlsx_keep_text(xlsx_reader *in, span written)
{
    buffer_clear(&in->text);
    add_unescaped(&in->text, written);
    return keep_spelt(in);
}

bool xlsx_take_shared_string(void *reader, const xml_element *element)
{
    xlsx_reader *in = reader;
    if (!xml_is(element, "si"))
        return true;
    buffer_clear(&in->text);
    add_rich_text(&in->text, element);
    span text = keep_spelt(in);
    buffer_add(&in->strings, (span){(const char *)&text, sizeof text});
    return !in->strings.failed || fault_out_of_memory(in->error);
}

static bool refuse_cell(xlsx_reader *in, size_t column, span found, const char *problem)
{
    return fault_set(in->error, "cell %s%u is damaged: %s %s", column_name(column).text,
                     in->row_number, text_quote(found).text, problem);
}

/* The item of a list whose index is written in `index`, or NULL if there is no such item. */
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

static bool read_shared_string(xlsx_reader *in, size_t column, span index, operand *stored)
{
    const span *text = item_at(&in->strings, sizeof *text, index);
    if (!text)
        return refuse_cell(in, column, index, "is not among the shared strings");
    *stored = operand_of_text(*text);
    return package_spend(&in->package, text->length);
}

/* Reads a string that stands in its cell. Some programs store a number beside it, but Excel shows
 * the string. */
static operand read_inline_string(xlsx_reader *in, const xml_element *element, span written)
{
    buffer_clear(&in->text);
    add_rich_text(&in->text, xml_child(element, "is"));
    if (written.length && !span_equals(written, span_trimmed(buffer_span(&in->text))))
        errata_note(in->errata, ERRATUM_WORKBOOK_FORMS);
    return operand_of_text(keep_spelt(in));
}

/* A cell of the type d holds a date as ISO 8601 spells it, and formulas see its serial number. */
static operand read_iso_date(xlsx_reader *in, span written)
{
    moment when = moment_parse(written);
    if (!when.is_valid)
        return operand_of_text(xlsx_keep_text(in, written));
    return operand_of_number(serial_of_day(&in->exact.book, when.microseconds / MOMENT_DAY) +
                             (double)(when.microseconds % MOMENT_DAY) / (double)MOMENT_DAY);
}

/* Reads a cell's stored value as formulas see it, or a blank. An empty value counts as stored only
 * in a cell of text. */
static bool read_stored(xlsx_reader *in, const xml_element *element, size_t column, operand *stored)
{
    span type = xml_attribute(element, "t");
    const xml_element *holder = xml_child(element, "v");
    span written = holder ? span_trimmed(holder->text) : SPAN("");
    double number;
    *stored = (operand){0};
    if (xml_child(element, "is") && (written.length == 0 || span_is(type, "inlineStr")))
        *stored = read_inline_string(in, element, written);
    else if (written.length == 0 && !(holder && span_is(type, "str")))
        return true;
    else if (span_is(type, "s"))
        return read_shared_string(in, column, written, stored);
    else if (span_is(type, "b"))
        *stored = operand_of_flag(xml_is_true(written));
    else if (span_is(type, "d"))
        *stored = read_iso_date(in, written);
    else if (type.length && !span_is(type, "n"))
        *stored = operand_of_text(xlsx_keep_text(in, holder->text));
    else
        *stored = digits_read_number(written, &number) ? operand_of_number(number) : ERROR_NUMBER;
    stored->kind =
        span_is(type, "e") && stored->kind == OPERAND_TEXT ? OPERAND_ERROR : stored->kind;
    return true;
}

/* Adds the cell as a person sees it. A number is spelt from its digits as they were written, since
 * going through a binary one could change them. */
static bool add_shown(xlsx_reader *in, const xml_element *element, size_t column, operand stored,
                      number_format format)
{
    span type = xml_attribute(element, "t");
    bool is_text = stored.kind == OPERAND_TEXT || span_is(type, "e");
    cell_kind kind = span_is(type, "e")            ? CELL_ERROR
                     : stored.kind == OPERAND_FLAG ? CELL_FLAG
                                                   : CELL_TEXT;
    span written = xml_child_text(element, "v");
    buffer_clear(&in->text);
    if (kind == CELL_FLAG)
        operand_add_shown(&in->text, stored);
    else if (span_is(type, "d"))
        buffer_add(&in->text, written);
    else if (!is_text &&
             !xlsx_add_number(&in->text, written, format, in->exact.book.counts_from_1904, &kind))
        return refuse_cell(in, column, written, "is not a number");
    cell *added = workbook_add_cell(
        &in->out, column, kind, is_text ? operand_text(stored) : buffer_span(&in->text), !is_text);
    if (added)
        number_format_apply(format, added);
    return true;
}

static bool has_two(const xml_element *element, const char *name)
{
    const xml_element *first = xml_child(element, name);
    return first && xml_next_namesake(first);
}

/* Reads one cell into the grid and the workbook. `row` is what follows the letters in its address,
 * if it has one. */
static bool read_cell(xlsx_reader *in, const xml_element *element, size_t column, span row)
{
    int64_t number;
    if (xml_attribute(element->parent, "r").length && span_take_number(&row, &number) &&
        number != in->row_number)
        return xlsx_refuse_ambiguous(in, "another row holds the cell", xml_attribute(element, "r"));
    if (has_two(element, "v") || has_two(element, "is"))
        return xlsx_refuse_ambiguous(in, "there are two values in the cell",
                                     xml_attribute(element, "r"));
    number_format format = format_of(in, element);
    operand stored;
    if (!read_stored(in, element, column, &stored))
        return false;
    return !xlsx_keep_cell(in, element, column, stored, format) || stored.kind == OPERAND_BLANK ||
           add_shown(in, element, column, stored, format);
}

/* Reads one row. A row or a cell that leaves out its address follows the one before it. */
static bool read_row(xlsx_reader *in, const xml_element *row)
{
    span address = xml_attribute(row, "r");
    int64_t number = in->row_number + 1;
    if (address.length && (!span_take_number(&address, &number) || number <= in->row_number))
        return fault_set(in->error, "the sheet is damaged: the row after row %u is out of order",
                         in->row_number);
    if (!xlsx_fill_array_rows(in, (uint32_t)number))
        return false;
    in->row_number = (uint32_t)number;
    in->out.is_row_hidden = sight_hides_row(row);
    size_t next = 0;
    for (const xml_element *each = xml_child(row, "c"); each; each = xml_next_namesake(each)) {
        size_t column = next;
        address = xml_attribute(each, "r");
        if ((address.length && !column_take(&address, &column)) || column < next ||
            column >= LIMIT_TABLE_COLUMNS)
            return refuse_cell(in, next, xml_attribute(each, "r"), "is out of order");
        if (!xlsx_fill_arrays(in, next, column) || !read_cell(in, each, column, address))
            return false;
        next = column + 1;
    }
    if (!xlsx_fill_arrays(in, next, GRID_COLUMNS))
        return false;
    workbook_end_row(&in->out, in->row_number, in->row_number, 0);
    return true;
}

bool xlsx_take_sheet_entry(void *reader, const xml_element *element)
{
    xlsx_reader *in = reader;
    if (xml_is(element, "row") && xml_is(element->parent, "sheetData"))
        return read_row(in, element);
    in->has_tables |= xml_is(element, "tablePart");
    in->exact.sheet.is_filtered |= xml_is(element, "filterColumn");
    if (sight_take(&in->sight, element, &in->package))
        return true;
    errata_note(in->errata, ERRATUM_CONCEALED_CELLS);
    return false;
}
