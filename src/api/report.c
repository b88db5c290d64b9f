/* Judging a document for a program. A report keeps the document's bytes, and judges them again for
 * each format or trace that is asked for later. */
#include "api/handles.h"

#include "api/submission.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "gate/report/formats.h"

_Static_assert((int)VETBOX_VERDICT_FAIL == VERDICT_FAIL &&
                   (int)VETBOX_VERDICT_PASS == VERDICT_PASS &&
                   (int)VETBOX_OUTCOME_NOT_OK == OUTCOME_NOT_OK &&
                   (int)VETBOX_OUTCOME_OK == OUTCOME_OK &&
                   (int)VETBOX_SEVERITY_WARN == SEVERITY_WARN &&
                   (int)VETBOX_SEVERITY_INFO == SEVERITY_INFO,
               "public and internal values are converted by a cast");

struct vetbox_report {
    finding_sink sink;
    const loaded_policy *loaded;
    kept_submission given;
    run_summary summary;
    buffer findings; /* of vetbox_finding */
    arena strings;
    const report_format *kept_format; /* that of `rendered`, or NULL */
    buffer rendered;
};

static void *keep_room(vetbox_report *handle, size_t count, size_t size)
{
    void *room = arena_zeroed(&handle->strings, count, size);
    handle->findings.failed |= !room;
    return room;
}

static const char *keep_text(vetbox_report *handle, span text)
{
    const char *copy = text.length ? arena_string(&handle->strings, text) : "";
    handle->findings.failed |= !copy;
    return copy;
}

static const char *keep_number(vetbox_report *handle, decimal number)
{
    return keep_text(handle, span_of(decimal_show(number).text));
}

static const vetbox_measure *keep_measure(vetbox_report *handle, const finding_measure *measure)
{
    vetbox_measure *kept = measure ? keep_room(handle, 1, sizeof *kept) : NULL;
    if (kept)
        *kept = (vetbox_measure){
            .is_share = measure->is_share,
            .value = keep_number(handle, measure->figure),
            .part = keep_number(handle, measure->part),
            .whole = keep_number(handle, measure->whole),
            .min = measure->has_min ? keep_number(handle, measure->min) : "",
            .max = measure->has_max ? keep_number(handle, measure->max) : "",
            .group = keep_text(handle, measure->group),
        };
    return kept;
}

/* Callers get pointers, so that a later version may add members to an offender. */
static const vetbox_offender *const *keep_offenders(vetbox_report *handle, offender_list all)
{
    static const vetbox_offender *const none[] = {NULL};
    if (!all.count)
        return none;
    vetbox_offender *kept = keep_room(handle, all.count, sizeof *kept);
    const vetbox_offender **list =
        (const vetbox_offender **)keep_room(handle, all.count + 1, sizeof *list);
    for (size_t i = 0; kept && list && i < all.count; i++) {
        const offender *each = &all.each[i];
        kept[i] = (vetbox_offender){
            .id = keep_text(handle, each->id),
            .name = keep_text(handle, each->name),
            .part = keep_text(handle, each->part),
            .value = keep_text(handle, each->value),
            .line = each->at.line,
            .column = each->at.column,
            .place = keep_text(handle, each->place),
        };
        list[i] = &kept[i];
    }
    return list;
}

static void keep_finding(finding_sink *sink, const finding *item)
{
    vetbox_report *handle = (vetbox_report *)sink;
    vetbox_finding kept = {
        .outcome = (vetbox_outcome)item->result,
        .severity = (vetbox_severity)item->severity,
        .rule_id = keep_text(handle, item->rule_id),
        .path = keep_text(handle, item->path),
        .message = keep_text(handle, item->message),
        .place = keep_text(handle, item->place),
        .line = item->at.line,
        .column = item->at.column,
        .status = item->status ? status_name(item->status) : "",
        .file = keep_text(handle, item->changed.file),
        .removed_line = item->changed.removed_line,
        .measure = keep_measure(handle, item->measure),
        .offenders = keep_offenders(handle, item->offenders),
    };
    buffer_add(&handle->findings, (span){(const char *)&kept, sizeof kept});
}

static const report_format *find_format(const char *name, fault *cause)
{
    size_t index;
    return choice_find("format", format_name_at, name, &index, cause) ? format_at(index) : NULL;
}

/* Judges the document, and keeps what VETBOX_OPTION_KEEP asks for. The date is settled here, so
 * that whatever is rendered later is of the same day. */
static bool evaluate(vetbox_report *handle, fault *cause)
{
    kept_submission *given = &handle->given;
    given->work.as_of = loaded_policy_settle_date(handle->loaded, given->work.as_of);
    bool keeps_findings = !given->keeps || strcmp(given->keeps, "findings") == 0;
    if (keeps_findings || strcmp(given->keeps, "nothing") == 0) {
        handle->summary =
            submission_judge(given, handle->loaded, keeps_findings ? &handle->sink : NULL);
        return !handle->findings.failed || fault_out_of_memory(cause);
    }
    handle->kept_format = find_format(given->keeps, cause);
    if (!handle->kept_format)
        return false;
    handle->rendered =
        submission_render(given, handle->loaded, handle->kept_format, &handle->summary);
    return !handle->rendered.failed || fault_out_of_memory(cause);
}

