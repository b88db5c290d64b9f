/* SUMIF and its kin, which measure the cells whose neighbours meet criteria such as ">=5". */
#include "base/pieces.h"
#include "gate/formula/statistics.h"
#include "gate/formula/wildcards.h"

/* One condition, and the cells that it is tested on. */
typedef struct {
    operand cells;
    formula_operator comparison;
    operand wanted;  /* a blank stands for "=" or "<>" with nothing after it */
    bool is_pattern; /* `wanted` is text with wildcards */
} criterion;

static formula_operator take_comparison(span *text)
{
    for (formula_operator each = OPERATOR_NOT_EQUAL; each <= OPERATOR_MORE; each++)
        if (span_take(text, formula_operator_functions[each].name))
            return each;
    return OPERATOR_NONE;
}

/* The value that a criterion's text stands for, which is what it would be if it were typed into a
 * cell. A code such as 1.2.3 or 03-100 may be a date in some region, but is far more often meant as
 * text. */
static operand value_of_text(evaluation *run, span text, bool is_equality)
{
    operand typed = operand_of_text(text);
    span rest = text;
    operand error;
    if (operand_take_error(&rest, &error) && rest.length == 0)
        return error;
    if (!operand_is_error(convert_to_flag(typed)))
        return convert_to_flag(typed);
    double number;
    if (is_equality && !text_read_number(run, text, &number)) {
        run->now.may_differ |= text_may_be_number(text);
        return typed;
    }
    operand converted = convert_to_number(run, typed);
    return operand_is_error(converted) ? typed : converted;
}

static criterion criterion_of(evaluation *run, operand cells, operand written)
{
    if (written.kind != OPERAND_TEXT)
        return (criterion){cells, OPERATOR_EQUAL,
                           .wanted =
                               written.kind == OPERAND_BLANK ? operand_of_number(0) : written};
    span text = operand_text(written);
    formula_operator comparison = take_comparison(&text);
    criterion made = {cells, .comparison = comparison ? comparison : OPERATOR_EQUAL};
    bool is_equality = made.comparison == OPERATOR_EQUAL || comparison == OPERATOR_NOT_EQUAL;
    if (text.length || !comparison || !is_equality)
        made.wanted = value_of_text(run, text, is_equality);
    made.is_pattern = is_equality && made.wanted.kind == OPERAND_TEXT && text_has_wildcards(text);
    return made;
}

/* Whether an item equals the criterion's value. Text that spells a wanted number meets "=", but
 * also meets "<>", as it does in Excel. */
static bool is_equal(evaluation *run, const criterion *test, operand item)
{
    operand wanted = test->wanted;
    double number;
    if (wanted.kind == OPERAND_TEXT && item.kind == OPERAND_BLANK)
        return wanted.length == 0;
    if (wanted.kind == OPERAND_NUMBER && item.kind == OPERAND_TEXT &&
        test->comparison == OPERATOR_EQUAL && text_read_number(run, operand_text(item), &number))
        item = operand_of_number(number);
    if (item.kind != wanted.kind)
        return false;
    if (test->is_pattern)
        return wildcards_match(run, operand_text(wanted), operand_text(item), false);
    return operand_is_error(item) ? span_equals(operand_text(item), operand_text(wanted))
                                  : operand_compare(item, wanted) == 0;
}

static bool is_met(evaluation *run, const criterion *test, uint32_t row, uint32_t column)
{
    operand item = item_at(run, test->cells, row, column);
    if (test->comparison == OPERATOR_EQUAL || test->comparison == OPERATOR_NOT_EQUAL)
        return is_equal(run, test, item) == (test->comparison == OPERATOR_EQUAL);
    return item.kind == test->wanted.kind && !operand_is_error(item) &&
           operator_holds(test->comparison, operand_compare(item, test->wanted));
}

/* The state of one call: its criteria, and the tally of the cells that have met them all. */
typedef struct {
    evaluation *run;
    const criterion *tests;
    size_t test_count;
    operand measured; /* a blank if the places are only counted */
    extent size;
    tally total;
} criteria_search;

static void try_row(criteria_search *search, uint32_t row)
{
    for (uint32_t column = 0; column < search->size.columns; column++) {
        size_t met = 0;
        while (met < search->test_count && is_met(search->run, &search->tests[met], row, column))
            met++;
        if (met == search->test_count)
            tally_add(&search->total,
                      search->measured.kind ? item_at(search->run, search->measured, row, column)
                                            : operand_of_number(1),
                      extent_times(search->size, row));
    }
}

