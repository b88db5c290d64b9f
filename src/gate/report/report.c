#include "gate/report/report.h"

#include "base/memory.h"
#include "base/text.h"
#include "formats/json_writer.h"

void add_location(buffer *out, const char *file, position at)
{
    text_add_escaped(out, span_of(file));
    if (at.line)
        buffer_printf(out, ":%u:%u", at.line, at.column);
}

void add_changed_line(buffer *out, changed_line changed)
{
    text_add_escaped(out, changed.file);
    if (changed.line)
        buffer_printf(out, ":%u", changed.line);
    if (changed.removed_line)
        buffer_printf(out, ", removed from line %u", changed.removed_line);
}

void add_changed_members(buffer *out, changed_line changed, const char *space)
{
    if (changed.file.length) {
        buffer_printf(out, ",%s\"file\":%s", space, space);
        json_add_safe_text(out, changed.file);
    }
    if (changed.removed_line)
        buffer_printf(out, ",%s\"removed_line\":%s%u", space, space, changed.removed_line);
}

void add_finding_location(buffer *out, const finding *item)
{
    if (item->changed.file.length) {
        add_changed_line(out, item->changed);
        return;
    }
    add_location(out, input_label(item->source), item->place.length ? (position){0} : item->at);
    if (item->place.length) {
        buffer_printf(out, ":%u ", item->at.line);
        text_add_escaped(out, item->place);
    }
}

static void add_complaint_line(buffer *out, const char *file, position at, span rule_id,
                               span message)
{
    buffer_add(out, SPAN("error: "));
    if (file) {
        add_location(out, file, at);
        buffer_add(out, SPAN(": "));
    }
    if (rule_id.length)
        buffer_printf(out, "rule %s could not be evaluated: ", text_show(rule_id).text);
    text_add_escaped(out, message);
    buffer_add_byte(out, '\n');
}

void add_complaint(buffer *out, const char *file, const fault *error)
{
    add_complaint_line(out, file, error->at, SPAN(""), span_of(error->message));
}

/* Tells standard error of an error, since exit 2 always comes with a reason there. The report lists
 * every rule's error, so one of those is enough. A broken policy is named once, however many
 * documents it meets. */
static void complain(report *self, const finding *item)
{
    bool is_about_policy = item->source && item->source->role == ROLE_POLICY;
    if ((is_about_policy && self->has_blamed_policy) ||
        (item->rule_id.length && self->has_blamed_rule))
        return;
    self->has_blamed_policy |= is_about_policy;
    self->has_blamed_rule |= item->rule_id.length > 0;
    buffer changed = {0};
    buffer_add(&changed, item->changed.file);
    const char *source = item->source ? input_label(item->source) : NULL;
    add_complaint_line(self->complaints, changed.length ? buffer_string(&changed) : source,
                       item->at, item->rule_id, item->message);
    self->complaints->failed |= changed.failed;
    buffer_free(&changed);
}

static void take_finding(finding_sink *sink, const finding *item)
{
    report *self = (report *)sink;
    if (item->result == OUTCOME_ERROR)
        complain(self, item);
    self->format->take(self, item);
    output_flush_if_full(self->out);
}

static void see_judged(finding_sink *sink, const judged_document *judged)
{
    report *self = (report *)sink;
    if (self->format->see_judged)
        self->format->see_judged(self, judged);
}

void report_start(report *self, const report_format *format, report_style style, output *out,
                  buffer *complaints)
{
    *self = (report){
        .sink = {take_finding, .wants_passes = style.verbose || format->always_wants_passes,
                 .see_judged = see_judged, .wants_offenders = format->wants_offenders},
        .format = format,
        .style = style,
        .out = out,
        .complaints = complaints,
    };
}

void report_begin(report *self, const policy *rules, const input *document)
{
    self->has_waivers = rules && rules->waiver_count;
    self->has_blamed_rule = self->has_cut_list = false;
    self->written = 0;
    buffer_clear(&self->held);
    self->format->begin(self, rules, document);
}

void report_end(report *self, const run_summary *summary)
{
    self->out->pending.failed |= self->held.failed;
    self->format->end(self, summary);
}

void *report_lasting_state(report *self, size_t size)
{
    if (self->state || self->out->pending.failed || self->out->failure)
        return self->state;
    self->state = memory_alloc(size);
    if (self->state)
        memset(self->state, 0, size);
    self->out->pending.failed |= !self->state;
    return self->state;
}

void report_finish(report *self)
{
    if (!self->state)
        return;
    self->format->finish(self);
    memory_free(self->state);
    self->state = NULL;
}

void report_free(report *self)
{
    buffer_free(&self->held);
}
