/* The measures of a list of numbers that SUM, MEDIAN and their kin give. */
#pragma once

#include "gate/formula/area_memos.h"
#include "gate/formula/functions.h"

/* The measures. Up to MEASURE_QUARTILE, they have the numbers by which SUBTOTAL and AGGREGATE name
 * them. */
typedef enum {
    MEASURE_AVERAGE = 1,
    MEASURE_COUNT,
    MEASURE_COUNT_FILLED,
    MEASURE_MOST,
    MEASURE_LEAST,
    MEASURE_PRODUCT,
    MEASURE_DEVIATION_OF_SAMPLE,
    MEASURE_DEVIATION,
    MEASURE_SUM,
    MEASURE_VARIANCE_OF_SAMPLE,
    MEASURE_VARIANCE,
    MEASURE_MEDIAN,
    MEASURE_MODE,
    MEASURE_LARGE,
    MEASURE_SMALL,
    MEASURE_PERCENTILE,
    MEASURE_QUARTILE,
    MEASURE_SUM_OF_SQUARES = 100,
} measure;

/* Whether a measure can be had from a tally. The others need the whole list of numbers. */
bool measure_needs_only_tally(measure which);
operand measure_of_tally(measure which, tally total);

/* Takes a measure of a list, which it may sort. `rank` is the second argument of LARGE, SMALL,
 * PERCENTILE and QUARTILE. */
operand measure_of_list(evaluation *run, measure which, number_list list, double rank);
