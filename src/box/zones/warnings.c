#include "box/zones/warnings.h"

#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_INDEX = 256 << 20 };

static void warn(plan *reach, name_list *found, const char *path, const char *trouble)
{
    reach->failed |=
        !names_add(found, &reach->pool, arena_printf(&reach->pool, "%s %s", path, trouble));
}

/* In the usual versions of git's index, a name follows the low byte of its length. */
static bool index_lists(span index, const char *name)
{
    size_t length = strlen(name);
    const char *end = index.bytes + index.length;
    for (const char *at = index.bytes + 1; at < end; at++) {
        at = memmem(at, (size_t)(end - at), name, length);
        if (!at)
            break;
        size_t whole = strnlen(at, (size_t)(end - at));
        if ((unsigned char)at[-1] == (whole & 0xff) && (whole == length || at[length] == '/'))
            return true;
    }
    return false;
}

static void find_tracked(plan *reach, const char *top, name_list *found)
{
    path_text index_path = path_join(top, ".git/index");
    buffer index = {0};
    bool is_readable = plan_shows(reach, index_path.text) &&
                       !plan_covering(reach, ENTRY_HIDDEN, index_path.text) &&
                       path_read_start(index_path.text, LONGEST_INDEX, &index);
    for (size_t i = 0; is_readable && i < plan_count(reach); i++) {
        const char *path = plan_at(reach, i)->path;
        if (plan_at(reach, i)->kind == ENTRY_HIDDEN && path_is_within(path, top) &&
            path[strlen(top)] && index_lists(buffer_span(&index), path + strlen(top) + 1))
            warn(reach, found, path,
                 "is hidden, but git tracks it, so `git show` can read it; hide .git too");
    }
    buffer_free(&index);
}

void warnings_find(plan *reach, name_list *found)
{
    for (size_t i = 0; i < plan_count(reach); i++) {
        const plan_entry *entry = plan_at(reach, i);
        struct stat status;
        if (lstat(entry->path, &status) != 0)
            continue;
        bool is_lock = entry->kind == ENTRY_HIDDEN || entry->kind == ENTRY_FROZEN;
        if (is_lock && S_ISREG(status.st_mode) && status.st_nlink > 1)
            warn(reach, found, entry->path, "has another hard link, which its lock does not cover");
        if (entry->kind == ENTRY_WRITE && geteuid() == 0 && status.st_uid != 0)
            warn(reach, found, entry->path,
                 "belongs to another user, and in the box root has no special rights; run as that "
                 "user");
    }
    if (reach->view)
        return;
    find_tracked(reach, reach->zones->project_root, found);
    if (strcmp(reach->agent->territory, reach->zones->project_root) != 0)
        find_tracked(reach, reach->agent->territory, found);
}
