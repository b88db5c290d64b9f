#include "box/zones/walk.h"

#include "base/limits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    path_text *path;
    walk_visitor visit;
    void *context;
} walker;

static found_kind kind_of(int folder, const struct dirent *entry)
{
    unsigned type = entry->d_type;
    struct stat status;
    if (type == DT_UNKNOWN && fstatat(folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        type = IFTODT(status.st_mode);
    if (type == DT_DIR || type == DT_UNKNOWN)
        return FOUND_FOLDER;
    if (type == DT_LNK)
        return FOUND_LINK;
    return type == DT_FIFO ? FOUND_PIPE : FOUND_FILE;
}

static void walk_into(walker *w, int parent, const char *name, size_t depth);

static bool visit_children(walker *w, DIR *folder, int descriptor, size_t depth)
{
    size_t length = strlen(w->path->text);
    size_t room = sizeof w->path->text - length;
    const char *slash = length > 1 ? "/" : "";
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry)
            return errno == 0;
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        bool fits = strlen(slash) + strlen(entry->d_name) < room;
        if (fits)
            stpcpy(stpcpy(w->path->text + length, slash), entry->d_name);
        found_kind kind = kind_of(descriptor, entry);
        if (fits && w->visit(w->context, w->path->text, kind) && kind == FOUND_FOLDER)
            walk_into(w, descriptor, entry->d_name, depth + 1);
        w->path->text[length] = '\0';
        if (!fits)
            return false;
    }
}

static void walk_into(walker *w, int parent, const char *name, size_t depth)
{
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0 && (errno == ENOENT || errno == ENOTDIR))
        return;
    bool can_enter =
        descriptor >= 0 && depth < LIMIT_DEPTH && faccessat(descriptor, ".", X_OK, 0) == 0;
    DIR *folder = can_enter ? fdopendir(descriptor) : NULL;
    if (!folder || !visit_children(w, folder, descriptor, depth))
        w->visit(w->context, w->path->text, FOUND_OPAQUE);
    if (folder)
        closedir(folder);
    else if (descriptor >= 0)
        close(descriptor);
}

void walk_folder_at(path_text *path, walk_visitor visit, void *context)
{
    walk_into(&(walker){path, visit, context}, AT_FDCWD, path->text, 0);
}

void walk_folder(const char *folder, walk_visitor visit, void *context)
{
    path_text path = path_copy(folder);
    walk_folder_at(&path, visit, context);
}
