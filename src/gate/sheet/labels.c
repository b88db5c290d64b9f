#include "gate/sheet/labels.h"

#include "base/limits.h"
#include "base/pieces.h"
#include "gate/sheet/headings.h"
#include "gate/sheet/spelling.h"
#include "model/placeholder.h"

enum { MOST_WORDED_NAMES = 200, WORDED_ROWS = 200, MOST_BOX_ROWS = 6, MOST_BOX_CELLS = 30 };

/* The next cell of a row after the one at `index` that can be a value. Forms put a currency sign or
 * a colon in a cell of its own, and those are passed over. */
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

/* A label without the number that forms put before it, as in "1. Original contract sum". */
static span without_number(span label)
{
    span rest = label;
    bool is_numbered = span_take_while(&rest, ascii_is_digit).length && span_take(&rest, ".");
    return is_numbered ? rest : label;
}

/* The state of the search for labels. */
typedef struct {
    const table_layout *layout;
    heading_index index;
    heading_words *words; /* of each name of each rule in turn, for a table of some kind */
    cell_place *found, *captions;
    cell_place *passed_over; /* for each rule, a value out of sight that came before any other */
    struct cell_part {
        sheet_row row;
        cell only;
    } *parts; /* for each rule, room to make a cell of a part of one */
} label_search;

/* Makes a cell of a part of another's text, with a row of its own, in `room`. */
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

/* Whether a cell is in this row. It goes by the row's number, since part_of() makes a copy of the
 * row. */
static bool is_in_row(cell_place place, const sheet_row *row)
{
    return place.in && place.row->sheet == row->sheet && place.row->number == row->number;
}

static bool is_on_hidden_sheet(const label_search *search, const sheet_row *row)
{
    return row->sheet->is_hidden && row->sheet != search->layout->sheet;
}

static bool is_out_of_sight(const label_search *search, cell_place label)
{
    return is_on_hidden_sheet(search, label.row) || label.row->is_hidden ||
           cell_is_concealed(label.in);
}

/* Notes a value that was not taken because it is out of sight. */
static void pass_over(label_search *search, size_t rule, cell_place place)
{
    errata_note(search->layout->errata, is_on_hidden_sheet(search, place.row)
                                            ? ERRATUM_HIDDEN_SHEET
                                            : ERRATUM_CONCEALED_CELLS);
    if (!search->passed_over[rule].in)
        search->passed_over[rule] = place;
}

/* Whether a cell holds words, and blank cells come before it. Where a form's figure is left blank,
 * such a cell belongs to the other half of the form. */
static bool is_text_further_on(cell_place place)
{
    return place.in->kind == CELL_TEXT && ascii_is_letter(place.in->bytes[0]) &&
           !cell_has_digit(place.in) && place.in[-1].column + 1U < place.in->column &&
           !text_is_placeholder(cell_text(place.in));
}

/* Takes the value of a label. That is `rest`, which follows the colon in the label's own cell, or
 * else the next cell. */
static void take_value(label_search *search, size_t rule, cell_place label, span rest)
{
    const sheet_row *row = label.row;
    size_t index = (size_t)(label.in - row->cells);
    cell_place first = rest.length ? label : value_after(row, index, false);
    if (!is_out_of_sight(search, label))
        search->found[rule] = rest.length ? part_of(label, span_trimmed(rest), &search->parts[rule])
                                          : value_after(row, index, true);
    cell_place *found = &search->found[rule];
    const column_rule *own = &search->layout->mapping->labels.each[rule];
    /* A form may show a rate between a label and its amount. */
    if (search->words && !rest.length && found->in && own->type == COLUMN_NUMBER &&
        cell_shows_percent(found->in) && !spelling_has_word(own->field, "pct percent rate") &&
        value_after(row, (size_t)(found->in - row->cells), true).in)
        *found = value_after(row, (size_t)(found->in - row->cells), true);
    if (first.in && (!search->found[rule].in || cell_is_concealed(first.in)))
        pass_over(search, rule, first);
    if (search->words && !rest.length && found->in && own->type == COLUMN_NUMBER &&
        is_text_further_on(*found))
        found->in = NULL;
}

static bool is_in_percentage(char c)
{
    return ascii_is_digit(c) || c == '.' || c == ',' || c == ' ';
}

/* Takes the percentage that goes with a label. A form has it in the label, in the cell before, as
 * in "10 % of completed work", or in the cell after. */
