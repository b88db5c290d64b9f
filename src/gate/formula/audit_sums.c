/* The audit of sums: what they leave out, count twice, or take from where nobody looks. */
#include "gate/formula/auditing.h"

#include "gate/formula/conversion.h"
#include "gate/formula/digits.h"
#include "gate/formula/summands.h"

/* A sum within NEAR_ROWS under its range is that range's total, whatever other sums there are. A
 * range of more than LONG_RANGE_ROWS is walked only once, however many formulas share it. */
enum { NEAR_ROWS = 4, LONG_RANGE_ROWS = 32 };

/* What the audit has learnt of one cell. */
typedef struct {
    bool is_in_column_sum : 1; /* a sum adds it, and not just across the sum's own row */
    bool is_sum : 1;           /* its formula does nothing but add */
    bool is_reported : 1;      /* as text in a sum */
} cell_marks;

/* The first and the last amount in one range that a sum adds. Each is a cell's index plus one. */
typedef struct {
    uint32_t first, last;
} summed_ends;

/* The state of the audit of sums. It goes through the formulas twice, to mark and then to check. */
typedef struct {
    workbook_audit *job;
    const grid *book;
    cell_marks *marks;   /* for each cell */
    summed_ends *summed; /* for each formula that is a sum */
    hash_map rows_seen;  /* of long ranges, by their top edge */
    const formula *own;  /* the sum in hand, with its cell and what it adds */
    const grid_cell *at;
    summands terms;
} sum_audit;

static cell_marks *marks_of(const sum_audit *in, const grid_cell *cell)
{
    return &in->marks[cell - in->book->cells];
}

static bool is_amount(const grid_cell *cell)
{
    return cell && cell->kind == OPERAND_NUMBER && !cell->is_date && cell->number != 0;
}

/* Makes a formula the one in hand, and returns whether it adds anything up. */
static bool take_sum_in_hand(sum_audit *in, const formula *own)
{
    in->own = own;
    in->at = &in->book->cells[own->cell];
    if (own->rows || !summands_may_be_in(own->text))
        return false;
    summands_find(audit_parse(in->job, own, in->at), &in->terms);
    return in->terms.count > 0;
}

/* Starts a walk through a range. Of a long one, it leaves out the rows that an earlier range with
 * the same top edge has covered, so that running sums do not cost the square of their length. */
static grid_walk walk_unseen(sum_audit *in, area range)
{
    const uint32_t key[] = {range.sheet, range.top, range.left, range.right};
    const void **slot = range.bottom - range.top >= LONG_RANGE_ROWS
                            ? hash_map_slot(&in->rows_seen, (span){(const char *)key, sizeof key})
                            : NULL;
    if (slot && !*slot)
        *slot = arena_zeroed(&in->job->lasting, 1, sizeof(uint32_t));
    uint32_t *end = slot ? (uint32_t *)*slot : NULL;
    in->job->lacks_memory |= !end && range.bottom - range.top >= LONG_RANGE_ROWS;
    if (end) {
        range.top = *end > range.top ? *end : range.top;
        *end = range.bottom >= *end ? range.bottom + 1 : *end;
    }
    return grid_walk_start(in->book, range, in->own->cell, &in->job->steps);
}

static void mark_summands(sum_audit *in)
{
    summed_ends *ends = &in->summed[in->own - in->book->formulas];
    marks_of(in, in->at)->is_sum = in->terms.is_pure;
    for (const area *range = in->terms.each; range < in->terms.each + in->terms.count; range++) {
        bool is_in_own_row = range->sheet == in->own->sheet && range->top == in->at->row &&
                             range->bottom == range->top;
        bool gives_ends = in->terms.is_pure && !ends->first;
        grid_walk walk = walk_unseen(in, *range);
        for (const grid_cell *each; (each = grid_walk_next(&walk));) {
            marks_of(in, each)->is_in_column_sum |= !is_in_own_row;
            if (gives_ends && is_amount(each)) {
                ends->last = (uint32_t)(each - in->book->cells) + 1;
                ends->first = ends->first ? ends->first : ends->last;
            }
        }
    }
}

static void start_message(sum_audit *in, const char *verb, const area *range, const grid_cell *cell)
{
    audit_add_formula(in->job, in->own, in->at);
    buffer_printf(
        &in->job->text, " %s %s%s%s", verb,
        range->sheet == in->own->sheet ? "" : text_show(in->book->sheets[range->sheet].name).text,
        range->sheet == in->own->sheet ? "" : "!", grid_cell_ref(cell).text);
}

