/* The tool `validate`. Its text is the feedback, and its structured result lists the findings that
 * are not ok. */
#include "mcp/tool.h"

#include "formats/json_writer.h"
#include "gate/report/feedback.h"
#include "mcp/document_call.h"

/* The findings of one severity, or the errors, as JSON. Each list has its own limit, so warnings
 * cannot crowd out what blocks. */
typedef struct {
    buffer entries;
    size_t count;
} finding_list;

enum { ERRORS = SEVERITY_INFO + 1, LIST_COUNT };

/* A sink that writes the feedback and fills the lists. A model's context is costly, so passing
 * findings are left out. */
typedef struct {
    finding_sink sink;
    report feedback;
    finding_list lists[LIST_COUNT];
} digest_of_findings;

static void add_member(buffer *out, const char *before, const char *key, span text)
{
    buffer_printf(out, "%s\"%s\":", before, key);
    if (text.length)
        json_add_safe_text(out, text);
    else
        buffer_add_string(out, "null");
}

static void add_finding(buffer *out, const finding *item)
{
    add_member(out, "{", "rule_id", item->rule_id);
    if (item->result != OUTCOME_ERROR)
        buffer_printf(out, ",\"severity\":\"%s\",\"ok\":false", severity_name(item->severity));
    if (item->status)
        add_member(out, ",", "status", span_of(status_name(item->status)));
    add_member(out, ",", "path", item->path);
    add_member(out, ",", "message", item->message);
    add_changed_members(out, item->changed, "");
    if (item->at.line)
        buffer_printf(out, ",\"line\":%u,\"column\":%u", item->at.line, item->at.column);
    if (item->place.length)
        add_member(out, ",", "place", item->place);
    buffer_add_byte(out, '}');
}

static void take(finding_sink *sink, const finding *item)
{
    digest_of_findings *self = (digest_of_findings *)sink;
    self->feedback.sink.take(&self->feedback.sink, item);
    if (item->result == OUTCOME_OK)
        return;
    size_t kind = item->status == STATUS_WAIVED ? SEVERITY_INFO : item->severity;
    finding_list *list = &self->lists[item->result == OUTCOME_ERROR ? ERRORS : kind];
    if (list->count++ < LIMIT_LISTED_FINDINGS) {
        buffer_add_string(&list->entries, list->count > 1 ? "," : "");
        add_finding(&list->entries, item);
    }
}

/* Adds those lists as one member, and returns how many of their findings are left out. */
static size_t add_lists(buffer *out, const char *key, const finding_list *lists, size_t count)
{
    size_t left_out = 0;
    const char *before = "";
    buffer_printf(out, ",\"%s\":[", key);
    for (const finding_list *list = lists; list < lists + count; list++) {
        if (!list->count)
            continue;
        buffer_add_string(out, before);
        buffer_add(out, buffer_span(&list->entries));
        out->failed |= list->entries.failed;
        left_out += list->count > LIMIT_LISTED_FINDINGS ? list->count - LIMIT_LISTED_FINDINGS : 0;
        before = ",";
    }
    buffer_add_byte(out, ']');
    return left_out;
}

static void add_structured(buffer *out, const digest_of_findings *found, const policy *rules,
                           const validation *done)
{
    add_member(out, "{", "verdict", span_of(verdict_name(done->result)));
    add_member(out, ",", "policy", rules ? rules->name : SPAN(""));
    buffer_printf(out, ",\"counts\":{\"checked\":%zu,\"failed\":%zu,\"warned\":%zu}",
                  done->counts.checked, done->counts.failed, done->counts.warned);
    size_t left_out = add_lists(out, "findings", found->lists, ERRORS);
    left_out += add_lists(out, "errors", &found->lists[ERRORS], 1);
    buffer_printf(out, ",\"left_out\":%zu}", left_out);
}

static void judge(const loaded_policy *loaded, submission work, tool_result *result)
{
    const policy *rules = loaded->is_valid ? &loaded->rules : NULL;
    digest_of_findings found = {.sink.take = take};
    output text = {.descriptor = OUTPUT_IN_MEMORY};
    buffer complaints = {0};
    validation done;
    report_start(&found.feedback, &feedback_report_format, (report_style){0}, &text, &complaints);
    report_begin(&found.feedback, rules, work.document);
    validate_document(loaded, work, &found.sink, (trace_destination){0}, &done);
    report_end(&found.feedback, &(run_summary){.result = done.result, .counts = done.counts});
    result->text = text.pending;
    result->is_error = done.result == VERDICT_ERROR;
    add_structured(&result->structured, &found, rules, &done);
    for (size_t i = 0; i < LIST_COUNT; i++)
        buffer_free(&found.lists[i].entries);
    validation_free(&done);
    report_free(&found.feedback);
    buffer_free(&complaints);
}

static bool call(mcp_scope *scope, const tool_argument *given, tool_result *result, fault *error)
{
    return document_call(scope, given, judge, result, error);
}

const mcp_tool validate_tool = {
    .name = "validate",
    .description = "Checks a document against a policy. Gives the verdict, and what to fix, with "
                   "the rule, the line and the reason for each. Give either path or text.",
    .params = document_params,
    .call = call,
};