static void take_percentage(label_search *search, size_t rule, cell_place label)
{
    span text = cell_text(label.in);
    span figure = span_take_until(&text, '%');
    bool has_sign = figure.length < label.in->length;
    size_t start = figure.length;
    while (has_sign && start && is_in_percentage(figure.bytes[start - 1]))
        start--;
    for (figure = span_after(figure, start); figure.length && !ascii_is_digit(figure.bytes[0]);)
        figure = span_after(figure, 1);
    const cell *before = label.in > label.row->cells ? label.in - 1 : NULL;
    if (before && span_is(cell_text(before), "%") && before > label.row->cells) {
        has_sign = true;
        before--;
    }
    cell_place after = value_after(label.row, (size_t)(label.in - label.row->cells), true);
    if (is_out_of_sight(search, label))
        return;
    if (figure.length)
        search->found[rule] = part_of(label, span_trimmed(figure), &search->parts[rule]);
    else if (before && ascii_is_digit(before->bytes[0]) && !cell_is_concealed(before) &&
             !ascii_is_letter(before->bytes[before->length - 1]) &&
             (has_sign || cell_shows_percent(before)))
        search->found[rule] = (cell_place){label.row, before};
    else if (after.in && cell_shows_percent(after.in) && ascii_is_digit(after.in->bytes[0]))
        search->found[rule] = after;
}

/* Whether a rule may take its value from this row. A form may state a figure twice, so fields whose
 * first label is the same take its rows in turn. */
static bool is_turn_of(const label_search *search, size_t rule, const sheet_row *row)
{
    const column_rule *rules = search->layout->mapping->labels.each;
    for (size_t i = 0; search->words && i < rule; i++) {
        cell_place earlier = search->found[i];
        if (rules[i].is_percent == rules[rule].is_percent &&
            span_equals(rules[i].names[0], rules[rule].names[0]) &&
            (!earlier.in || is_in_row(earlier, row)))
            return false;
    }
    return true;
}

static void take(label_search *search, size_t rule, cell_place label, span rest)
{
    if (search->found[rule].in || !is_turn_of(search, rule, label.row))
        return;
    if (search->layout->mapping->labels.each[rule].is_percent)
        take_percentage(search, rule, label);
    else
        take_value(search, rule, label, rest);
    bool is_in_sight = !is_on_hidden_sheet(search, label.row) && !label.row->is_hidden;
    if (search->found[rule].in || (is_in_sight && !search->captions[rule].in))
        search->captions[rule] = label;
}

/* The heading in a label such as "Totals (Additions)". It is empty if there is none. */
static span heading_in(span name)
{
    span_take_until(&name, '(');
    return span_take_until(&name, ')');
}

/* Takes the figure in a label's row that stands under the heading `title`. A heading stands over
 * the cells to its right too, up to the next. */
static void take_figure_under(label_search *search, size_t rule, cell_place label, cell_place title)
{
    size_t end = title.in + 1 < title.row->cells + title.row->count ? title.in[1].column : SIZE_MAX;
    size_t before = row_count_before(label.row, title.in->column);
    cell_place figure = value_after(label.row, before - 1, false);
    if (!figure.in || figure.in->column >= end ||
        (figure.in->kind == CELL_TEXT && figure.in->column > title.in->column &&
         !cell_has_digit(figure.in)))
        return;
    if (is_out_of_sight(search, label) || cell_is_concealed(figure.in))
        pass_over(search, rule, figure);
    else
        search->found[rule] = figure;
}

/* Takes a figure from a box on a form, which has labels down its side and headings along its
 * top. */
static void take_from_box(label_search *search, size_t rule, cell_place label, span wanted)
{
    const sheet_row *row = label.row;
    for (size_t i = 0; !search->found[rule].in && i < MOST_BOX_ROWS && row > row->sheet->rows;
         i++) {
        row--;
        for (size_t at = row_count_before(row, label.in->column + 1U);
             at < row->count && at < MOST_BOX_CELLS; at++)
            if (headings_are_alike(cell_text(&row->cells[at]), wanted))
                take_figure_under(search, rule, label, (cell_place){row, &row->cells[at]});
    }
}

/* Matches a label loosely: it must have the words of a name, in order. "Retainage %" and
 * "Retainage" differ only in the sign, so a name with that sign must match exactly. */
static void search_by_words(label_search *search, cell_place whole, span label, span rest)
{
    column_rules rules = search->layout->mapping->labels;
    span item = label;
    span_take_while(&item, ascii_is_digit);
    if (item.length > 1 && ascii_is_letter(item.bytes[0]) && strchr(".)", item.bytes[1]))
        label = span_after(item, 2);
    heading_words words = heading_words_of(span_take_until(&label, '('));
    const heading_words *name = search->words;
    for (size_t i = 0; i < rules.count; i++)
        for (size_t each = 0; each < rules.each[i].name_count; each++, name++) {
            span own = rules.each[i].names[each];
            if (!heading_words_are_same_label(&words, name) || span_holds(own, SPAN("%")))
                continue;
            if (heading_in(own).length)
                take_from_box(search, i, whole, heading_in(own));
            else
                take(search, i, whole, rest);
        }
}

