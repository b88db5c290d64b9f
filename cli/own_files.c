#include "own_files.h"

#include "base/pieces.h"
#include "base/system/file.h"
#include "gate/report/formats.h"

#include <sys/stat.h>

static bool is_input(const batch *job, const char *path)
{
    const reference_set *references = job->work.references;
    bool found = file_is_same(path, job->loaded->source.path) ||
                 (job->work.baseline && file_is_same(path, job->work.baseline->path));
    for (const attachment *file = job->loaded->files.first; file; file = file->next)
        found = found || file_is_same(path, file->source.path);
    for (size_t i = 0; i < references->count; i++)
        found = found || file_is_same(path, references->each[i].source.path);
    return found;
}

static bool is_lower_hex(char digit)
{
    return ascii_is_digit(digit) || (digit >= 'a' && digit <= 'f');
}

/* The folder of traces may hold documents too, so a trace is known by its name, HASH.jsonl. */
static bool is_stored_trace(const char *folder, const char *path)
{
    span name = span_of(file_base_name(path));
    if (!folder || span_take_while(&name, is_lower_hex).length != DIGEST_LENGTH ||
        !span_is(name, ".jsonl"))
        return false;
    buffer stored = {0};
    buffer_printf(&stored, "%s/%s", folder, file_base_name(path));
    bool is_same = file_is_same(buffer_string(&stored), path);
    buffer_free(&stored);
    return is_same;
}

/* True if `path` is what --output names, and looks like a report. A document that is named there by
 * mistake must stay a document, so that the command refuses to replace it. */
static bool is_earlier_report(const char *named, const char *path)
{
    enum { ENOUGH = 8192 };
    if (!named || strcmp(named, "-") == 0 || !file_is_same(named, path))
        return false;
    SCOPED_DESCRIPTOR file = file_open(path);
    buffer start = {0};
    ptrdiff_t count = file < 0 ? -1 : file_read_some(file, &start, ENOUGH);
    bool is_report = count == 0 || (count > 0 && format_could_start(buffer_span(&start)));
    buffer_free(&start);
    return is_report;
}

/* True if the descriptor writes to `path`. With `> FILE`, the shell has made that file before the
 * command starts. */
static bool is_redirected_to(int descriptor, const char *path)
{
    struct stat written;
    struct stat named;
    return fstat(descriptor, &written) == 0 && S_ISREG(written.st_mode) && written.st_ino &&
           stat(path, &named) == 0 && written.st_dev == named.st_dev &&
           written.st_ino == named.st_ino;
}

bool own_files_include(const void *files, const char *path)
{
    const own_files *own = files;
    return is_input(own->job, path) || is_stored_trace(own->job->where.folder, path) ||
           is_earlier_report(own->report, path) || is_redirected_to(own->standard_output, path);
}
