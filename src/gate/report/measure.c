#include "gate/report/measure.h"

static void add_number(buffer *out, const finding_measure *measure, decimal number)
{
    buffer_printf(out, "%s%s", decimal_show(number).text, measure->is_share ? "%" : "");
}

void measure_add_figure(buffer *out, const finding_measure *measure)
{
    add_number(out, measure, measure->figure);
}

void measure_add_limit(buffer *out, const finding_measure *measure)
{
    if (measure->has_min) {
        buffer_add_string(out, measure->has_max ? "" : "at least ");
        add_number(out, measure, measure->min);
    }
    if (measure->has_max) {
        buffer_add_string(out, measure->has_min ? " to " : "at most ");
        add_number(out, measure, measure->max);
    }
}

bool measure_is_worse(const finding_measure *measure, const finding_measure *other)
{
    int order = decimal_compare(measure->figure, other->figure);
    return measure->has_min ? order < 0 : order > 0;
}
