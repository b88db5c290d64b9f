/* The report for programs: one finding or offender to a line, or in a batch one document to a line.
 * The verdict comes last, because findings are written as they are found. */
#include "gate/report/report.h"

#include "formats/json_writer.h"

static const char *line_break(const report *self, size_t depth)
{
    static const char *const indented[] = {"\n", "\n  ", "\n    ", "\n      "};
    return self->style.is_batch ? "" : indented[depth];
}

static void add_text_or_null(buffer *out, span text)
{
    if (text.length)
        json_add_safe_text(out, text);
    else
        buffer_add(out, SPAN("null"));
}

static void add_unless_empty(buffer *out, const char *key, span text)
{
    if (text.length) {
        buffer_printf(out, ", \"%s\": ", key);
        json_add_safe_text(out, text);
    }
}

static void add_key(report *self, const char *before, const char *key)
{
    buffer_printf(&self->out->pending, "%s%s\"%s\": ", before, line_break(self, 1), key);
}

static void add_member(report *self, const char *before, const char *key, span text)
{
    add_key(self, before, key);
    add_text_or_null(&self->out->pending, text);
}

static void begin(report *self, const policy *rules, const input *document)
{
    add_member(self, "{", "document", span_of(document->path));
    add_member(self, ",", "policy", rules ? rules->name : SPAN(""));
    add_member(self, ",", "domain", rules ? rules->domain : SPAN(""));
    add_member(self, ",", "gate", span_of(rules ? gate_name(rules->gate) : ""));
    add_key(self, ",", "findings");
    buffer_add_byte(&self->out->pending, '[');
}

static void add_place(buffer *out, position at, span place)
{
    if (at.line)
        buffer_printf(out, ", \"line\": %u, \"column\": %u", at.line, at.column);
    else
        buffer_add(out, SPAN(", \"line\": null, \"column\": null"));
    add_unless_empty(out, "place", place);
}

static void add_measure(buffer *out, const finding_measure *measure)
{
    buffer_printf(out,
                  ", \"measure\": {\"kind\": \"%s\", \"value\": %s, \"part\": %s, \"whole\": %s",
                  measure->is_share ? "share" : "ratio", decimal_show(measure->figure).text,
                  decimal_show(measure->part).text, decimal_show(measure->whole).text);
    if (measure->has_min)
        buffer_printf(out, ", \"min\": %s", decimal_show(measure->min).text);
    if (measure->has_max)
        buffer_printf(out, ", \"max\": %s", decimal_show(measure->max).text);
    add_unless_empty(out, "group", measure->group);
    buffer_add_byte(out, '}');
}

static void add_offenders(const report *self, buffer *out, offender_list all)
{
    buffer_add(out, SPAN(", \"offenders\": ["));
    for (size_t i = 0; i < all.count; i++) {
        const offender *each = &all.each[i];
        buffer_printf(out, "%s%s{\"id\": ", i ? "," : "", line_break(self, 3));
        add_text_or_null(out, each->id);
        buffer_add(out, SPAN(", \"name\": "));
        add_text_or_null(out, each->name);
        add_unless_empty(out, "part", each->part);
        buffer_add(out, SPAN(", \"value\": "));
        add_text_or_null(out, each->value);
        add_place(out, each->at, each->place);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void add_entry(const report *self, buffer *out, const finding *item, bool is_first)
{
    buffer_add_string(out, is_first ? "" : ",");
    buffer_add_string(out, line_break(self, 2));
    buffer_add(out, SPAN("{\"rule_id\": "));
    add_text_or_null(out, item->rule_id);
    if (item->result != OUTCOME_ERROR) {
        buffer_add(out, SPAN(", \"severity\": \""));
        buffer_add_string(out, severity_name(item->severity));
        buffer_add_string(out,
                          item->result == OUTCOME_OK ? "\", \"ok\": true" : "\", \"ok\": false");
    }
    if (item->status)
        buffer_printf(out, ", \"status\": \"%s\"", status_name(item->status));
    buffer_add(out, SPAN(", \"path\": "));
    json_add_safe_text(out, item->path);
    buffer_add(out, SPAN(", \"message\": "));
    json_add_safe_text(out, item->message);
    add_changed_members(out, item->changed, " ");
    if (item->result == OUTCOME_ERROR && !item->changed.file.length) {
        buffer_add(out, SPAN(", \"file\": "));
        add_text_or_null(out, span_of(item->source ? item->source->path : ""));
    }
    if (item->result != OUTCOME_OK)
        add_place(out, item->at, item->place);
    if (item->measure)
        add_measure(out, item->measure);
    if (item->has_offenders)
        add_offenders(self, out, item->offenders);
    buffer_add_byte(out, '}');
}

static void take(report *self, const finding *item)
{
    if (item->result == OUTCOME_ERROR)
        add_entry(self, &self->held, item, self->held.length == 0);
    else
        add_entry(self, &self->out->pending, item, self->written++ == 0);
}

static void end(report *self, const run_summary *summary)
{
    buffer *out = &self->out->pending;
    buffer_printf(out, "%s]", self->written ? line_break(self, 1) : "");
    add_key(self, ",", "errors");
    buffer_add_byte(out, '[');
    buffer_add(out, buffer_span(&self->held));
    buffer_printf(out, "%s]", self->held.length ? line_break(self, 1) : "");
    add_key(self, ",", "counts");
    buffer_printf(out, "{\"checked\": %zu, \"failed\": %zu, \"warned\": %zu",
                  summary->counts.checked, summary->counts.failed, summary->counts.warned);
    if (self->has_waivers)
        buffer_printf(out, ", \"waived\": %zu", summary->counts.waived);
    buffer_add_byte(out, '}');
    if (summary->trace_path) {
        add_member(self, ",", "trace", span_of(summary->trace_path));
        add_member(self, ",", "trace_hash", span_of(summary->trace_hash));
    }
    add_member(self, ",", "verdict", span_of(verdict_name(summary->result)));
    buffer_printf(out, "%s}\n", line_break(self, 0));
}

const report_format json_report_format = {
    .needs_only_findings = true,
    .always_wants_passes = true,
    .wants_offenders = true,
    .begin = begin,
    .take = take,
    .end = end,
};
