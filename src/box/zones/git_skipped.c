#include "box/zones/git_skipped.h"

#include "base/hash_map.h"
#include "base/pieces.h"
#include "base/system/descriptors.h"
#include "base/system/file.h"
#include "box/zones/git_files.h"
#include "box/zones/git_index.h"
#include "box/zones/git_repository.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST_NAME "vetbox-skipped"

/* Some paths, each from the top of the work tree. */
typedef struct {
    arena pool;
    hash_map paths;
    buffer changed; /* the names whose flag a visitor changed, each ended by a NUL */
} selection;

static bool select_path(selection *chosen, span path)
{
    if (!chosen->paths.pool && !hash_map_init(&chosen->paths, &chosen->pool, 0))
        return false;
    const void **slot = hash_map_slot(&chosen->paths, path);
    if (slot)
        *slot = chosen;
    return slot;
}

static bool is_at_or_beneath(const selection *chosen, const char *name)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        if (hash_map_get(&chosen->paths, span_between(name, slash)))
            return true;
    return hash_map_get(&chosen->paths, span_of(name)) != NULL;
}

static void free_selection(selection *chosen)
{
    arena_free(&chosen->pool);
    buffer_free(&chosen->changed);
}

static bool mark_if_chosen(void *context, const char *name, bool is_skipped)
{
    selection *chosen = context;
    if (is_skipped || !is_at_or_beneath(chosen, name))
        return is_skipped;
    buffer_add(&chosen->changed, (span){name, strlen(name) + 1});
    return true;
}

static bool unmark_if_chosen(void *context, const char *name, bool is_skipped)
{
    return is_skipped && !hash_map_get(&((const selection *)context)->paths, span_of(name));
}

/* Rewrites the index with the flags that `visit` chooses. The list is written first, so that no
 * mark is ever unknown. The index keeps its time, by which git tells which files may have changed
 * too soon after it was written. */
static bool rewrite_index(const git_skipped *self, git_index_visitor visit, selection *chosen)
{
    git_lock lock;
    buffer index = {0};
    buffer copy = {0};
    struct stat status;
    bool ok = git_lock_take(&lock, self->git_folder, "index") &&
              fstatat(self->git_folder, "index", &status, AT_SYMLINK_NOFOLLOW) == 0 &&
              git_read_file(self->git_folder, "index", LONGEST_GIT_INDEX, &index) &&
              git_index_visit(buffer_span(&index), visit, chosen, &copy) &&
              !chosen->changed.failed &&
              file_write_all(self->list, buffer_span(&chosen->changed)) &&
              git_lock_commit(&lock, buffer_span(&copy), &status.st_mtim);
    git_unlock(&lock);
    buffer_free(&index);
    buffer_free(&copy);
    return ok;
}

/* Opens the list and takes a shared lock on it. It tries again if a box that closes has removed the
 * list just after it was opened here. */
static bool join_list(git_skipped *self, int flags)
{
    for (size_t tries = 0; self->list < 0;) {
        struct stat status;
        self->list = git_open_file(self->git_folder, LIST_NAME, O_RDWR | O_APPEND | flags);
        if (self->list < 0)
            return false;
        if (flock(self->list, LOCK_SH | LOCK_NB) == 0 && fstat(self->list, &status) == 0 &&
            status.st_nlink == 1)
            break;
        descriptor_discard(&self->list);
        if (!git_wait_to_retry(&tries))
            return false;
    }
    return true;
}

/* Selects the plan's hidden paths in the work tree at `top`. Returns false if there are none. */
static bool select_hidden(selection *chosen, const plan *reach, const char *top)
{
    for (size_t i = 0; i < plan_count(reach); i++) {
        const plan_entry *entry = plan_at(reach, i);
        if (entry->kind == ENTRY_HIDDEN && path_is_within(path_parent(entry->path).text, top) &&
            !select_path(chosen, span_of(entry->path + strlen(top) + 1)))
            return false;
    }
    return chosen->paths.pool != NULL;
}

/* True if the index has a chosen file that is not marked. Most repositories track nothing hidden,
 * and their index is only read. */
static bool has_unmarked(const git_skipped *self, selection *chosen)
{
    buffer index = {0};
    bool found = git_read_file(self->git_folder, "index", LONGEST_GIT_INDEX, &index) &&
                 git_index_visit(buffer_span(&index), mark_if_chosen, chosen, NULL) &&
                 chosen->changed.length;
    buffer_clear(&chosen->changed);
    buffer_free(&index);
    return found;
}

/* The folder must also be the caller's own, or root would leave an index that the repository's
 * owner could not replace. */
static bool agent_can_write(const plan *reach, const char *git_folder)
{
    struct stat status;
    return plan_lets_write(reach, git_folder) && !plan_covering(reach, ENTRY_HIDDEN, git_folder) &&
           lstat(git_folder, &status) == 0 && status.st_uid == geteuid();
}

void git_skipped_mark(git_skipped *self, const plan *reach)
{
    git_repository repository;
    if (reach->view || !git_repository_around(reach->agent->territory, &repository) ||
        !agent_can_write(reach, repository.own.text))
        return;
    if (self->git_folder < 0)
        self->git_folder = git_open_folder(AT_FDCWD, span_of(repository.own.text), false);
    selection hidden = {0};
    join_list(self, 0);
    if (select_hidden(&hidden, reach, repository.top.text) && has_unmarked(self, &hidden) &&
        join_list(self, O_CREAT))
        rewrite_index(self, mark_if_chosen, &hidden);
    free_selection(&hidden);
}

static bool unmark_listed(const git_skipped *self)
{
    buffer names = {0};
    selection listed = {0};
    bool ok = lseek(self->list, 0, SEEK_SET) == 0 &&
              file_read_rest(self->list, LONGEST_GIT_INDEX, &names) == FILE_READ;
    for (span rest = buffer_span(&names); ok && rest.length;)
        ok = select_path(&listed, span_take_until(&rest, '\0'));
    ok = ok && (!names.length || rewrite_index(self, unmark_if_chosen, &listed));
    if (ok)
        unlinkat(self->git_folder, LIST_NAME, 0);
    free_selection(&listed);
    buffer_free(&names);
    return ok;
}

bool git_skipped_unmark(git_skipped *self)
{
    bool is_last = self->list >= 0 && flock(self->list, LOCK_EX | LOCK_NB) == 0;
    bool ok = !is_last || unmark_listed(self);
    descriptor_discard(&self->list);
    descriptor_discard(&self->git_folder);
    return ok;
}
