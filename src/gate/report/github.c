/* The workflow commands of GitHub Actions, which become annotations. */
#include "gate/report/export.h"

#include "base/text.h"
#include "gate/report/grade.h"
#include "gate/report/source.h"

typedef struct {
    const policy *rules;
    const input *document;
    buffer raw, safe;
} annotator;

/* The runner also obeys an older form, ##[command], anywhere in a line of either stream. */
static void disarm(buffer *lines, size_t from)
{
    for (size_t i = from + 2; i < lines->length; i++)
        if (memcmp(lines->bytes + i - 2, "##[", 3) == 0)
            lines->bytes[i] = '(';
}

/* Adds `raw`, and empties it. Escaping leaves no line break in it. */
static void add_encoded(buffer *out, annotator *state, const char *special)
{
    buffer_clear(&state->safe);
    text_add_escaped(&state->safe, buffer_span(&state->raw));
    for (const char *at = buffer_string(&state->safe); *at; at++) {
        if (strchr(special, *at))
            buffer_printf(out, "%%%02X", (unsigned)*at);
        else
            buffer_add_byte(out, *at);
    }
    out->failed |= state->raw.failed || state->safe.failed;
    buffer_clear(&state->raw);
}

static void add_properties(buffer *out, annotator *state, const finding *item)
{
    if (item->source) {
        buffer_add_string(out, "file=");
        source_add_path_of(&state->raw, item, item->source);
        add_encoded(out, state, "%:,");
        buffer_add_byte(out, ',');
    }
    if (item->source && item->at.line)
        buffer_printf(out, "line=%u,col=%u,", item->at.line, item->at.column);
    buffer_add_string(out, "title=");
    buffer_add(&state->raw, rule_id_of(item));
    add_encoded(out, state, "%:,");
}

/* The log shows only the message, so that says where, too. */
static void add_message(buffer *out, annotator *state, const finding *item)
{
    if (item->rule_id.length)
        buffer_printf(&state->raw, "%s%s: ", text_show(item->rule_id).text,
                      item->result == OUTCOME_ERROR ? " could not be evaluated" : "");
    buffer_add(&state->raw, item->message);
    if (item->source) {
        buffer_add_string(&state->raw, "  (");
        add_finding_location(&state->raw, item);
        buffer_add_byte(&state->raw, ')');
    }
    add_encoded(out, state, "%");
}

static void begin(report *self, const policy *rules, const input *document)
{
    annotator *state = export_state(self, sizeof *state);
    if (state) {
        state->rules = rules;
        state->document = document;
    }
}

static void take(report *self, const finding *item)
{
    annotator *state = self->state;
    if (!state || item->result == OUTCOME_OK)
        return;
    buffer *out = &self->out->pending;
    size_t start = out->length;
    grade level = grade_of(item, state->rules);
    const char *milder = level == GRADE_WARN ? "warning" : "notice";
    buffer_printf(out, "::%s ", level <= GRADE_FAIL ? "error" : milder);
    add_properties(out, state, item);
    buffer_add_string(out, "::");
    add_message(out, state, item);
    buffer_add_byte(out, '\n');
    disarm(out, start);
}

static void end(report *self, const run_summary *summary)
{
    const annotator *state = self->state;
    buffer *out = &self->out->pending;
    size_t start = out->length;
    buffer_printf(out, "verdict: %s  (%zu checks, %zu failed, %zu warnings, %zu errors)  ",
                  verdict_name(summary->result), summary->counts.checked, summary->counts.failed,
                  summary->counts.warned, summary->counts.errors);
    text_add_escaped(out, span_of(state ? input_label(state->document) : ""));
    if (summary->trace_hash)
        buffer_printf(out, "\nhash: %s", summary->trace_hash);
    buffer_add_byte(out, '\n');
    disarm(out, start);
    disarm(self->complaints, 0);
}

static void finish(report *self)
{
    annotator *state = self->state;
    buffer_free(&state->raw);
    buffer_free(&state->safe);
}

const report_format github_report_format = {
    .begin = begin, .take = take, .end = end, .finish = finish};
