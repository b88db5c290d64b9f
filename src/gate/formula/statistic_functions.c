/* Sums, counts and other measures of many values. */
#include "gate/formula/statistics.h"

/* Adds an argument to a tally. Text or a flag that is given directly counts as a number if it can
 * be read as one, but in a range it does not. */
static void tally_argument(evaluation *run, tally *total, operand argument)
{
    operand item;
    if (argument.kind == OPERAND_AREA) {
        items_settle(run, argument);
        for (const area *each = argument.area; each; each = each->next)
            tally_add_area(run, total, *each);
        return;
    }
    if (argument.kind != OPERAND_MATRIX)
        argument = convert_to_number(run, argument);
    for (item_walk walk = items_walk(run, argument); items_next(&walk, &item);)
        tally_add(total, item, walk.times);
}

static operand measure_arguments(const function_call *call)
{
    measure which = (measure)call->spec->variant;
    if (!measure_needs_only_tally(which))
        return measure_of_list(call->run, which, call_gather_numbers(call, 0, call->count), 0);
    tally total = {0};
    for (size_t i = 0; i < call->count; i++) {
        operand given = call->arguments[i];
        bool is_only_counted = which == MEASURE_COUNT_FILLED && !operand_has_items(given);
        tally_argument(call->run, &total, is_only_counted ? operand_of_number(0) : given);
    }
    return measure_of_tally(which, total);
}

/* Unlike the others, MODE converts nothing that it is given directly. */
static operand most_frequent(const function_call *call)
{
    for (size_t i = 0; i < call->count; i++) {
        operand given = call->arguments[i];
        if (extent_is_single(items_extent(call->run, given)) &&
            item_at(call->run, given, 0, 0).kind != OPERAND_NUMBER)
            return call_refuse_case(call);
    }
    return measure_arguments(call);
}

static operand measure_at_rank(const function_call *call)
{
    return measure_of_list(call->run, (measure)call->spec->variant, call_gather_numbers(call, 0, 1),
                           call_number(call, 1));
}

/* What SUBTOTAL and AGGREGATE pass over. They always pass over the rows that a filter hides. */
typedef struct {
    bool subtotals, hidden_rows, errors;
} passed_over;

static bool is_passed_over(const item_walk *walk, operand item, passed_over skips)
{
    const grid *book = walk->run->book;
    const formula *source = walk->cell ? grid_formula_of(book, walk->cell) : NULL;
    if (walk->cell && walk->cell->is_row_hidden &&
        (skips.hidden_rows || book->sheets[walk->cells.over.sheet].is_filtered))
        return true;
    return (skips.subtotals && source && source->is_subtotal) ||
           (skips.errors && operand_is_error(item));
}

/* Tallies the items that are not passed over, and adds their numbers to `list` if that has room. */
static tally tally_in_sight(const function_call *call, size_t first, size_t end, passed_over skips,
                            number_list *list)
{
    tally total = {0};
    operand item;
    for (size_t i = first; i < end; i++) {
        for (item_walk walk = items_walk(call->run, call->arguments[i]);
             items_next(&walk, &item);) {
            if (is_passed_over(&walk, item, skips))
                continue;
            tally_add(&total, item, walk.times);
            while (list->each && (double)list->count < total.numbers)
                list->each[list->count++] = item.number;
        }
    }
    return total;
}

/* What SUBTOTAL and AGGREGATE have in common. Their ranges start at the argument `first`. */
static operand measure_in_sight(const function_call *call, measure which, size_t first,
                                passed_over skips)
{
    size_t end = which >= MEASURE_LARGE ? first + 1 : call->count;
    operand rank = operand_of_number(0);
    if (which >= MEASURE_LARGE)
        rank = end < call->count
                   ? convert_to_number(call->run, item_single(call->run, call->arguments[end]))
                   : ERROR_VALUE;
    if (operand_is_error(rank))
        return rank;
    number_list list = {0};
    tally total = tally_in_sight(call, first, end, skips, &list);
    if (measure_needs_only_tally(which))
        return measure_of_tally(which, total);
    list.each = evaluation_allocate(call->run, ((uint64_t)total.numbers + 1) * sizeof(double));
    list.error = list.each ? tally_in_sight(call, first, end, skips, &list).error : ERROR_VALUE;
    return measure_of_list(call->run, which, list, rank.number);
}

static operand subtotal(const function_call *call)
{
    int64_t code = call_whole(call, 0);
    int64_t which = code > 100 ? code - 100 : code;
    if (which < MEASURE_AVERAGE || which > MEASURE_VARIANCE)
        return ERROR_VALUE;
    return measure_in_sight(call, (measure)which, 1, (passed_over){true, code > 100, false});
}

static operand aggregate(const function_call *call)
{
    int64_t which = call_whole(call, 0);
    int64_t options = call_whole(call, 1);
    if (which < MEASURE_AVERAGE || options < 0 || options > 7)
        return ERROR_VALUE;
    if (which > MEASURE_QUARTILE)
        return call_refuse_case(call);
    return measure_in_sight(call, (measure)which, 2,
                            (passed_over){options < 4, options % 2, options % 4 >= 2});
}

