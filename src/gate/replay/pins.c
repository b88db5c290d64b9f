#include "gate/replay/pins.h"

#include "base/system/file.h"
#include "gate/readers/flags.h"
#include "gate/readers/read.h"
#include "gate/validate/today.h"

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

static bool read_references(pinned_inputs *pinned, const char **culprit, fault *error)
{
    span name;
    const char *path;
    for (const char *const *typed = pinned->pins.references; typed && *typed; typed++) {
        *culprit = NULL;
        if (!reference_split(*typed, &name, &path, error))
            return false;
        input file = shelf_take(pinned->pins.shelf, ROLE_REFERENCE, path);
        if (!check_readable(&file, path, culprit, error)) {
            input_free(&file);
            return false;
        }
        if (!references_add(&pinned->references, name, file, error))
            return false;
    }
    return true;
}

bool pinned_inputs_read(pinned_inputs *pinned, replay_pins pins, const registry *known,
                        const char **culprit, fault *error)
{
    *pinned = (pinned_inputs){.pins = pins};
    reading_flags flags = {.format = pins.input_format, .baseline_project = pins.baseline_project};
    if (!reading_flags_check(flags, error) ||
        (pins.as_of && !moment_read_as_of(pins.as_of_name, pins.as_of, &pinned->as_of, error))) {
        *culprit = NULL;
        return false;
    }
    if (pins.policy)
        loaded_policy_start_from(&pinned->policy, shelf_take(pins.shelf, ROLE_POLICY, pins.policy),
                                 pins.shelf, known);
    if (pins.baseline) {
        pinned->baseline = shelf_take(pins.shelf, ROLE_BASELINE, pins.baseline);
        input_apply_flags_to_baseline(&pinned->baseline, flags);
    }
    if (pins.document) {
        pinned->document = shelf_take(pins.shelf, ROLE_DOCUMENT, pins.document);
        input_apply_flags(&pinned->document, flags);
    }
    return check_policy_readable(pinned, culprit, error) &&
           check_readable(&pinned->baseline, pins.baseline, culprit, error) &&
           check_readable(&pinned->document, pins.document, culprit, error) &&
           read_references(pinned, culprit, error);
}

void pinned_inputs_free(pinned_inputs *pinned)
{
    loaded_policy_free(&pinned->policy);
    input_free(&pinned->baseline);
    input_free(&pinned->document);
    references_free(&pinned->references);
}

/* What the comparisons of one judgement's inputs with their pins share. */
typedef struct {
    const trace_opening *opening;
    replayed_judgement *judged;
    divergences *mismatches;
    const char **culprit;
    fault *error;
} pin_check;

/* Compares two inputs as trees. A trace of 0.1.0 kept only their values, so there are no bytes to
 * compare. */
static bool compare_by_value(const input *pin, const input *recorded, bool *same, fault *error)
{
    arena pool = {0};
    value pinned_tree;
    value recorded_tree;
    bool ok = read_tree(pin, NULL, &pool, &pinned_tree, error) &&
              read_tree(recorded, NULL, &pool, &recorded_tree, error) &&
              (value_equals(&pinned_tree, &recorded_tree, same) || fault_out_of_memory(error));
    arena_free(&pool);
    return ok;
}

static bool has_same_bytes(const input *pin, const input *recorded)
{
    return !recorded->unreadable && span_equals(input_bytes(pin), input_bytes(recorded));
}

/* Whether the trace read its input in the format that the pinned file's name says, since the same
 * bytes can mean different things as JSON and as TOML. Two kinds of name say nothing: one such as
 * reply.txt, and that of a file which a run released, because the configuration chose it. */
static bool is_read_alike(const pin_check *job, const input *pin, const input *recorded)
{
    bool is_release = job->opening->is_run && pin->role == ROLE_DOCUMENT;
    bool is_of_policy = !role_is_data(pin->role);
    bool is_untold = !pin->format && !input_format_find(input_formats, pin->path, input_bytes(pin));
    return is_release || is_of_policy || is_untold ||
           input_format_of(pin) == input_format_of(recorded);
}

static bool compare_one(const pin_check *job, const input *pin, const input *recorded, bool *same)
{
    if (job->opening->is_legacy)
        return compare_by_value(pin, recorded, same, job->error);
    *same = has_same_bytes(pin, recorded) && is_read_alike(job, pin, recorded);
    return true;
}

static bool compare_edition(const pin_check *job, edition tried, const input *recorded, bool *same)
{
    input text = input_from_bytes(ROLE_POLICY, SPAN(""), edition_text(tried));
    bool ok =
        text.unreadable ? fault_out_of_memory(job->error) : compare_one(job, &text, recorded, same);
    input_free(&text);
    return ok;
}

/* Compares a pin with a recorded input. A bundled policy that is named without an edition stands
 * for each of its editions. */
static bool compare(const pin_check *job, const input *pin, const input *recorded, bool *same)
{
    edition tried;
    bool is_policy = pin->role == ROLE_POLICY || pin->role == ROLE_PARENT;
    if (!is_policy || !path_is_bundled(pin->path) || !edition_named(pin->path, &tried, job->error))
        return compare_one(job, pin, recorded, same);
    size_t named = tried.number;
    size_t oldest = strchr(pin->path, '@') ? named : 1;
    for (*same = false; !*same && tried.number >= oldest; tried.number--) {
        if (!compare_edition(job, tried, recorded, same))
            return false;
        if (*same) {
            job->judged->bundled = tried;
            job->judged->is_older_than_pin = tried.number < named;
        }
    }
    return true;
}

