#include "gate/sheet/labels.h"

#include "base/limits.h"
#include "base/pieces.h"
#include "gate/sheet/headings.h"
#include "gate/sheet/spelling.h"

/* Forms put the currency sign, or a colon, in a cell of its own. */
static cell_place value_after(const sheet_row *row, size_t index)
{
    for (index++; index < row->count; index++) {
        span text = cell_text(&row->cells[index]);
        bool is_sign =
            !ascii_is_letter(text.bytes[0]) && spelling_currency(text).length == text.length;
        if (!is_sign && !span_is(text, ":"))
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
    heading_index index;
    cell_place *found;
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

static void search_cell(label_search *search, const sheet_row *row, size_t number)
{
    cell_place whole = {row, &row->cells[number]};
    span rest = cell_text(whole.in);
    span label = without_number(span_take_until(&rest, ':'));
    size_t penalty;
    for (const heading *each = headings_find(&search->index, label, &penalty); each;
         each = each->next)
        if (!search->found[each->rule].in)
            search->found[each->rule] =
                rest.length ? part_of(whole, span_trimmed(rest), &search->parts[each->rule])
                            : value_after(row, number);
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

static bool check_found(const cell_place *found, column_rules rules, fault *error)
{
    for (size_t i = 0; i < rules.count; i++)
        if (!found[i].in && !rules.each[i].is_optional)
            return fault_set(error, "no value above the header or on another sheet is labelled %s",
                             text_quote(rules.each[i].names[0]).text);
    return true;
}

const cell_place *labels_find(const table_layout *layout, column_rules rules, arena *pool,
                              fault *error)
{
    label_search search = {
        .found = arena_zeroed(pool, rules.count, sizeof *search.found),
        .parts = arena_zeroed(pool, rules.count, sizeof *search.parts),
    };
    if (!search.found || !search.parts || !headings_index(&search.index, rules, pool)) {
        fault_out_of_memory(error);
        return NULL;
    }
    if (rules.count && layout->header)
        search_rows(&search, layout->sheet->rows, (size_t)(layout->header - layout->sheet->rows));
    for (const sheet *each = layout->book->first_sheet; rules.count && each; each = each->next)
        if (each != layout->sheet)
            search_rows(&search, each->rows, each->count);
    return check_found(search.found, rules, error) ? search.found : NULL;
}