vetbox_report *vetbox_input_validate(const vetbox_policy *rules, const vetbox_input *document,
                                     const vetbox_input *baseline, const vetbox_option *options,
                                     vetbox_error *error)
{
    return vetbox_input_validate_with(rules, document, baseline, NULL, options, error);
}

vetbox_report *vetbox_input_validate_with(const vetbox_policy *rules, const vetbox_input *document,
                                          const vetbox_input *baseline,
                                          const vetbox_reference *references,
                                          const vetbox_option *options, vetbox_error *error)
{
    vetbox_report *handle = rules ? memory_alloc(sizeof *handle) : NULL;
    if (!handle)
        return api_refuse(error, rules ? OUT_OF_MEMORY : "there is no policy");
    *handle = (vetbox_report){.sink = {keep_finding, .wants_passes = true, .wants_offenders = true},
                              .loaded = &rules->loaded};
    fault cause;
    if (submission_start(&handle->given, document, baseline, options, &cause) &&
        submission_add_references(&handle->given, references, &cause) && evaluate(handle, &cause))
        return handle;
    vetbox_report_free(handle);
    return api_fail(error, NULL, &cause);
}

vetbox_report *vetbox_file_validate(const vetbox_policy *rules, const char *path,
                                    const vetbox_option *options, vetbox_error *error)
{
    return vetbox_input_validate(rules, &(vetbox_input){.name = path}, NULL, options, error);
}

vetbox_report *vetbox_text_validate(const vetbox_policy *rules, const char *name, const char *text,
                                    size_t length, const vetbox_option *options,
                                    vetbox_error *error)
{
    vetbox_input document = {name, text ? text : "", text ? length : 0};
    return vetbox_input_validate(rules, &document, NULL, options, error);
}

vetbox_verdict vetbox_report_get_verdict(const vetbox_report *handle)
{
    return handle ? (vetbox_verdict)handle->summary.result : VETBOX_VERDICT_ERROR;
}

const vetbox_finding *vetbox_report_get_finding(const vetbox_report *handle, size_t index)
{
    if (!handle || index >= handle->findings.length / sizeof(vetbox_finding))
        return NULL;
    return (const vetbox_finding *)handle->findings.bytes + index;
}

vetbox_counts vetbox_report_get_counts(const vetbox_report *handle)
{
    return handle ? api_counts(handle->summary.counts) : (vetbox_counts){.errors = 1};
}

static bool is_same_result(const run_summary *first, const run_summary *again)
{
    return first->result == again->result &&
           memcmp(&first->counts, &again->counts, sizeof first->counts) == 0;
}

bool vetbox_report_render(const vetbox_report *handle, const char *name, vetbox_bytes *rendered,
                          vetbox_error *error)
{
    *rendered = (vetbox_bytes){0};
    if (!handle || !name)
        return api_refuse(error, "rendering needs a report and a format");
    fault cause;
    const report_format *format = find_format(name, &cause);
    if (!format)
        return api_fail(error, NULL, &cause);
    run_summary again = handle->summary;
    buffer text = {0};
    if (format == handle->kept_format)
        buffer_add(&text, buffer_span(&handle->rendered));
    else
        text = submission_render(&handle->given, handle->loaded, format, &again);
    if (text.failed || is_same_result(&handle->summary, &again))
        return api_give_bytes(&text, rendered, error);
    buffer_free(&text);
    submission_refuse_other_result(&cause);
    return api_fail(error, NULL, &cause);
}

static bool make_trace(const vetbox_report *handle, trace_destination where, vetbox_hash *hash,
                       vetbox_error *error)
{
    if (!handle || !(where.file || where.folder || where.bytes))
        return api_refuse(error, "a trace needs a report and a path");
    digest last;
    fault cause;
    if (!submission_write_trace(&handle->given, handle->loaded, handle->summary.result, where,
                                &last, &cause))
        return api_fail(error, NULL, &cause);
    if (hash)
        memcpy(hash->hex, last.hex, sizeof hash->hex);
    return true;
}

bool vetbox_report_write_trace(const vetbox_report *handle, const char *path, vetbox_hash *hash,
                               vetbox_error *error)
{
    return make_trace(handle, (trace_destination){.file = path}, hash, error);
}

bool vetbox_report_store_trace(const vetbox_report *handle, const char *folder, vetbox_hash *hash,
                               vetbox_error *error)
{
    return make_trace(handle, (trace_destination){.folder = folder}, hash, error);
}

bool vetbox_report_render_trace(const vetbox_report *handle, vetbox_bytes *trace, vetbox_hash *hash,
                                vetbox_error *error)
{
    *trace = (vetbox_bytes){0};
    buffer whole = {0};
    if (make_trace(handle, (trace_destination){.bytes = &whole}, hash, error))
        return api_give_bytes(&whole, trace, error);
    buffer_free(&whole);
    return false;
}

void vetbox_report_free(vetbox_report *handle)
{
    if (!handle)
        return;
    submission_free(&handle->given);
    buffer_free(&handle->findings);
    buffer_free(&handle->rendered);
    arena_free(&handle->strings);
    memory_free(handle);
}
