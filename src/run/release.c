#include "run/release.h"

#include "base/system/file.h"

#include <errno.h>
#include <unistd.h>

static bool blame(const gated_output *spec, fault *error)
{
    return fault_add_context(error, "cannot release to %s", spec->release.resolved);
}

bool release_check(const gated_output *spec, fault *error)
{
    const char *path = spec->release.resolved;
    struct stat status;
    if (!path)
        return true;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fault_set(error, "that is a folder, link or device") || blame(spec, error);
    path_text folder = path_parent(path);
    while (access(folder.text, F_OK) != 0 && errno == ENOENT)
        folder = path_parent(folder.text);
    return access(path_join(folder.text, ".").text, W_OK | X_OK) == 0 ||
           fault_from_errno(error, folder.text) || blame(spec, error);
}

/* A release is for others to read, like any file that the user writes. */
static bool set_usual_mode(const staged_file *file, fault *error)
{
    mode_t mask = umask(0);
    umask(mask);
    return fchmod(file->descriptor, 0666 & ~mask) == 0 || errno == EPERM ||
           fault_from_errno(error, "cannot set its mode");
}

static bool stage(const draft *passed, staged_file *file, trace_writer *trace, fault *error)
{
    const gated_output *spec = passed->spec;
    span bytes = input_bytes(&passed->document);
    if (!release_check(spec, error))
        return false;
    if (!file_make_folders(path_parent(spec->release.resolved).text, error) ||
        !staged_file_fill(file, spec->release.resolved, bytes, error) ||
        !set_usual_mode(file, error) || !staged_file_sync(file, error))
        return blame(spec, error);
    digest sha256 = digest_of(bytes);
    run_add_release(chain_body(&trace->links), span_of(spec->file.written),
                    span_of(spec->release.written), &sha256);
    chain_seal(&trace->links);
    return true;
}

static bool put_in_place(draft *passed, staged_file *file, fault *error)
{
    const char *path = passed->spec->release.resolved;
    passed->is_released = staged_file_commit(file, path, error);
    return (passed->is_released && staged_file_sync_name(path, error)) ||
           blame(passed->spec, error);
}

bool release_with_trace(draft *drafts, size_t count, trace_writer *trace, run_outcome overall,
                        fault *error)
{
    staged_file files[LIMIT_OUTPUTS];
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        files[i] = (staged_file){.descriptor = -1};
        ok =
            ok && (!drafts[i].spec->release.resolved || stage(&drafts[i], &files[i], trace, error));
    }
    ok = ok && trace_finish(trace, overall.result, overall.counts, error);
    for (size_t i = 0; i < count; i++) {
        ok =
            ok && (!drafts[i].spec->release.resolved || put_in_place(&drafts[i], &files[i], error));
        staged_file_close(&files[i]);
    }
    return ok;
}
