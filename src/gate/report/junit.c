/* JUnit XML: a suite for each document, and a case for each rule. */
#include "gate/report/formats.h"

#include "gate/report/markup.h"
#include "gate/report/tally.h"

typedef struct {
    rule_tally tally;
    const input *document;
} suite;

typedef enum { CASE_ERROR, CASE_FAILURE, CASE_SKIPPED, CASE_PASSED, CASE_KINDS } case_kind;

/* A rule that never ran, or could assess nothing, is not shown as passed. */
static case_kind kind_of(const suite *state, const rule_group *group)
{
    grade level = group_grade(group);
    if (level <= GRADE_FAIL)
        return level == GRADE_ERROR ? CASE_ERROR : CASE_FAILURE;
    bool is_unassessed = group->counts[GRADE_NOT_ASSESSED] &&
                         group->counts[GRADE_NOT_ASSESSED] == group_total(group);
    return is_unassessed || !state->tally.was_evaluated ? CASE_SKIPPED : CASE_PASSED;
}

static void add_place(buffer *out, const suite *state, const kept_finding *kept)
{
    markup_add(out, kept->file.length ? kept->file : span_of(input_label(state->document)));
    if (kept->at.line)
        buffer_printf(out, ":%u:%u", kept->at.line, kept->at.column);
    markup_wrap(out, " ", kept->place, "");
}

static void add_changed_place(buffer *out, changed_line changed)
{
    buffer text = {0};
    add_changed_line(&text, changed);
    markup_add(out, buffer_span(&text));
    out->failed |= text.failed;
    buffer_free(&text);
}

static void add_line(buffer *out, const suite *state, grade level, const kept_finding *kept)
{
    static const char *const labels[] = {"ERROR", "FAIL", "WARN", "NOT ASSESSED", "WAIVED", "INFO"};
    buffer_add_string(out, labels[level]);
    markup_wrap(out, " ", kept->path, "");
    markup_wrap(out, " ", kept->message, "");
    buffer_add_string(out, "  (");
    if (kept->changed.file.length)
        add_changed_place(out, kept->changed);
    else
        add_place(out, state, kept);
    buffer_add_string(out, ")\n");
}

static void add_lines(buffer *out, const suite *state, const rule_group *group)
{
    for (grade level = GRADE_ERROR; level < GRADE_PASS; level++) {
        for (const kept_finding *kept = group->first[level]; kept; kept = kept->next)
            add_line(out, state, level, kept);
        if (group_left_out(group, level))
            buffer_printf(out, "and %zu more\n", group_left_out(group, level));
    }
}

static void add_case(buffer *out, const suite *state, const rule_group *group)
{
    static const char *const elements[] = {"error", "failure", "skipped", "system-out"};
    span document = span_of(input_label(state->document));
    case_kind kind = kind_of(state, group);
    grade level = group_grade(group);
    markup_wrap(out, "    <testcase name=\"", group->id, "");
    markup_wrap(out, ": ", group->description, "");
    markup_wrap(out, "\" classname=\"", document, "");
    markup_wrap(out, "\" file=\"", document, "");
    if (kind == CASE_PASSED && level >= GRADE_PASS) {
        buffer_add_string(out, "\"/>\n");
        return;
    }
    buffer_printf(out, "\">\n      <%s", elements[kind]);
    if (kind != CASE_PASSED)
        markup_wrap(out, " message=\"",
                    level < GRADE_PASS && group->first[level] ? group->first[level]->message
                                                              : SPAN("not evaluated"),
                    "\"");
    buffer_add_byte(out, '>');
    add_lines(out, state, group);
    buffer_printf(out, "</%s>\n    </testcase>\n", elements[kind]);
}

static void add_property(buffer *out, const char *name, span text)
{
    if (!text.length)
        return;
    buffer_printf(out, "      <property name=\"%s\"", name);
    markup_wrap(out, " value=\"", text, "\"/>\n");
}

static void add_opening(buffer *out, const suite *state, const run_summary *summary)
{
    size_t counts[CASE_KINDS] = {0};
    size_t total = 0;
    for (const rule_group *group = state->tally.first; group; group = group->next, total++)
        counts[kind_of(state, group)]++;
    buffer_add_string(out, "  <testsuite name=\"");
    markup_add_string(out, input_label(state->document));
    buffer_printf(out, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n", total,
                  counts[CASE_FAILURE], counts[CASE_ERROR], counts[CASE_SKIPPED]);
    buffer_add_string(out, "    <properties>\n");
    add_property(out, "verdict", span_of(verdict_name(summary->result)));
    add_property(out, "policy", state->tally.rules ? state->tally.rules->name : SPAN(""));
    add_property(out, "trace_hash", span_of(summary->trace_hash ? summary->trace_hash : ""));
    buffer_add_string(out, "    </properties>\n");
}

static void begin(report *self, const policy *rules, const input *document)
{
    if (!self->state)
        buffer_add_string(&self->out->pending, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                               "<testsuites name=\"vetbox\">\n");
    suite *state = report_lasting_state(self, sizeof *state);
    if (state) {
        tally_start(&state->tally, rules);
        state->document = document;
    }
}

static void take(report *self, const finding *item)
{
    suite *state = self->state;
    if (state)
        tally_take(&state->tally, item);
}

static void see_judged(report *self, const judged_document *judged)
{
    (void)judged;
    suite *state = self->state;
    if (state)
        state->tally.was_evaluated = true;
}

static void end(report *self, const run_summary *summary)
{
    const suite *state = self->state;
    if (!state)
        return;
    buffer *out = &self->out->pending;
    add_opening(out, state, summary);
    for (const rule_group *group = state->tally.first; group; group = group->next)
        add_case(out, state, group);
    buffer_add_string(out, "  </testsuite>\n");
    out->failed |= state->tally.failed;
}

static void finish(report *self)
{
    buffer_add_string(&self->out->pending, "</testsuites>\n");
    tally_free(&((suite *)self->state)->tally);
}

const report_format junit_report_format = {
    .always_wants_passes = true,
    .begin = begin,
    .take = take,
    .see_judged = see_judged,
    .end = end,
    .finish = finish,
};
