/* Excel's conversions of a single value. Each gives the kind that it names, or an error. */
#pragma once

#include "gate/formula/evaluation.h"

/* Text is read as an English Excel reads it. If another region would read it as another date or
 * number, as with 3/4/2027, the attempt halts. */
operand convert_to_number(evaluation *run, operand single);
operand convert_to_text(evaluation *run, operand single);
operand convert_to_flag(operand single);

/* Adds the text of a value that is no error to the evaluation's `text`. */
void convert_add_text(evaluation *run, operand single);

/* Whether the text is a figure, or a date or a time that is beyond doubt. */
bool text_read_number(const evaluation *run, span text, double *number);

/* Whether some region could read the text as a number, a date or a time. */
bool text_may_be_number(span text);

/* Whether the text is a number such as 1,250.00, $5 or (7.5%). */
bool text_read_figure(span text, double *number);

/* The English name of a month, from 1. */
span month_name(int64_t month);
