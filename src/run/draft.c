#include "run/draft.h"

#include "base/system/file.h"
#include "gate/brief/brief.h"
#include "gate/report/feedback.h"
#include "gate/report/in_memory.h"
#include "gate/validate/references.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#ifndef O_PATH
#define O_PATH O_RDONLY
#endif

bool draft_start(draft *self, const gated_output *spec, const registry *known, fault *error)
{
    *self = (draft){.spec = spec};
    if (loaded_policy_start(&self->policy, policy_input(spec->policy.resolved), known))
        return grounds_read(&self->against, spec, error) &&
               grounds_check(&self->against, &self->policy, error);
    *error = self->policy.error;
    position at = error->at;
    error->at = (position){0};
    return at.line ? fault_add_context(error, "%s:%u:%u", spec->policy.written, at.line, at.column)
                   : fault_add_context(error, "%s", spec->policy.written);
}

void draft_add_demands(buffer *out, const draft *self)
{
    fault error;
    out->failed |= !brief_add(out, &self->policy.rules, BRIEF_TEXT,
                              loaded_policy_settle_date(&self->policy, (moment){0}), &error);
}

void draft_add_brief(buffer *out, const draft *self)
{
    buffer_printf(out, "%sThe file %s will be checked against a policy.\n\n",
                  out->length ? "\n" : "", text_show(span_of(self->spec->file.written)).text);
    draft_add_demands(out, self);
}

void draft_add_unused(buffer *out, const draft *self)
{
    submission work = {0};
    input unread = {.role = ROLE_DOCUMENT, .path = self->spec->file.written};
    grounds_apply(&self->against, &work);
    references_add_unused(out, &self->policy, work, input_format_of(&unread)->family);
}

/* Opens the folder that holds `path`, and follows no link. The path was resolved before the run, so
 * any link on it is the agent's. */
