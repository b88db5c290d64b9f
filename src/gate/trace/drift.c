#include "gate/trace/drift.h"

#include "base/memory.h"

drift *drift_new(size_t revision)
{
    drift *self = memory_alloc(sizeof *self);
    if (self) {
        memset(self, 0, sizeof *self);
        self->book.revision = revision;
    }
    return self;
}

static bool has_only(const value *record, const char *const *keys)
{
    size_t known = 0;
    for (; *keys; keys++)
        known += value_get(record, span_of(*keys)) != NULL;
    return known == value_length(record);
}

static bool has_text(const value *record, const char *key)
{
    return value_is(value_get(record, span_of(key)), VALUE_TEXT);
}

static bool read_grade(const value *record, finding *item)
{
    const value *ok = value_get(record, SPAN("ok"));
    const value *status = value_get(record, SPAN("status"));
    item->result = value_is(ok, VALUE_TRUE) ? OUTCOME_OK : OUTCOME_NOT_OK;
    for (finding_status each = STATUS_NOT_ASSESSED; each <= STATUS_WAIVER_UNUSED; each++)
        if (item->result == OUTCOME_NOT_OK && value_is_text(status, status_name(each)))
            item->status = each;
    for (item->severity = SEVERITY_FAIL; item->severity <= SEVERITY_INFO; item->severity++)
        if (value_is_text(value_get(record, SPAN("severity")), severity_name(item->severity)))
            return (item->result == OUTCOME_OK || value_is(ok, VALUE_FALSE)) &&
                   (!status || item->status);
    return false;
}

/* Fills in what counting needs. Returns false if vetbox would not have written the record here. */
static bool read_finding(const value *record, size_t expected_seq, finding *item)
{
    static const char *const error_keys[] = {"type", "role",   "rule_id", "path", "message",
                                             "line", "column", "prev",    "hash", NULL};
    static const char *const finding_keys[] = {"type", "seq",    "rule_id", "severity",
                                               "ok",   "status", "path",    "message",
                                               "prev", "hash",   NULL};
    const value *type = value_get(record, SPAN("type"));
    size_t seq;
    *item = (finding){.result = OUTCOME_ERROR};
    if (!has_text(record, "path") || !has_text(record, "message"))
        return false;
    if (value_is_text(type, "error"))
        return has_only(record, error_keys);
    return value_is_text(type, "finding") && has_only(record, finding_keys) &&
           has_text(record, "rule_id") && value_to_count(value_get(record, SPAN("seq")), &seq) &&
           seq == expected_seq && read_grade(record, item);
}

void drift_add_recorded(drift *self, const value *record, size_t line)
{
    finding item;
    if (read_finding(record, self->recorded.checked, &item)) {
        counts_add_finding(&self->recorded, &item);
        ledger_add_recorded(&self->book, record, line);
    } else if (!self->malformed_line) {
        self->malformed_line = line;
    }
}

static bool is_explained(const drift *self, size_t contradicting_line, divergences *found)
{
    if (self->malformed_line)
        return diverge(found, DIVERGED_RESULT, self->malformed_line,
                       "this is not a finding as vetbox writes one here");
    if (contradicting_line)
        return diverge(found, DIVERGED_RESULT, contradicting_line,
                       "the verdict and counts that follow from the trace's own findings should be "
                       "recorded here, and are not");
    size_t line = ledger_find_uncovered(&self->book);
    return !line || diverge(found, DIVERGED_RESULT, line,
                            "the inputs give another finding here, and no erratum covers that");
}

errata_set drift_settle(const drift *self, size_t contradicting_line, divergences *found)
{
    if (!errata_are_any(self->book.met))
        divergences_add_all(found, &self->held);
    else if (self->held.count && is_explained(self, contradicting_line, found))
        return self->book.met;
    return (errata_set){0};
}

void drift_free(drift *self)
{
    if (self)
        ledger_free(&self->book);
    memory_free(self);
}
