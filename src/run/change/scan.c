#include "run/change/scan.h"

#include "base/system/file.h"
#include "base/text.h"
#include "box/zones/walk.h"

#include <sys/stat.h>

typedef struct {
    const workspace *space;
    copy_scan *found;
    hash_map ignored; /* the user's */
    bool *is_there;   /* for each file of the base */
    fault *error;
    bool ok;
} scanner;

static void note(scanner *job, name_list *list, const char *name)
{
    arena *pool = &job->found->pool;
    if (job->ok && !names_add(list, pool, arena_string(pool, span_of(name))))
        job->ok = fault_out_of_memory(job->error);
}

static bool is_topmost(const workspace *space, const char *name)
{
    path_text above = path_parent(path_join("/", name).text);
    return strcmp(above.text + 1, space->territory) == 0 ||
           tracked_has_folder(&space->base, above.text + 1, FILE_IN_TERRITORY);
}

/* True for a tool's cache, which is no part of a change. pytest, mypy, ruff and cargo tag theirs,
 * and keep them out of git by an ignore file of their own, which gathering does not obey. */
static bool is_cache(const char *path)
{
    struct stat status;
    return strcmp(file_base_name(path), BYTECODE_FOLDER) == 0 ||
           lstat(path_join(path, "CACHEDIR.TAG").text, &status) == 0;
}

/* Notes a path that the base lacks, and returns whether to go into it. A pipe or a socket is passed
 * over, since git cannot keep one. */
static bool visit_unknown(scanner *job, const char *path, const char *name, found_kind kind)
{
    struct stat status;
    if (is_topmost(job->space, name))
        note(job, &job->found->strays, name);
    if (strcmp(file_base_name(name), ".git") == 0 || hash_map_get(&job->ignored, span_of(name)))
        return false;
    if (kind == FOUND_FOLDER)
        return !is_cache(path);
    if (lstat(path, &status) == 0 && (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)))
        note(job, &job->found->new, name);
    return false;
}

static void visit_tracked(scanner *job, const char *path, const tracked_file *file)
{
    const workspace *space = job->space;
    bool *is_there = &job->is_there[file - space->base.each];
    struct stat status;
    *is_there = checkout_is_untouched(&space->copy, file, path);
    if (*is_there || lstat(path, &status) != 0)
        return;
    *is_there = S_ISREG(status.st_mode) || S_ISLNK(status.st_mode);
    if (*is_there)
        note(job, &job->found->edited, file->path);
}

static bool visit(void *context, const char *path, found_kind kind)
{
    scanner *job = context;
    const workspace *space = job->space;
    const char *name = path + strlen(space->copy.folder);
    name += name[0] == '/';
    if (job->ok && kind == FOUND_OPAQUE)
        job->ok = fault_set(job->error,
                            "the folder %s is shut, or its paths are too deep or too long to list; "
                            "open or remove it",
                            text_quote(span_of(name[0] ? name : ".")).text);
    if (!job->ok)
        return false;
    if (kind == FOUND_FOLDER && (tracked_has_folder(&space->base, name, FILE_IN_TERRITORY) ||
                                 path_is_within(space->territory, name)))
        return true;
    const tracked_file *file = tracked_find(&space->base, name);
    if (kind == FOUND_FOLDER || !file || file->standing != FILE_IN_TERRITORY)
        return visit_unknown(job, path, name, kind);
    visit_tracked(job, path, file);
    return false;
}

static bool list_ignored(scanner *job)
{
    const name_list *ignored = &job->space->survey.ignored;
    if (!hash_map_init(&job->ignored, &job->found->pool, ignored->count))
        return false;
    for (size_t i = 0; i < ignored->count; i++) {
        const void **slot = hash_map_slot(&job->ignored, span_of(ignored->each[i]));
        if (!slot)
            return false;
        *slot = job;
    }
    return true;
}

bool scan_copy(const workspace *space, copy_scan *found, fault *error)
{
    const tracked_files *base = &space->base;
    scanner job = {space, found, .error = error, .ok = true};
    job.is_there = arena_zeroed(&found->pool, base->count, sizeof *job.is_there);
    if (!job.is_there || !list_ignored(&job))
        return fault_out_of_memory(error);
    walk_folder(space->copy.folder, visit, &job);
    for (size_t i = 0; i < base->count; i++)
        if (base->each[i].standing == FILE_IN_TERRITORY && !job.is_there[i])
            note(&job, &found->missing, base->each[i].path);
    return job.ok;
}

void scan_free(copy_scan *found)
{
    arena_free(&found->pool);
    *found = (copy_scan){0};
}
