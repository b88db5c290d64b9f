/* Counting findings and deciding a verdict, so that no binding has to do either by itself. */
#include "api/handles.h"

#include "gate/policy/evaluate.h"

vetbox_counts api_counts(finding_counts own)
{
    return (vetbox_counts){own.checked, own.failed, own.warned, own.waived, own.errors};
}

static finding_counts adopt_counts(vetbox_counts given)
{
    return (finding_counts){.checked = given.checked,
                            .failed = given.failed,
                            .warned = given.warned,
                            .errors = given.errors,
                            .waived = given.waived};
}

void vetbox_counts_add(vetbox_counts *counts, vetbox_outcome result, vetbox_severity severity,
                       const char *status)
{
    bool is_known = (unsigned)result <= OUTCOME_OK && (unsigned)severity <= SEVERITY_INFO;
    bool is_waived = result == VETBOX_OUTCOME_NOT_OK && status &&
                     strcmp(status, status_name(STATUS_WAIVED)) == 0;
    finding_counts own = adopt_counts(*counts);
    counts_add_finding(&own, &(finding){.result = is_known ? (outcome)result : OUTCOME_ERROR,
                                        .severity = (severity_level)severity,
                                        .status = is_waived ? STATUS_WAIVED : STATUS_NONE});
    *counts = api_counts(own);
}

vetbox_verdict vetbox_counts_decide(vetbox_counts counts, const char *gate)
{
    bool is_lenient = gate && strcmp(gate, gate_name(GATE_NO_FAIL)) == 0;
    return (vetbox_verdict)gate_decide(is_lenient ? GATE_NO_FAIL : GATE_STRICT,
                                       adopt_counts(counts));
}
