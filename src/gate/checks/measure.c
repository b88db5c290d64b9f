#include "gate/checks/checks.h"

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