static void report_mismatch(const pin_check *job, const input *pin, const char *path,
                            const input *recorded)
{
    const char *role = input_role_name(pin->role);
    if (!recorded->path)
        diverge(job->mismatches, DIVERGED_PIN, 0, "the trace was made without a baseline");
    else if (pin->role != ROLE_DOCUMENT || !has_same_bytes(pin, recorded))
        diverge(job->mismatches, DIVERGED_PIN, 0, "the %s in the trace is not %s", role,
                text_quote(span_of(path)).text);
    else if (!pin->format)
        diverge(job->mismatches, DIVERGED_PIN, 0,
                "the document in the trace has the bytes of %s, but was read as %s, not %s; if "
                "that is meant, give --input-format %s",
                text_quote(span_of(path)).text, input_format_of(recorded)->name,
                input_format_of(pin)->name, input_format_of(recorded)->name);
}

/* Fills in `summary` for a recorded input, and holds that against `pin` unless `path` is NULL. */
static bool hold_against(const pin_check *job, const input *pin, const char *path,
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
    else
        report_mismatch(job, pin, path, source);
    return true;
}

static bool hold_against_references(const pin_check *job, const reference_set *pins)
{
    const reference_set *recorded = &job->opening->references;
    size_t held = 0;
    for (size_t i = 0; i < recorded->count; i++) {
        const input *pin = references_find(pins, recorded->each[i].name);
        recorded_input one = {recorded->each[i].source, job->opening->reference_digests[i]};
        if (!hold_against(job, pin, pin ? pin->path : NULL, &one, &job->judged->references[i]))
            return false;
        held += job->judged->references[i].is_pinned;
    }
    for (size_t i = 0; i < pins->count; i++)
        if (!references_find(recorded, pins->each[i].name))
            diverge(job->mismatches, DIVERGED_PIN, 0,
                    "the trace was made without the reference '%s'", pins->each[i].name);
    job->judged->are_references_pinned = held == pins->count;
    return true;
}

/* A policy stays pinned only if the parents and schemas that it names match too, in their order. */
static bool hold_against_files(const pin_check *job, const loaded_policy *pin)
{
    bool *is_pinned = &job->judged->policy.is_pinned;
    const recorded_attachment *recorded = job->opening->attachments;
    for (const attachment *file = pin->files.first; *is_pinned && file; file = file->next) {
        *is_pinned = false;
        if (recorded && !compare(job, &file->source, &recorded->file.source, is_pinned))
            return false;
        if (*is_pinned)
            recorded = recorded->next;
        else
            diverge(job->mismatches, DIVERGED_PIN, 0, "the %s in the trace is not %s",
                    file->source.role == ROLE_PARENT ? "parent policy" : "schema",
                    text_quote(span_of(file->source.path)).text);
    }
    if (*is_pinned && recorded)
        *is_pinned =
            diverge(job->mismatches, DIVERGED_PIN, 0, "the trace holds more files than %s names",
                    text_quote(span_of(pin->source.path)).text);
    return true;
}

static void hold_against_format(const pin_check *job, const char *wanted)
{
    const char *used = job->opening->options.document_format->name;
    job->judged->is_format_pinned = wanted && strcmp(wanted, used) == 0;
    if (wanted && !job->judged->is_format_pinned)
        diverge(job->mismatches, DIVERGED_PIN, 0,
                "the document in the trace was read as %s, not %s", used, wanted);
}

static void hold_against_baseline_project(const pin_check *job, const char *wanted)
{
    const char *used = job->opening->options.baseline_project;
    job->judged->is_baseline_project_pinned = wanted && strcmp(wanted, used) == 0;
    shown picked = text_quote(span_of(used));
    if (wanted && !job->judged->is_baseline_project_pinned)
        diverge(job->mismatches, DIVERGED_PIN, 0, "the trace picks %s as the baseline, not %s",
                *used ? picked.text : "no project", text_quote(span_of(wanted)).text);
}

/* The edition that the trace's policy is or extends. The bytes tell that, whatever name the trace
 * gives them. */
static edition find_edition(const trace_opening *opening)
{
    edition found = edition_with_text(input_bytes(&opening->policy.source));
    for (const recorded_attachment *each = opening->attachments; each && !found.of;
         each = each->next)
        if (each->file.source.role == ROLE_PARENT)
            found = edition_with_text(input_bytes(&each->file.source));
    return found;
}

/* Demands the date that the caller or the pinned policy fixes. Without that, an earlier date could
 * bring an expired waiver back under a pinned policy. */
static bool hold_against_date(const pin_check *job, const pinned_inputs *pinned)
{
    replayed_judgement *judged = job->judged;
    bool is_given = pinned->as_of.is_valid;
    bool has_policy = judged->policy.is_pinned && pinned->policy.is_valid;
    moment wanted = is_given || !has_policy ? pinned->as_of : pinned->policy.rules.as_of;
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
    pin_check job = {opening, judged, mismatches, culprit, error};
    replay_pins pins = pinned->pins;
    judged->bundled = find_edition(opening);
    if (!hold_against(&job, &pinned->policy.source, pins.policy, &opening->policy,
                      &judged->policy) ||
        !hold_against(&job, &pinned->baseline, pins.baseline, &opening->baseline,
                      &judged->baseline) ||
        !hold_against(&job, &pinned->document, pins.document, &opening->document,
                      &judged->document) ||
        !hold_against_references(&job, &pinned->references) ||
        !hold_against_files(&job, &pinned->policy))
        return false;
    hold_against_format(&job, pins.input_format);
    hold_against_baseline_project(&job, pins.baseline_project);
    if (!hold_against_date(&job, pinned))
        judged->policy.is_pinned = false;
    judged->is_older_than_pin &= judged->policy.is_pinned;
    return true;
}