static bool find_rows(evaluation *run, const criterion *test, const row_list **rows)
{
    operand wanted = test->wanted;
    bool is_plain = wanted.kind == OPERAND_NUMBER ||
                    (wanted.kind == OPERAND_TEXT && wanted.length && !test->is_pattern);
    return test->comparison == OPERATOR_EQUAL && is_plain &&
           area_find_rows(run, test->cells, wanted, true, rows);
}

/* Tallies the rows that meet every criterion. If one criterion has an index, only its rows are
 * tried. */
static void try_rows(criteria_search *search)
{
    evaluation *run = search->run;
    const row_list *rows;
    for (size_t i = 0; i < search->test_count; i++) {
        if (!find_rows(run, &search->tests[i], &rows))
            continue;
        for (; rows && rows->row < search->size.rows && evaluation_spend(run, 0); rows = rows->next)
            try_row(search, rows->row);
        return;
    }
    for (uint32_t row = 0; row < search->size.kept_rows && evaluation_spend(run, 0); row++)
        try_row(search, row);
}

/* Returns an error unless `cells` is an area of the search's size, and otherwise a blank. */
static operand check_cells(criteria_search *search, operand cells)
{
    if (operand_is_error(cells))
        return cells;
    bool fits = cells.kind == OPERAND_AREA && items_fit_extent(search->run, cells, &search->size);
    return fits ? (operand){0} : ERROR_VALUE;
}

/* Measures the cells at whose places all `count` criteria are met. `pairs` has the cells to test
 * and their criterion, in turn. */
static operand measure_where(const function_call *call, operand measured, const operand *pairs,
                             size_t count)
{
    evaluation *run = call->run;
    criterion *tests = evaluation_allocate(run, count * sizeof *tests);
    criteria_search search = {run, tests, count, measured, .size = items_extent(run, pairs[0])};
    operand refusal = measured.kind ? check_cells(&search, measured) : (operand){0};
    for (size_t i = 0; tests && i < count && !operand_is_error(refusal); i++) {
        refusal = check_cells(&search, pairs[2 * i]);
        tests[i] = criterion_of(run, pairs[2 * i], pairs[2 * i + 1]);
    }
    if (!tests || operand_is_error(refusal))
        return refusal;
    try_rows(&search);
    return measure_of_tally((measure)call->spec->variant, search.total);
}

/* SUMIF and AVERAGEIF. Excel takes only the first cell of the range to measure, and gives that
 * range the size of the one that it tests. */
static operand measure_if(const function_call *call)
{
    operand measured = call->arguments[call_has(call, 2) ? 2 : 0];
    extent size = items_extent(call->run, call->arguments[0]);
    if (measured.kind == OPERAND_AREA && !items_are_union(measured))
        measured = items_part(call->run, measured, 0, 0, size);
    return measure_where(call, measured, call->arguments, 1);
}

static operand measure_ifs(const function_call *call)
{
    size_t first = call->spec->variant != MEASURE_COUNT;
    if ((call->count - first) % 2)
        return evaluation_halt(call->run, DOUBT_SYNTAX, SPAN(""));
    return measure_where(call, first ? call->arguments[0] : (operand){0}, call->arguments + first,
                         call->count / 2);
}

static operand count_blanks(const function_call *call)
{
    const operand pair[] = {call->arguments[0], operand_of_text(SPAN(""))};
    return measure_where(call, (operand){0}, pair, 1);
}

const function_spec formula_criteria_functions[] = {
    {"SUMIF", "rer", 2, measure_if, MEASURE_SUM},
    {"AVERAGEIF", "rer", 2, measure_if, MEASURE_AVERAGE},
    {"COUNTIF", "re", 2, measure_ifs, MEASURE_COUNT},
    {"COUNTIFS", "|re", 2, measure_ifs, MEASURE_COUNT},
    {"SUMIFS", "r|re", 3, measure_ifs, MEASURE_SUM},
    {"AVERAGEIFS", "r|re", 3, measure_ifs, MEASURE_AVERAGE},
    {"MAXIFS", "r|re", 3, measure_ifs, MEASURE_MOST},
    {"MINIFS", "r|re", 3, measure_ifs, MEASURE_LEAST},
    {"COUNTBLANK", "r", 1, count_blanks, MEASURE_COUNT},
    {0},
};
