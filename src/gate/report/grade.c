#include "gate/report/grade.h"

const char *grade_name(grade level)
{
    static const char *const names[GRADE_COUNT] = {"error",  "fail", "warning", "not assessed",
                                                   "waived", "note", "pass"};
    return names[level];
}

grade grade_of(const finding *item, const policy *rules)
{
    if (item->result != OUTCOME_NOT_OK)
        return item->result == OUTCOME_OK ? GRADE_PASS : GRADE_ERROR;
    if (item->status == STATUS_WAIVED)
        return GRADE_WAIVED;
    bool is_strict = !rules || rules->gate == GATE_STRICT;
    if (item->severity == SEVERITY_FAIL || (item->severity == SEVERITY_WARN && is_strict))
        return GRADE_FAIL;
    if (item->status == STATUS_NOT_ASSESSED)
        return GRADE_NOT_ASSESSED;
    return item->severity == SEVERITY_WARN ? GRADE_WARN : GRADE_NOTE;
}

/* Auditors and readers give these ids, and no policy describes them. */
static const struct {
    const char *id, *description;
} built_in[] = {
    {UNJUDGED_ID, "The files can be read, and the result can be recorded"},
    {WAIVER_RULE_ID, "Each waiver is in date and still needed"},
    {"SHAPE-000", "The document has the shape that the policy gives"},
    {"SHAPE-001", "The document has no key that the policy does not know"},
    {"SHAPE-002", "No key that is required is missing"},
    {"SHAPE-003", "Each value has its type, and is within its limits"},
    {"SHAPE-004", "No name or description is blank or a placeholder"},
    {"SHAPE-005", "No entry stands twice in a list"},
    {"INPUT-104", "Every task is in the baseline"},
    {"INPUT-105", "The baseline is not the very schedule that is judged"},
    {"INPUT-201", "Each stored value is the one that its formula gives"},
    {"AUD-SCH-001", "A task depends only on tasks that exist"},
    {"AUD-SCH-002", "A task waits for the tasks that it depends on"},
    {"AUD-SCH-003", "No task is too long"},
    {"AUD-SCH-004", "Work is recorded in the order of its links"},
    {"AUD-SCH-005", "No constraint or manual date overrides a link"},
    {"AUD-SCH-006", "The dates are up to date with the durations"},
    {"AUD-SCH-007", "Every link can be judged"},
    {"AUD-BUD-001", "No amount is negative"},
    {"AUD-BUD-002", "The contingency is within its limit"},
    {"AUD-BUD-003", "No one line makes up most of the total"},
    {"AUD-SAF-001", "Each serious open finding has a corrective action"},
    {"AUD-SAF-002", "Each resolved finding says how it was resolved"},
};

span other_rule_description(span id, const policy *rules)
{
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (span_is(id, built_in[i].id))
            return span_of(built_in[i].description);
    if (span_starts_with(id, SPAN("INPUT-")))
        return SPAN(READING_DESCRIPTION);
    for (size_t i = 0; rules && i < rules->auditor_count; i++) {
        const auditor_spec *auditor = rules->auditors[i].spec;
        span prefix = span_of(auditor->id_prefix ? auditor->id_prefix : auditor->name);
        if (!span_starts_with(id, prefix))
            continue;
        if (span_is((span){id.bytes + prefix.length, id.length - prefix.length}, "-900"))
            return SPAN("The document has the shape that the auditor needs");
        return span_of(auditor->summary ? auditor->summary : "");
    }
    return SPAN("");
}
