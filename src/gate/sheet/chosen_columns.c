#include "gate/sheet/chosen_columns.h"

#include "base/pieces.h"
#include "base/suggest.h"
#include "gate/sheet/header_choice.h"

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* Whether `found` stands in a row of headings. A form may letter its columns in a row of their own,
 * and a line may hold a single letter too, but neither makes that letter a heading. */
static bool has_headings_only(evidence *seen, const sheet_row *row, const cell *found)
{
    size_t words = 0;
    for (const cell *each = row->cells; each < row->cells + row->count; each++) {
        if (each < found && evidence_is_figure(seen, each) && found->length == 1)
            return false;
        words += each != found && evidence_is_words(seen, each);
    }
    return words > 0;
}

static bool heads_a_column(evidence *seen, const sheet *in, span text)
{
    enum { SEARCHED_ROWS = 30 };
    bool is_found = false;
    for (const sheet_row *row = in->rows; row < sheet_end(in) && row < in->rows + SEARCHED_ROWS;
         row++) {
        const cell *each = row->cells;
        while (each < row->cells + row->count && !span_equals_ignoring_case(cell_text(each), text))
            each++;
        is_found |= each < row->cells + row->count && has_headings_only(seen, row, each);
    }
    return is_found;
}

/* The number, from 1, of the column whose letters `text` is. It is 0 if the text is not all
 * capitals, is a heading such as ID, or lies beyond every cell. */
static size_t number_of_letters(evidence *seen, const workbook *book, span sheet_name, span text)
{
    span rest = text;
    size_t column;
    if (!book || span_take_while(&rest, is_capital).length != text.length ||
        !column_take(&(span){text.bytes, text.length}, &column))
        return 0;
    sheet_choice choice = sheet_choice_of(book, sheet_name);
    bool is_in_use = false;
    for (const sheet *each = book->first_sheet; each; each = each->next) {
        if (sheet_may_be_used(choice, each) && heads_a_column(seen, each, text))
            return 0;
        for (size_t i = 0; !is_in_use && i < each->count; i++)
            is_in_use = each->rows[i].cells[each->rows[i].count - 1].column >= column;
    }
    return is_in_use ? column + 1 : 0;
}

static bool refuse_field(column_rules rules, span field, fault *error)
{
    suggestion hint = {.typed = field};
    for (size_t i = 0; i < rules.count; i++)
        suggestion_offer(&hint, rules.each[i].field);
    return fault_set(error, "--column names the field %s, but the policy has no such column%s",
                     text_quote(field).text, suggestion_or_choices(&hint).text);
}

static bool choose_column(const workbook *book, table_mapping *mapping, span flag, arena *pool,
                          fault *error)
{
    span field = span_trimmed(span_take_until(&flag, '='));
    size_t index = rules_find_span(mapping->columns, field);
    if (index == NO_COLUMN)
        return refuse_field(mapping->columns, field, error);
    column_rule *rule = (column_rule *)&mapping->columns.each[index];
    span *name = arena_alloc(pool, sizeof *name);
    if (!name)
        return fault_out_of_memory(error);
    *name = span_trimmed(flag);
    evidence seen = {0};
    rule->number = number_of_letters(&seen, book, mapping->sheet, *name);
    rule->names = name;
    rule->name_count = rule->number == 0;
    rule->is_chosen = true;
    rule->was_optional |= rule->is_optional;
    rule->is_optional = false;
    rule->if_absent = ABSENT_IS_NOTHING;
    return evidence_finish(&seen) || fault_out_of_memory(error);
}

const table_mapping *mapping_as_chosen(const workbook *book, read_options options, arena *pool,
                                       fault *error)
{
    if (!options.sheet && !options.columns)
        return options.mapping;
    column_rules rules = options.mapping->columns;
    table_mapping *copy = arena_alloc(pool, sizeof *copy);
    column_rule *each = arena_zeroed(pool, rules.count + 1, sizeof *each);
    bool ok = (copy && each) || fault_out_of_memory(error);
    if (ok && options.mapping->has_cells)
        ok = fault_set(
            error,
            "this policy judges every cell of a workbook, so it takes no --sheet or --column");
    if (ok && options.sheet && book && !book->first_sheet->name.length)
        ok = fault_set(error,
                       "--sheet picks a sheet of a workbook, but this file has only one table");
    if (!ok || !copy || !each)
        return NULL;
    *copy = *options.mapping;
    copy->sheet = options.sheet ? span_of(options.sheet) : copy->sheet;
    copy->columns.each = rules.count ? memcpy(each, rules.each, rules.count * sizeof *each) : each;
    for (const char *const *flag = options.columns; flag && *flag; flag++)
        if (!choose_column(book, copy, span_of(*flag), pool, error))
            return NULL;
    return copy;
}
