#include "api/submission.h"

#include "api/handles.h"
#include "gate/report/in_memory.h"
#include "gate/validate/today.h"

#include <unistd.h>

_Static_assert(VETBOX_LIMIT_REFERENCES == LIMIT_REFERENCES, "the header states the limit");

static void set_baseline(kept_submission *self, input baseline)
{
    input_free(&self->baseline);
    self->baseline = baseline;
    self->work.baseline = &self->baseline;
}

static bool apply_option(kept_submission *self, vetbox_option_kind kind, const char *text,
                         fault *error)
{
    switch (kind) {
    case VETBOX_OPTION_FORMAT:
        self->flags.format = text;
        return true;
    case VETBOX_OPTION_ENCODING:
        self->flags.encoding = text;
        return true;
    case VETBOX_OPTION_PROJECT:
        self->flags.project = text;
        return true;
    case VETBOX_OPTION_SHEET:
        self->flags.sheet = text;
        return true;
    case VETBOX_OPTION_COLUMN:
        if (!names_add(&self->columns, &self->pool, text))
            return fault_out_of_memory(error);
        self->flags.columns = self->columns.each;
        return true;
    case VETBOX_OPTION_BASELINE:
        set_baseline(self, input_from_file(ROLE_BASELINE, text));
        return true;
    case VETBOX_OPTION_BASELINE_PROJECT:
        self->flags.baseline_project = text;
        return true;
    case VETBOX_OPTION_AS_OF:
        return moment_read_as_of("as_of", text, &self->work.as_of, error);
    case VETBOX_OPTION_KEEP:
        self->keeps = text;
        return true;
    case VETBOX_OPTION_POSITIONS:
        self->drops_positions = true;
        return strcmp(text, "none") == 0 || fault_set(error, "positions can only be \"none\"");
    case VETBOX_OPTION_DAMAGE:
        self->tries_free = true;
        return strcmp(text, "all") == 0 || fault_set(error, "damage can only be \"all\"");
    default:
        return fault_set(error, "an option is of an unknown kind");
    }
}

bool submission_start(kept_submission *self, const vetbox_input *document,
                      const vetbox_input *baseline, const vetbox_option *options, fault *error)
{
    *self = (kept_submission){.work = {&self->document, .references = &self->references}};
    if (!document || !document->name || (baseline && !baseline->name))
        return fault_set(error, "there is no document, or an input has no name");
    self->document = api_read_input(ROLE_DOCUMENT, document);
    if (baseline)
        set_baseline(self, api_read_input(ROLE_BASELINE, baseline));
    for (; options && options->kind != VETBOX_OPTION_END; options++) {
        if (!options->value)
            return fault_set(error, "an option has no value");
        const char *text = arena_string(&self->pool, span_of(options->value));
        if (!(text ? apply_option(self, options->kind, text, error) : fault_out_of_memory(error)))
            return false;
    }
    if (!reading_flags_check(self->flags, error))
        return false;
    input_apply_flags(&self->document, self->flags);
    if (self->work.baseline)
        input_apply_flags_to_baseline(&self->baseline, self->flags);
    return true;
}

bool submission_add_references(kept_submission *self, const vetbox_reference *given, fault *error)
{
    for (; given && given->name; given++) {
        if (!given->file.name)
            return fault_set(error, "a reference has no file");
        if (!references_add(&self->references, span_of(given->name),
                            api_read_input(ROLE_REFERENCE, &given->file), error))
            return false;
    }
    return true;
}

/* A sink that passes findings on to `next` without their lines and columns. */
typedef struct {
    finding_sink sink;
    finding_sink *next;
    bool failed; /* memory ran out */
} position_dropper;

static void drop_position(finding_sink *sink, const finding *item)
{
    position_dropper *self = (position_dropper *)sink;
    buffer copies = {0};
    for (size_t i = 0; i < item->offenders.count; i++) {
        offender copy = item->offenders.each[i];
        copy.at = (position){0};
        buffer_add(&copies, (span){(const char *)&copy, sizeof copy});
    }
    finding bare = *item;
    bare.at = (position){0};
    bare.offenders =
        (offender_list){(const offender *)copies.bytes, copies.length / sizeof(offender)};
    if (copies.failed)
        bare =
            (finding){.rule_id = item->rule_id, .path = item->path, .message = SPAN(OUT_OF_MEMORY)};
    self->failed |= copies.failed;
    self->next->take(self->next, &bare);
    buffer_free(&copies);
}

static void pass_on_judged(finding_sink *sink, const judged_document *judged)
{
    finding_sink *next = ((position_dropper *)sink)->next;
    if (next->see_judged)
        next->see_judged(next, judged);
}

run_summary submission_judge(const kept_submission *self, const loaded_policy *loaded,
                             finding_sink *sink)
{
    position_dropper dropper = {{drop_position, .wants_passes = sink && sink->wants_passes,
                                 .see_judged = pass_on_judged,
                                 .wants_offenders = sink && sink->wants_offenders},
                                .next = sink};
    validation done;
    validate_document(loaded, self->work, sink && self->drops_positions ? &dropper.sink : sink,
                      (trace_destination){0}, &done);
    validation_free(&done);
    done.counts.errors += dropper.failed;
    return (run_summary){dropper.failed ? VERDICT_ERROR : done.result, done.counts,
                         .as_of = done.as_of};
}

buffer submission_render(const kept_submission *self, const loaded_policy *loaded,
                         const report_format *format, run_summary *summary)
{
    memory_report text;
    memory_report_begin(&text, format, &loaded->rules, &self->document);
    *summary = submission_judge(self, loaded, &text.shown.sink);
    return memory_report_end(&text, summary);
}

bool submission_refuse_other_result(fault *error)
{
    return fault_set(error, "judging it again gives another result: a plugin is not deterministic, "
                            "or memory ran out");
}

bool submission_write_trace(const kept_submission *self, const loaded_policy *loaded,
                            verdict expected, trace_destination where, digest *hash, fault *error)
{
    if (!trace_destination_spares(where, self->document.path, error) ||
        (self->work.baseline && !trace_destination_spares(where, self->baseline.path, error)) ||
        !trace_destination_spares_policy(where, loaded, error))
        return false;
    for (size_t i = 0; i < self->references.count; i++)
        if (!trace_destination_spares(where, self->references.each[i].source.path, error))
            return false;
    validation done;
    validate_document(loaded, self->work, NULL, where, &done);
    bool is_written = done.trace_hash.hex[0];
    *hash = done.trace_hash;
    *error = done.trace_error;
    bool is_other = is_written && done.result != expected;
    if (is_other && !where.bytes)
        unlink(buffer_string(&done.trace_path));
    validation_free(&done);
    return is_other ? submission_refuse_other_result(error) : is_written;
}

void submission_free(kept_submission *self)
{
    input_free(&self->document);
    input_free(&self->baseline);
    references_free(&self->references);
    arena_free(&self->pool);
}