static const grid_cell *cell_at(const sum_audit *in, uint32_t sheet, uint32_t row, uint32_t column)
{
    uint32_t near = in->own->cell;
    return row < GRID_ROWS ? grid_find(in->book, sheet, row, column, &near) : NULL;
}

/* The first amount between `ends` at which a range of the formula in hand starts, or NULL. */
static const grid_cell *term_between(const sum_audit *in, uint32_t sheet, summed_ends ends)
{
    const grid_cell *first = &in->book->cells[ends.first - 1];
    const grid_cell *last = &in->book->cells[ends.last - 1];
    for (const area *each = in->terms.each; each < in->terms.each + in->terms.count; each++) {
        bool is_between = each->sheet == sheet && each->top >= first->row &&
                          each->top <= last->row && each->left >= first->column &&
                          each->left <= last->column;
        const grid_cell *line = is_between ? cell_at(in, sheet, each->top, each->left) : NULL;
        if (is_amount(line))
            return line;
    }
    return NULL;
}

/* If `cell` is a subtotal, this gives one of its amounts that the formula in hand adds as well.
 * Otherwise it gives NULL. */
static const grid_cell *counted_twice(const sum_audit *in, const grid_cell *cell)
{
    const formula *inner = grid_formula_of(in->book, cell);
    summed_ends ends = inner && cell != in->at ? in->summed[cell->formula - 1] : (summed_ends){0};
    if (!ends.first || !in->terms.is_pure ||
        (inner->is_subtotal && in->terms.passes_over_subtotals))
        return NULL;
    const grid_cell *line = &in->book->cells[ends.first - 1];
    uint32_t sheet = grid_sheet_of(in->book, ends.first - 1);
    return summands_hold(&in->terms, sheet, line->row, line->column)
               ? line
               : term_between(in, sheet, ends);
}

/* Reports a number that is stored as text, which a sum over a range leaves out. */
static void check_text(sum_audit *in, const area *range, const grid_cell *cell)
{
    double number;
    bool is_in_range = range->top != range->bottom || range->left != range->right;
    if (cell->kind != OPERAND_TEXT || !is_in_range || marks_of(in, cell)->is_reported ||
        !text_read_figure(operand_text(grid_value(cell)), &number) || number == 0)
        return;
    marks_of(in, cell)->is_reported = true;
    audit_add_value(in->job, cell);
    buffer_printf(&in->job->text, " is text, so the sum in %s leaves it out; make it a number",
                  grid_cell_ref(in->at).text);
    audit_add(in->job, FAULT_TEXT_IN_SUM, cell);
}

static bool is_hidden_summand(const sum_audit *in, const area *range, const grid_cell *cell)
{
    bool is_passed_over =
        in->terms.passes_over_hidden ||
        (in->terms.passes_over_subtotals && in->book->sheets[range->sheet].is_filtered);
    return cell->is_row_hidden && is_amount(cell) && !in->at->is_row_hidden && !is_passed_over &&
           !marks_of(in, cell)->is_reported;
}

static void check_contents(sum_audit *in, const area *range)
{
    bool has_twice = false;
    bool has_hidden = false;
    grid_walk walk = walk_unseen(in, *range);
    for (const grid_cell *each; (each = grid_walk_next(&walk));) {
        const grid_cell *line = has_twice ? NULL : counted_twice(in, each);
        check_text(in, range, each);
        if (line) {
            start_message(in, "adds the subtotal in", range, each);
            buffer_printf(
                &in->job->text,
                " and also its lines, such as %s, so those count twice; add one or the other",
                grid_cell_ref(line).text);
            audit_add(in->job, FAULT_COUNTED_TWICE, in->at);
            has_twice = true;
        }
        if (is_hidden_summand(in, range, each) && !has_hidden) {
            start_message(in, "adds", range, each);
            buffer_add_string(&in->job->text, ", whose row is hidden and holds ");
            audit_add_value(in->job, each);
            buffer_add_string(
                &in->job->text,
                "; the rows in sight do not make this total, so unhide the row or leave it out");
            audit_add(in->job, FAULT_HIDDEN_IN_SUM, in->at);
            has_hidden = true;
        }
    }
}

