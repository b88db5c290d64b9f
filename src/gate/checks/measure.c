/* The bounds that a check holds a figure against, in words and for a scorecard. */
#include "gate/checks/checks.h"

#include "model/show.h"

void check_add_bounds(buffer *out, const param *min, const param *max)
{
    if (min->given && max->given)
        buffer_printf(out, "from %s to %s", value_show(min->given).text,
                      value_show(max->given).text);
    else
        buffer_printf(out, "at %s %s", min->given ? "least" : "most",
                      value_show(min->given ? min->given : max->given).text);
}

bool check_set_measure(check_context *context, finding_measure measure, const param *min,
                       const param *max)
{
    measure.has_min = min->given != NULL;
    measure.has_max = max->given != NULL;
    measure.min = min->number;
    measure.max = max->number;
    measure.group.bytes = arena_string(&context->scratch, measure.group);
    finding_measure *kept =
        measure.group.bytes ? arena_alloc(&context->scratch, sizeof *kept) : NULL;
    if (kept)
        *kept = measure;
    context->measure = kept;
    return kept != NULL;
}
