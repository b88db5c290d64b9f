/* The measures of a list of numbers that SUM, MEDIAN and their kin give. */
#pragma once

#include "gate/formula/area_memos.h"
#include "gate/formula/functions.h"

/* These are the numbers by which SUBTOTAL and AGGREGATE name them. */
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

bool measure_needs_only_tally(measure which);
operand measure_of_tally(measure which, tally total);

/* It may sort the list. `rank` is the further argument of LARGE and of those after it. */
operand measure_of_list(evaluation *run, measure which, number_list list, double rank);