/* Whether a neighbour of the range is an amount that the formula does not add in some other way. */
static bool is_left_out(const sum_audit *in, const area *range, const grid_cell *cell)
{
    return is_amount(cell) && cell != in->at &&
           !summands_hold(&in->terms, range->sheet, cell->row, cell->column) &&
           !digits_are_same(cell->number, in->at->number);
}

/* Whether a cell is a sum of other rows. A sum across its own row is a line like any other. */
static bool is_column_total(const sum_audit *in, const grid_cell *cell)
{
    uint32_t first = cell->formula ? in->summed[cell->formula - 1].first : 0;
    return marks_of(in, cell)->is_sum && (!first || in->book->cells[first - 1].row != cell->row);
}

/* Whether a neighbour of the range is left out, is no total, and is in no other sum either. */
static bool is_stray_line(const sum_audit *in, const area *range, const grid_cell *cell)
{
    return is_left_out(in, range, cell) && !is_column_total(in, cell) &&
           !marks_of(in, cell)->is_in_column_sum;
}

/* An amount just below or above a column's range that seems to belong in it, or NULL. A number at
 * the very top of its column is taken for a heading, such as a year. */
static const grid_cell *find_left_out_in_column(const sum_audit *in, const area *range)
{
    bool is_own_column = range->sheet == in->own->sheet && range->left == in->at->column;
    bool is_below = is_own_column && in->at->row > range->bottom;
    bool is_near = is_below && in->at->row - range->bottom <= NEAR_ROWS;
    for (uint32_t row = range->bottom + 1; row < (is_near ? in->at->row : range->bottom + 2);
         row++) {
        const grid_cell *next = cell_at(in, range->sheet, row, range->left);
        if (next && is_column_total(in, next))
            break;
        if (is_near ? is_left_out(in, range, next) : is_stray_line(in, range, next))
            return next;
    }
    const grid_cell *above = cell_at(in, range->sheet, range->top - 1, range->left);
    bool is_heading =
        above && !above->formula && !cell_at(in, range->sheet, range->top - 2, range->left);
    return is_stray_line(in, range, above) && !is_heading ? above : NULL;
}

/* The amount between a row's range and its total, or NULL. Other columns often stand there, so it
 * counts only if it is the one cell between them and is typed. */
static const grid_cell *find_left_out_in_row(const sum_audit *in, const area *range)
{
    if (range->sheet != in->own->sheet || range->top != in->at->row ||
        range->right + 2 != in->at->column)
        return NULL;
    const grid_cell *between = cell_at(in, range->sheet, range->top, range->right + 1);
    return is_left_out(in, range, between) && !between->formula ? between : NULL;
}

static void check_edges(sum_audit *in, const area *range)
{
    bool is_column = range->left == range->right;
    if (is_column == (range->top == range->bottom) || !in->terms.is_pure || in->terms.count > 1)
        return;
    const grid_cell *missed =
        is_column ? find_left_out_in_column(in, range) : find_left_out_in_row(in, range);
    if (!missed)
        return;
    start_message(in, "leaves out", range, missed);
    buffer_add_string(&in->job->text, ", which is next to its range and holds ");
    audit_add_value(in->job, missed);
    buffer_add_string(&in->job->text, "; extend the range, if that belongs in the sum");
    audit_add(in->job, FAULT_SHORT_SUM, in->at);
}

static void check_summands(sum_audit *in)
{
    for (size_t i = 0; i < in->terms.count && audit_spend(in->job, in->terms.count); i++) {
        check_contents(in, &in->terms.each[i]);
        check_edges(in, &in->terms.each[i]);
    }
}

static void visit_sums(sum_audit *in, void (*visit)(sum_audit *))
{
    in->job->lacks_memory |= !hash_map_init(&in->rows_seen, &in->job->lasting, 0);
    for (uint32_t i = 0; i < in->book->formula_count && audit_spend(in->job, 1); i++)
        if (take_sum_in_hand(in, &in->book->formulas[i]))
            visit(in);
}

void audit_sums(workbook_audit *job)
{
    const grid *book = job->book;
    sum_audit in = {job, book, arena_zeroed(&job->lasting, book->cell_count, sizeof *in.marks),
                    .summed = arena_zeroed(&job->lasting, book->formula_count, sizeof *in.summed)};
    job->lacks_memory |= !in.marks || !in.summed;
    visit_sums(&in, mark_summands);
    visit_sums(&in, check_summands);
}
