#include "gate/replay/pins.h"

#include "base/system/file.h"
#include "gate/readers/read.h"

static bool check_readable(const input *pin, const char *path, const char **culprit, fault *error)
{
    if (!pin->unreadable)
        return true;
    *culprit = path;
    return fault_set(error, "%s", pin->unreadable);
}

/* A policy that does not load can be pinned too, but only if all that it names could be read. */
static bool check_policy_readable(const pinned_inputs *pinned, const char **culprit, fault *error)
{
    const loaded_policy *loaded = &pinned->policy;
    const attachment *last = loaded->files.last;
    if (loaded->error.kind != FAULT_OUT_OF_MEMORY && !(last && last->source.unreadable))
        return check_readable(&loaded->source, pinned->pins.policy, culprit, error);
    *culprit = pinned->pins.policy;
    *error = loaded->error;
    return false;
}

bool pinned_inputs_read(pinned_inputs *pinned, replay_pins pins, const registry *known,
                        const char **culprit, fault *error)
{
    *pinned = (pinned_inputs){.pins = pins};
    if (pins.policy)
        loaded_policy_start(&pinned->policy, policy_input(pins.policy), known);
    if (pins.baseline)
        pinned->baseline = input_from_file(ROLE_BASELINE, pins.baseline);
    if (pins.document)
        pinned->document = input_from_file(ROLE_DOCUMENT, pins.document);
    return check_policy_readable(pinned, culprit, error) &&
           check_readable(&pinned->baseline, pins.baseline, culprit, error) &&
           check_readable(&pinned->document, pins.document, culprit, error);
}

void pinned_inputs_free(pinned_inputs *pinned)
{
    loaded_policy_free(&pinned->policy);
    input_free(&pinned->baseline);
    input_free(&pinned->document);
}

typedef struct {
    const trace_opening *opening;
    divergences *mismatches;
    const char **culprit;
    fault *error;
} comparison;

/* 0.1.0 kept only the values of its inputs, so there are no bytes to compare. */
static bool compare_by_value(const input *pin, const input *recorded, bool *same, fault *error)
{
    arena pool = {0};
    value pinned_tree;
    value recorded_tree;
    bool ok = read_tree(pin, &pool, &pinned_tree, error) &&
              read_tree(recorded, &pool, &recorded_tree, error) &&
              (value_equals(&pinned_tree, &recorded_tree, same) || fault_out_of_memory(error));
    arena_free(&pool);
    return ok;
}

static bool has_same_bytes(const input *pin, const input *recorded)
{
    return !recorded->unreadable && span_equals(input_bytes(pin), input_bytes(recorded));
}

/* The same bytes can mean different things as JSON and as TOML. A release has whatever name the
 * configuration gave it, and a name such as reply.txt tells no format, so there the bytes alone
 * count. */
static bool compare(const comparison *job, const input *pin, const input *recorded, bool *same)
{
    if (job->opening->is_legacy)
        return compare_by_value(pin, recorded, same, job->error);
    bool is_release = job->opening->is_run && pin->role == ROLE_DOCUMENT;
    bool is_untold =
        pin->role != ROLE_POLICY && !input_format_find(input_formats, pin->path, input_bytes(pin));
    *same = has_same_bytes(pin, recorded) &&
            (is_release || is_untold || input_format_of(pin) == input_format_of(recorded));
    return true;
}

static bool hold_against(const comparison *job, const input *pin, const char *path,
                         const recorded_input *recorded, replayed_input *summary)
{
    const input *source = &recorded->source;
    *summary = (replayed_input){.name = text_show(span_of(source->path ? source->path : "")),
                                .sha256 = recorded->sha256};
    if (!path)
        return true;
    if (source->path && !compare(job, pin, source, &summary->is_pinned)) {
        *job->culprit = path;
        return false;
    }
    if (summary->is_pinned)
        summary->name = text_show(span_of(file_base_name(path)));
    else if (source->path)
        diverge(job->mismatches, DIVERGED_PIN, 0, "the %s in the trace is not %s",
                input_role_name(pin->role), text_quote(span_of(path)).text);
    else
        diverge(job->mismatches, DIVERGED_PIN, 0, "the trace was made without a baseline");
    return true;
}

static bool holds_same_files(const comparison *job, const loaded_policy *pin)
{
    const recorded_attachment *recorded = job->opening->attachments;
    for (const attachment *file = pin->files.first; file; file = file->next) {
        if (!recorded || !has_same_bytes(&file->source, &recorded->file.source))
            return diverge(job->mismatches, DIVERGED_PIN, 0, "the %s in the trace is not %s",
                           file->source.role == ROLE_PARENT ? "parent policy" : "schema",
                           text_quote(span_of(file->source.path)).text);
        recorded = recorded->next;
    }
    return !recorded ||
           diverge(job->mismatches, DIVERGED_PIN, 0, "the trace holds more files than %s names",
                   text_quote(span_of(pin->source.path)).text);
}

/* Otherwise an earlier date could bring an expired waiver back under a pinned policy. */
static bool hold_against_date(const comparison *job, const pinned_inputs *pinned,
                              replayed_judgement *judged)
{
    bool is_given = pinned->pins.as_of.is_valid;
    bool is_policy_s = judged->policy.is_pinned && pinned->policy.is_valid;
    moment wanted = is_given || !is_policy_s ? pinned->pins.as_of : pinned->policy.rules.as_of;
    moment used = job->opening->options.as_of;
    judged->is_date_pinned =
        wanted.is_valid && used.is_valid && wanted.microseconds == used.microseconds;
    return !wanted.is_valid || judged->is_date_pinned ||
           diverge(job->mismatches, DIVERGED_PIN, 0, "the trace is as of %s, not %s%s",
                   used.is_valid ? moment_show(used).text : "no date", moment_show(wanted).text,
                   is_given ? "" : " as the policy says; if that is meant, pin it with --as-of");
}

bool pinned_inputs_compare(const pinned_inputs *pinned, const trace_opening *opening,
                           replayed_judgement *judged, divergences *mismatches,
                           const char **culprit, fault *error)
{
    comparison job = {opening, mismatches, culprit, error};
    replay_pins pins = pinned->pins;
    if (!hold_against(&job, &pinned->policy.source, pins.policy, &opening->policy,
                      &judged->policy) ||
        !hold_against(&job, &pinned->baseline, pins.baseline, &opening->baseline,
                      &judged->baseline) ||
        !hold_against(&job, &pinned->document, pins.document, &opening->document,
                      &judged->document))
        return false;
    judged->policy.is_pinned = judged->policy.is_pinned && holds_same_files(&job, &pinned->policy);
    if (!hold_against_date(&job, pinned, judged))
        judged->policy.is_pinned = false;
    return true;
}
