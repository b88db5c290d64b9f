#include "api/submission.h"

#include "gate/validate/today.h"

#include <unistd.h>

void submission_set_baseline(kept_submission *self, input baseline)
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
    case VETBOX_OPTION_BASELINE:
        submission_set_baseline(self, input_from_file(ROLE_BASELINE, text));
        return true;
    case VETBOX_OPTION_AS_OF:
        return moment_read_as_of("as_of", text, &self->work.as_of, error);
    default:
        return fault_set(error, "an option is of an unknown kind");
    }
}

bool submission_start(kept_submission *self, input document, const vetbox_option *options,
                      fault *error)
{
    *self = (kept_submission){.work.document = &self->document, .document = document};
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

bool submission_write_trace(const kept_submission *self, const loaded_policy *loaded,
                            verdict expected, trace_destination where, digest *hash, fault *error)
{
    if (!trace_destination_spares(where, self->document.path, error) ||
        (self->work.baseline && !trace_destination_spares(where, self->baseline.path, error)) ||
        !trace_destination_spares_policy(where, loaded, error))
        return false;
    validation done;
    validate_document(loaded, self->work, NULL, where, &done);
    bool is_written = done.trace_path.length > 0;
    *hash = done.trace_hash;
    *error = done.trace_error;
    bool is_other = is_written && done.result != expected;
    if (is_other)
        unlink(buffer_string(&done.trace_path));
    validation_free(&done);
    if (!is_other)
        return is_written;
    return fault_set(error, "judging it again gives another verdict: the report was changed, a "
                            "plugin is not deterministic, or it ran " OUT_OF_MEMORY);
}

void submission_free(kept_submission *self)
{
    input_free(&self->document);
    input_free(&self->baseline);
    arena_free(&self->pool);
}