static operand rank_among(const function_call *call)
{
    number_list list = call_gather_numbers(call, 1, 2);
    double own = call_number(call, 0);
    bool is_rising = call_number(call, 2) != 0;
    size_t ahead = 0;
    bool is_there = false;
    for (size_t i = 0; i < list.count; i++) {
        is_there |= list.each[i] == own;
        ahead += is_rising ? list.each[i] < own : list.each[i] > own;
    }
    return is_there ? operand_of_number((double)ahead + 1) : ERROR_ABSENT;
}

/* The product of the arguments' items at one place. What is no number counts as zero. */
static operand product_at(const function_call *call, uint32_t row, uint32_t column)
{
    double product = 1;
    for (size_t i = 0; i < call->count; i++) {
        operand item = item_at(call->run, call->arguments[i], row, column);
        if (operand_is_error(item))
            return item;
        if (item.kind != OPERAND_NUMBER && item.kind != OPERAND_BLANK &&
            extent_is_single(items_extent(call->run, call->arguments[i])))
            return call_refuse_case(call);
        product *= item.kind == OPERAND_NUMBER ? item.number : 0;
    }
    return operand_of_number(product);
}

static operand sum_of_products(const function_call *call)
{
    extent size = items_extent(call->run, call->arguments[0]);
    for (size_t i = 0; i < call->count; i++) {
        if (operand_is_error(call->arguments[i]))
            return call->arguments[i];
        if (!items_fit_extent(call->run, call->arguments[i], &size))
            return ERROR_VALUE;
    }
    double sum = 0;
    for (uint32_t row = 0; row < size.kept_rows && evaluation_spend(call->run, 0); row++) {
        for (uint32_t column = 0; column < size.columns; column++) {
            operand product = product_at(call, row, column);
            if (operand_is_error(product))
                return product;
            sum += product.number * extent_times(size, row);
        }
    }
    return operand_of_number(sum);
}

const function_spec formula_statistic_functions[] = {
    {"SUM", "|r", 1, measure_arguments, MEASURE_SUM},
    {"AVERAGE", "|r", 1, measure_arguments, MEASURE_AVERAGE},
    {"COUNT", "|r", 1, measure_arguments, MEASURE_COUNT},
    {"COUNTA", "|r", 1, measure_arguments, MEASURE_COUNT_FILLED},
    {"MAX", "|r", 1, measure_arguments, MEASURE_MOST},
    {"MIN", "|r", 1, measure_arguments, MEASURE_LEAST},
    {"PRODUCT", "|r", 1, measure_arguments, MEASURE_PRODUCT},
    {"SUMSQ", "|r", 1, measure_arguments, MEASURE_SUM_OF_SQUARES},
    {"MEDIAN", "|r", 1, measure_arguments, MEASURE_MEDIAN},
    {"MODE", "|a", 1, most_frequent, MEASURE_MODE},
    {"MODE.SNGL", "|a", 1, most_frequent, MEASURE_MODE},
    {"STDEV", "|r", 1, measure_arguments, MEASURE_DEVIATION_OF_SAMPLE},
    {"STDEV.S", "|r", 1, measure_arguments, MEASURE_DEVIATION_OF_SAMPLE},
    {"STDEVP", "|r", 1, measure_arguments, MEASURE_DEVIATION},
    {"STDEV.P", "|r", 1, measure_arguments, MEASURE_DEVIATION},
    {"VAR", "|r", 1, measure_arguments, MEASURE_VARIANCE_OF_SAMPLE},
    {"VAR.S", "|r", 1, measure_arguments, MEASURE_VARIANCE_OF_SAMPLE},
    {"VARP", "|r", 1, measure_arguments, MEASURE_VARIANCE},
    {"VAR.P", "|r", 1, measure_arguments, MEASURE_VARIANCE},
    {"LARGE", "rn", 2, measure_at_rank, MEASURE_LARGE},
    {"SMALL", "rn", 2, measure_at_rank, MEASURE_SMALL},
    {"PERCENTILE", "rn", 2, measure_at_rank, MEASURE_PERCENTILE},
    {"PERCENTILE.INC", "rn", 2, measure_at_rank, MEASURE_PERCENTILE},
    {"QUARTILE", "rn", 2, measure_at_rank, MEASURE_QUARTILE},
    {"QUARTILE.INC", "rn", 2, measure_at_rank, MEASURE_QUARTILE},
    {"SUBTOTAL", "n|r", 2, subtotal, 0},
    {"AGGREGATE", "nn|a", 3, aggregate, 0},
    {"RANK", "nrb", 2, rank_among, 0},
    {"RANK.EQ", "nrb", 2, rank_among, 0},
    {"SUMPRODUCT", "|a", 1, sum_of_products, 0},
    {0},
};