static int open_folder_of(const char *path)
{
    int folder = open("/", O_PATH | O_DIRECTORY | O_CLOEXEC);
    const char *step = path + 1;
    for (const char *end = strchr(step, '/'); folder >= 0 && end; end = strchr(step, '/')) {
        path_text name;
        snprintf(name.text, sizeof name.text, "%.*s", (int)(end - step), step);
        SCOPED_DESCRIPTOR above = folder;
        folder = openat(above, name.text, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        step = end + 1;
    }
    return folder;
}

void draft_remember_earlier(draft *self)
{
    const char *path = self->spec->file.resolved;
    SCOPED_DESCRIPTOR folder = open_folder_of(path);
    if (folder < 0 ||
        fstatat(folder, file_base_name(path), &self->earlier, AT_SYMLINK_NOFOLLOW) != 0)
        self->earlier = (struct stat){0};
}

/* Whoever writes a file can set its time of modification, but not its time of change. */
static bool is_untouched(const struct stat *now, const struct stat *earlier)
{
    return now->st_dev == earlier->st_dev && now->st_ino == earlier->st_ino &&
           now->st_ctim.tv_sec == earlier->st_ctim.tv_sec &&
           now->st_ctim.tv_nsec == earlier->st_ctim.tv_nsec;
}

static bool explain_absence(fault *cause)
{
    if (errno == ENOENT)
        return fault_set(cause, "the output is missing; write this file");
    if (errno == ENOTDIR || errno == ELOOP)
        return fault_set(cause, "the output's path leads through a link or a file, not a folder");
    return fault_from_failed_read(cause, "cannot read the output");
}

static bool check_status(const draft *self, const struct stat *status, fault *cause)
{
    if (S_ISLNK(status->st_mode))
        return fault_set(cause, "the output is a link; put the file itself there");
    if (!S_ISREG(status->st_mode))
        return fault_set(cause, "the output is a %s; put a regular file there",
                         S_ISDIR(status->st_mode) ? "folder" : "pipe, socket or device");
    return !is_untouched(status, &self->earlier) ||
           fault_set(cause,
                     "the output is missing: this file is from before the run; write it anew");
}

/* The file is looked at before it is opened, since opening a device or a pipe can act or wait. It
 * is looked at again afterwards, since another run of the agent may have replaced it. */
static bool read_contents(const draft *self, buffer *contents, fault *cause)
{
    const char *name = file_base_name(self->spec->file.resolved);
    SCOPED_DESCRIPTOR folder = open_folder_of(self->spec->file.resolved);
    struct stat status;
    if (folder < 0 || fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return explain_absence(cause);
    if (!check_status(self, &status, cause))
        return false;
    SCOPED_DESCRIPTOR file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 || fstat(file, &status) != 0)
        return explain_absence(cause);
    if (!check_status(self, &status, cause))
        return false;
    file_result result = file_read_rest(file, LIMIT_DOCUMENT_BYTES, contents);
    if (result == FILE_TOO_LARGE)
        return fault_set(cause, "the output is larger than the size limit of %d MiB",
                         LIMIT_DOCUMENT_BYTES >> 20);
    return result == FILE_READ || explain_absence(cause);
}

input draft_read(const draft *self)
{
    span name = span_of(self->spec->file.written);
    buffer contents = {0};
    fault cause;
    if (read_contents(self, &contents, &cause))
        return input_from_buffer(ROLE_DOCUMENT, name, &contents);
    buffer_free(&contents);
    return input_unreadable(ROLE_DOCUMENT, name, span_of(cause.message));
}

static void forget_judgement(draft *self)
{
    input_free(&self->document);
    validation_free(&self->done);
    self->done = (validation){0};
    buffer_free(&self->feedback);
}

/* A sink that passes all on to a report, and notes whether memory ran out during the judgement. */
typedef struct {
    finding_sink sink;
    finding_sink *report;
    bool lacks_memory;
} memory_watch;

static void watch_finding(finding_sink *sink, const finding *item)
{
    memory_watch *self = (memory_watch *)sink;
    self->lacks_memory |=
        item->result == OUTCOME_ERROR && span_ends_with(item->message, SPAN(OUT_OF_MEMORY));
    self->report->take(self->report, item);
}

static void pass_on_judged(finding_sink *sink, const judged_document *judged)
{
    finding_sink *shown_as = ((memory_watch *)sink)->report;
    if (shown_as->see_judged)
        shown_as->see_judged(shown_as, judged);
}

buffer draft_report(const draft *self, const report_format *format, trace_writer *trace,
                    validation *done)
{
    memory_report text;
    memory_report_begin(&text, format, &self->policy.rules, &self->document);
    text.shown.style.most_bytes = self->feedback_bytes;
    submission work = {.document = &self->document, .as_of = self->done.as_of, .is_gated = true};
    grounds_apply(&self->against, &work);
    finding_sink *sink = &text.shown.sink;
    memory_watch watch = {{watch_finding, sink->wants_passes, pass_on_judged,
                           .wants_offenders = sink->wants_offenders},
                          .report = sink};
    if (trace)
        validate_output(&self->policy, work, &watch.sink, trace, done);
    else
        validate_document(&self->policy, work, &watch.sink, (trace_destination){0}, done);
    buffer whole =
        memory_report_end(&text, &(run_summary){.result = done->result, .counts = done->counts});
    whole.failed |= watch.lacks_memory;
    return whole;
}

void draft_judge_input(draft *self, input document, trace_writer *trace)
{
    forget_judgement(self);
    self->document = document;
    self->feedback = draft_report(self, &feedback_report_format, trace, &self->done);
}

void draft_judge(draft *self, trace_writer *trace)
{
    forget_judgement(self);
    draft_judge_input(self, draft_read(self), trace);
}

void draft_free(draft *self)
{
    forget_judgement(self);
    grounds_free(&self->against);
    loaded_policy_free(&self->policy);
}