static void search_cell(label_search *search, const sheet_row *row, size_t number)
{
    cell_place whole = {row, &row->cells[number]};
    span rest = cell_text(whole.in);
    span label = without_number(span_take_until(&rest, ':'));
    size_t penalty;
    const heading *exact = headings_find(&search->index, label, &penalty);
    for (const heading *each = exact; each; each = each->next)
        take(search, each->rule, whole, rest);
    if (!exact && search->words && whole.in->kind == CELL_TEXT &&
        row - row->sheet->rows < WORDED_ROWS && (row->count > 1 || rest.length))
        search_by_words(search, whole, label, rest);
}

/* Whether a row is the header of another table. Beside each of its cells stands the next heading,
 * and no value. */
static bool heads_a_table(const sheet_row *row, const sheet_row *end)
{
    bool is_above_figures = false;
    for (const cell *each = row->cells; row + 1 < end && each < row->cells + row->count; each++) {
        const cell *under = row_cell(row + 1, each->column).in;
        if (cell_has_digit(each) || memchr(each->bytes, ':', each->length))
            return false;
        is_above_figures |= under && cell_has_digit(under);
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

static bool read_words(label_search *search, arena *pool)
{
    column_rules rules = search->layout->mapping->labels;
    size_t count = 0;
    for (size_t i = 0; i < rules.count; i++)
        count += rules.each[i].name_count;
    if (!search->layout->mapping->kind || count > MOST_WORDED_NAMES)
        return true;
    heading_words *next = search->words = arena_zeroed(pool, count, sizeof *next);
    for (size_t i = 0; next && i < rules.count; i++)
        for (size_t name = 0; name < rules.each[i].name_count; name++) {
            span text = rules.each[i].names[name];
            *next++ = heading_words_of(span_take_until(&text, '('));
        }
    return next != NULL;
}

/* The first row after the table's last. Rows with nothing under its figures were left out before
 * its end was settled, so they may follow it without being ROW_APART. */
static const sheet_row *first_row_below(const table_layout *layout, const uint8_t *roles)
{
    size_t first = (size_t)(layout->end - layout->body);
    const uint8_t *apart = memchr(roles, ROW_APART, first);
    if (apart)
        first = (size_t)(apart - roles);
    while (first > 0 && !role_is_read(roles[first - 1]))
        first--;
    return layout->body + first;
}

static bool is_taken(const label_search *search, const sheet_row *row, size_t column)
{
    for (size_t i = 0; i < search->layout->mapping->labels.count; i++)
        if (is_in_row(search->found[i], row) && search->found[i].in->column == column)
            return true;
    return false;
}

/* Whether the row has figures in the table's columns, and each is the value of a label. */
static bool is_all_labelled(const label_search *search, const sheet_row *row)
{
    const table_layout *layout = search->layout;
    bool has_figure = false;
    for (size_t i = 0; i < layout->rules.count; i++) {
        const cell *own = layout_cell(layout, row, i).in;
        if (!own || !rule_holds_figures(&layout->rules.each[i]) ||
            (own->kind == CELL_TEXT && !cell_has_digit(own)))
            continue;
        if (!is_taken(search, row, own->column))
            return false;
        has_figure = true;
    }
    return has_figure;
}

/* Marks the rows after the table whose figures are all values of labels. Those are checked, so they
 * must not draw the warning about rows that were not. */
static void claim_labelled_rows(const label_search *search, uint8_t *roles)
{
    const table_layout *layout = search->layout;
    for (const sheet_row *row = layout->body; row < layout->end; row++)
        if (roles[row - layout->body] == ROW_APART && is_all_labelled(search, row))
            roles[row - layout->body] = ROW_LABELLED;
}

bool labels_find(const table_layout *layout, uint8_t *roles, arena *pool, reading *result,
                 labelled_cells *cells, fault *error)
{
    column_rules rules = layout->mapping->labels;
    label_search search = {
        .layout = layout,
        .passed_over = arena_zeroed(pool, rules.count, sizeof *search.passed_over),
        .found = arena_zeroed(pool, rules.count, sizeof *search.found),
        .captions = arena_zeroed(pool, rules.count, sizeof *search.captions),
        .parts = arena_zeroed(pool, rules.count, sizeof *search.parts),
    };
    if (!search.found || !search.captions || !search.passed_over || !search.parts ||
        !headings_index(&search.index, rules, pool) || !read_words(&search, pool))
        return fault_out_of_memory(error);
    if (rules.count && layout->header)
        search_rows(&search, layout->sheet->rows, (size_t)(layout->header - layout->sheet->rows));
    if (rules.count && layout->mapping->kind) {
        const sheet_row *below = first_row_below(layout, roles);
        search_rows(&search, below, (size_t)(layout->end - below));
        claim_labelled_rows(&search, roles);
    }
    for (const sheet *each = layout->book->first_sheet; rules.count && each; each = each->next)
        if (each != layout->sheet)
            search_rows(&search, each->rows, each->count);
    *cells = (labelled_cells){search.found, search.captions};
    return check_found(&search, rules, pool, result, error);
}
