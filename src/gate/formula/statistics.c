#include "gate/formula/statistics.h"

enum { STEPS_PER_SORTED = 8 };

bool measure_needs_only_tally(measure which)
{
    return which <= MEASURE_LEAST || which == MEASURE_SUM;
}

operand measure_of_tally(measure which, tally total)
{
    if (which == MEASURE_COUNT || which == MEASURE_COUNT_FILLED)
        return operand_of_number(which == MEASURE_COUNT ? total.numbers : total.filled);
    if (operand_is_error(total.error))
        return total.error;
    if (which == MEASURE_AVERAGE)
        return total.numbers > 0 ? operand_of_number(total.sum / total.numbers) : ERROR_DIVISION;
    if (which == MEASURE_SUM)
        return operand_of_number(total.sum);
    return operand_of_number(which == MEASURE_MOST ? total.most : total.least);
}

static double sum_of_squares(number_list list, double centre)
{
    double sum = 0;
    for (size_t i = 0; i < list.count; i++)
        sum += (list.each[i] - centre) * (list.each[i] - centre);
    return sum;
}

static operand spread_of(measure which, number_list list)
{
    bool is_of_sample = which == MEASURE_DEVIATION_OF_SAMPLE || which == MEASURE_VARIANCE_OF_SAMPLE;
    double sum = 0;
    if (list.count <= is_of_sample)
        return ERROR_DIVISION;
    for (size_t i = 0; i < list.count; i++)
        sum += list.each[i];
    double variance =
        sum_of_squares(list, sum / (double)list.count) / (double)(list.count - is_of_sample);
    return operand_of_number(which < MEASURE_SUM ? sqrt(variance) : variance);
}

static operand product_of(number_list list)
{
    double product = list.count > 0;
    for (size_t i = 0; i < list.count; i++)
        product *= list.each[i];
    return operand_of_number(product);
}

/* The most frequent number, or the first of several. It is #N/A if none repeats. */
static operand mode_of(evaluation *run, number_list list)
{
    operand found = ERROR_ABSENT;
    size_t most = 1;
    for (size_t i = 0; i < list.count && evaluation_spend(run, (list.count - i) / 4); i++) {
        size_t equal = 0;
        for (size_t later = i; later < list.count; later++)
            equal += list.each[later] == list.each[i];
        found = equal > most ? operand_of_number(list.each[i]) : found;
        most = equal > most ? equal : most;
    }
    return found;
}

/* Where in the sorted list the measure lies, from 0. Between two items it has a fraction. */
static double place_of(measure which, double last, double rank)
{
    switch (which) {
    case MEASURE_LARGE:
        return last + 1 - ceil(rank);
    case MEASURE_SMALL:
        return floor(rank) - 1;
    case MEASURE_MEDIAN:
        return last / 2;
    default: {
        double share = which == MEASURE_QUARTILE ? trunc(rank) / 4 : rank;
        return share < 0 || share > 1 ? -1 : share * last;
    }
    }
}

static operand order_statistic(evaluation *run, measure which, number_list list, double rank)
{
    double last = (double)list.count - 1;
    double place = place_of(which, last, rank);
    if (place < 0 || place > last || !evaluation_spend(run, list.count * STEPS_PER_SORTED))
        return ERROR_NUMBER;
    number_list_sort(list);
    double below = list.each[(size_t)place];
    double above = list.each[(size_t)ceil(place)];
    return operand_of_number(below + (above - below) * (place - floor(place)));
}

operand measure_of_list(evaluation *run, measure which, number_list list, double rank)
{
    if (operand_is_error(list.error))
        return list.error;
    if (which == MEASURE_PRODUCT)
        return product_of(list);
    if (which == MEASURE_SUM_OF_SQUARES)
        return operand_of_number(sum_of_squares(list, 0));
    if (which == MEASURE_MODE)
        return mode_of(run, list);
    return which < MEASURE_MEDIAN ? spread_of(which, list)
                                  : order_statistic(run, which, list, rank);
}
