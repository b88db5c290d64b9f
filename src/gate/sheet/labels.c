#include "gate/sheet/labels.h"

#include "base/limits.h"
#include "base/pieces.h"
#include "gate/sheet/headings.h"
#include "gate/sheet/spelling.h"

/* Forms put the currency sign, or a colon, in a cell of its own. */
static cell_place value_after(const sheet_row *row, size_t index, bool must_be_in_sight)
{
    for (index++; index < row->count; index++) {
        span text = cell_text(&row->cells[index]);
        bool is_sign =
            !ascii_is_letter(text.bytes[0]) && spelling_currency(text).length == text.length;
        if (!is_sign && !span_is(text, ":") &&
            !(must_be_in_sight && cell_is_concealed(&row->cells[index])))
            return (cell_place){row, &row->cells[index]};
    }
    return (cell_place){row, NULL};
}

/* Forms number their lines, as in "1. Original contract sum". */
static span without_number(span label)
{
    span rest = label;
    bool is_numbered = span_take_while(&rest, ascii_is_digit).length && span_take(&rest, ".");
    return is_numbered ? rest : label;
}

typedef struct {
    const table_layout *layout;
    heading_index index;
    cell_place *found;
    cell_place *passed_over; /* for each rule, a value out of sight that came before any other */
    struct cell_part {
        sheet_row row;
        cell only;
    } *parts; /* for each rule, room to make a cell of a part of one */
} label_search;

static cell_place part_of(cell_place whole, span text, struct cell_part *room)
{
    *room = (struct cell_part){*whole.row, *whole.in};
    room->only.bytes = text.bytes;
    room->only.length = (uint32_t)text.length;
    room->row.cells = &room->only;
    room->row.count = 1;
    room->row.offset = (uint32_t)cell_offset(whole);
    return (cell_place){&room->row, &room->only};
}

static bool is_on_hidden_sheet(const label_search *search, const sheet_row *row)
{
    return row->sheet->is_hidden && row->sheet != search->layout->sheet;
}

static void pass_over(label_search *search, size_t rule, cell_place place)
{
    errata_note(search->layout->errata, is_on_hidden_sheet(search, place.row)
                                            ? ERRATUM_HIDDEN_SHEET
                                            : ERRATUM_CONCEALED_CELLS);
    if (!search->passed_over[rule].in)
        search->passed_over[rule] = place;
}

/* `rest` is what follows the colon in the label's own cell. */
static void take_value(label_search *search, size_t rule, cell_place label, span rest)
{
    const sheet_row *row = label.row;
    size_t index = (size_t)(label.in - row->cells);
    cell_place first = rest.length ? label : value_after(row, index, false);
    if (!is_on_hidden_sheet(search, row) && !row->is_hidden && !cell_is_concealed(label.in))
        search->found[rule] = rest.length ? part_of(label, span_trimmed(rest), &search->parts[rule])
                                          : value_after(row, index, true);
    if (first.in && (!search->found[rule].in || cell_is_concealed(first.in)))
        pass_over(search, rule, first);
}

static void search_cell(label_search *search, const sheet_row *row, size_t number)
{
    cell_place whole = {row, &row->cells[number]};
    span rest = cell_text(whole.in);
    span label = without_number(span_take_until(&rest, ':'));
    size_t penalty;
    for (const heading *each = headings_find(&search->index, label, &penalty); each;
         each = each->next)
        if (!search->found[each->rule].in)
            take_value(search, each->rule, whole, rest);
}

static bool has_digit(const cell *in)
{
    for (size_t i = 0; i < in->length; i++)
        if (ascii_is_digit(in->bytes[i]))
            return true;
    return false;
}

/* Beside a heading of another table stands the next heading, and no value. */
static bool heads_a_table(const sheet_row *row, const sheet_row *end)
{
    bool is_above_figures = false;
    for (const cell *each = row->cells; row + 1 < end && each < row->cells + row->count; each++) {
        const cell *under = row_cell(row + 1, each->column).in;
        if (has_digit(each) || memchr(each->bytes, ':', each->length))
            return false;
        is_above_figures |= under && has_digit(under);
    }
    return is_above_figures && row->count > 2;
}

static void search_rows(label_search *search, const sheet_row *rows, size_t count)
{
    for (size_t row = 0; row < count && row < LIMIT_HEADER_SEARCH_ROWS; row++) {
        size_t cells = heads_a_table(&rows[row], rows + count) ? 0 : rows[row].count;
        for (size_t i = 0; i < cells; i++)
            search_cell(search, &rows[row], i);
    }
}

static bool refuse_absent(const column_rule *rule, cell_place hidden, fault *error)
{
    if (hidden.in)
        return cell_refuse(hidden, error,
                           "the only value that is labelled %s is hidden, and was passed over; "
                           "unhide it",
                           text_quote(rule->names[0]).text);
    return fault_set(error, "no value above the header or on another sheet is labelled %s",
                     text_quote(rule->names[0]).text);
}

static bool check_found(const label_search *search, column_rules rules, arena *pool,
                        reading *result, fault *error)
{
    for (size_t i = 0; i < rules.count; i++) {
        cell_place hidden = search->passed_over[i];
        if (!search->found[i].in && !rules.each[i].is_optional)
            return refuse_absent(&rules.each[i], hidden, error);
        if (hidden.in && !reading_add_note(result, pool, NOTE_LEFT_OUT, cell_offset(hidden),
                                           "a hidden value for %s was passed over",
                                           text_show(rules.each[i].field).text))
            return fault_out_of_memory(error);
    }
    return true;
}

const cell_place *labels_find(const table_layout *layout, column_rules rules, arena *pool,
                              reading *result, fault *error)
{
    label_search search = {
        .layout = layout,
        .passed_over = arena_zeroed(pool, rules.count, sizeof *search.passed_over),
        .found = arena_zeroed(pool, rules.count, sizeof *search.found),
        .parts = arena_zeroed(pool, rules.count, sizeof *search.parts),
    };
    if (!search.found || !search.passed_over || !search.parts ||
        !headings_index(&search.index, rules, pool)) {
        fault_out_of_memory(error);
        return NULL;
    }
    if (rules.count && layout->header)
        search_rows(&search, layout->sheet->rows, (size_t)(layout->header - layout->sheet->rows));
    for (const sheet *each = layout->book->first_sheet; rules.count && each; each = each->next)
        if (each != layout->sheet)
            search_rows(&search, each->rows, each->count);
    return check_found(&search, rules, pool, result, error) ? search.found : NULL;
}
