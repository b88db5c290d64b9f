#include "gate/trace/writer.h"

#include "base/system/file.h"
#include "base/text.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

bool trace_destination_spares(trace_destination where, const char *input_path, fault *error)
{
    if (!where.file || !(file_is_same(where.file, input_path) ||
                         file_is_same(signature_of(where.file).text, input_path)))
        return true;
    return fault_set(error, "the trace would replace the input %s; give it a name of its own",
                     text_quote(span_of(input_path)).text);
}

static void take_finding(finding_sink *sink, const finding *item)
{
    trace_writer *trace = (trace_writer *)sink;
    backlog_add_finding(&trace->waiting, item, trace->findings);
    trace->findings += item->result != OUTCOME_ERROR;
}

/* Refuses a path that holds anything but a regular file. Renaming onto a link or a device, such as
 * /dev/stdout, would replace it and not write to it. */
static bool check_replaceable(const char *path, fault *error)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || !*path)
        return fault_set(error, "it needs the name of a file");
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fault_set(error, "that is a folder, link or device; name a regular file");
    return true;
}

static bool open_in_folder(staged_file *file, const char *folder, fault *error)
{
    return (*folder || fault_set(error, "it needs the name of a folder")) &&
           file_make_folders(folder, error) && staged_file_open(file, span_of(folder), error);
}

static bool open_files(trace_writer *trace, fault *error)
{
    trace_destination where = trace->where;
    trace->may_replace = where.file && check_replaceable(where.file, error);
    staged_file *named = where.folder ? &trace->copy : &trace->file;
    if (where.file && !(trace->may_replace && staged_file_fill(named, where.file, SPAN(""), error)))
        return false;
    return !where.folder || open_in_folder(&trace->file, where.folder, error);
}

static bool blame_destination(const trace_writer *trace, fault *error)
{
    const char *path = trace->where.file ? trace->where.file : trace->where.folder;
    return fault_add_context(error, "cannot write the trace to %s", text_quote(span_of(path)).text);
}

bool trace_open(trace_writer *trace, trace_destination where, const trace_header *header,
                fault *error)
{
    *trace = (trace_writer){
        .sink = {take_finding, .wants_passes = true},
        .where = where,
        .file.descriptor = -1,
        .copy.descriptor = -1,
        .waiting.links = &trace->links,
    };
    if (!open_files(trace, error))
        return blame_destination(trace, error);
    chain_start(&trace->links, where.bytes ? OUTPUT_IN_MEMORY : trace->file.descriptor);
    trace_header ours = *header;
    ours.revision = TRACE_REVISION;
    ours.version = SPAN(VETBOX_VERSION);
    record_add_header(chain_body(&trace->links), &ours);
    chain_seal(&trace->links);
    return true;
}

void trace_add_inputs(trace_writer *trace, input_set inputs, bool may_use_thread)
{
    trace->waiting.may_use_thread = may_use_thread;
    backlog_add_inputs(&trace->waiting, inputs);
}

void trace_begin_output(trace_writer *trace, span file, const judging_options *options)
{
    record_add_output(chain_body(&trace->links), file, options);
    chain_seal(&trace->links);
    trace->findings = 0;
}

void trace_end_output(trace_writer *trace, verdict result, finding_counts counts)
{
    backlog_settle(&trace->waiting);
    record_add_closing(chain_body(&trace->links), CLOSING_RESULT, result, counts);
    chain_seal(&trace->links);
}

static bool commit(const trace_writer *trace, staged_file *file, const char *path, fault *error)
{
    bool is_durable = trace->where.is_durable;
    return (!is_durable || staged_file_sync(file, error)) &&
           staged_file_commit(file, path, error) &&
           (!is_durable || staged_file_sync_name(path, error));
}

static bool commit_signed(const trace_writer *trace, staged_file *file, const char *path,
                          span signature, fault *error)
{
    staged_file beside = {.descriptor = -1};
    bool ok = (!signature.length || staged_file_fill(&beside, path, signature, error)) &&
              commit(trace, file, path, error) &&
              (!signature.length || commit(trace, &beside, signature_of(path).text, error));
    staged_file_close(&beside);
    return ok;
}

static bool complete_files(trace_writer *trace, buffer *signature, fault *error)
{
    int original = trace->file.descriptor;
    if (!output_flush(&trace->links.out) ||
        (trace->copy.descriptor >= 0 &&
         !(lseek(original, 0, SEEK_SET) == 0 && file_copy_rest(original, trace->copy.descriptor))))
        return fault_set(error, "%s", errno_text(errno));
    const char *folder = trace->where.folder;
    if (folder)
        buffer_printf(&trace->path, "%s%s%s.jsonl", folder, *file_base_name(folder) ? "/" : "",
                      trace->links.last.hex);
    else
        buffer_add_string(&trace->path, trace->where.file);
    if (trace->path.failed)
        return fault_out_of_memory(error);
    return !trace->where.signer || signature_make(trace->where.signer, original, signature, error);
}

/* Removes the signature of the earlier trace at `file`, which may be NULL. A trace in a folder
 * needs no such care: one with the same name has the same bytes, so its signature holds. */
static bool remove_stale_signature(const char *file, fault *error)
{
    return !file || unlink(signature_of(file).text) == 0 || errno == ENOENT ||
           errno == ENAMETOOLONG || fault_from_errno(error, "cannot remove its stale signature");
}

static bool put_in_place(trace_writer *trace, fault *error)
{
    buffer signature = {0};
    bool ok = complete_files(trace, &signature, error) &&
              remove_stale_signature(trace->where.file, error) &&
              (trace->copy.descriptor < 0 || commit_signed(trace, &trace->copy, trace->where.file,
                                                           buffer_span(&signature), error)) &&
              commit_signed(trace, &trace->file, buffer_string(&trace->path),
                            buffer_span(&signature), error);
    buffer_free(&signature);
    return ok;
}

static bool hand_over_bytes(trace_writer *trace, fault *error)
{
    buffer *whole = chain_body(&trace->links);
    if (whole->failed)
        return fault_out_of_memory(error);
    *trace->where.bytes = *whole;
    *whole = (buffer){0};
    return true;
}

bool trace_finish(trace_writer *trace, verdict result, finding_counts counts, fault *error)
{
    backlog_settle(&trace->waiting);
    record_add_closing(chain_body(&trace->links), CLOSING_VERDICT, result, counts);
    chain_seal(&trace->links);
    if (trace->where.bytes)
        return hand_over_bytes(trace, error);
    if (!put_in_place(trace, error))
        return blame_destination(trace, error);
    trace->may_replace = false;
    return true;
}

void trace_close(trace_writer *trace)
{
    backlog_free(&trace->waiting);
    if (trace->may_replace) {
        unlink(signature_of(trace->where.file).text);
        unlink(trace->where.file);
    }
    staged_file_close(&trace->file);
    staged_file_close(&trace->copy);
    chain_free(&trace->links);
    buffer_free(&trace->path);
}
