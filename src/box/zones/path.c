#include "box/zones/path.h"

#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as in Linux */

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (strcmp(folder, "/") == 0 || !path[length] || path[length] == '/');
}

/* Starting a box joins many hundreds of paths, and snprintf() would be slower. */
path_text path_join(const char *folder, const char *name)
{
    path_text joined;
    const char *start = strcmp(folder, "/") == 0 ? "" : folder;
    joined.text[0] = '\0';
    if (strlen(start) + 1 + strlen(name) < sizeof joined.text)
        stpcpy(stpcpy(stpcpy(joined.text, start), "/"), name);
    return joined;
}

path_text path_copy(const char *path)
{
    path_text copy;
    size_t length = strnlen(path, sizeof copy.text - 1);
    memcpy(copy.text, path, length);
    copy.text[length] = '\0';
    return copy;
}

bool path_may_be_in(int folder, const char *name)
{
    struct stat status;
    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 || errno != ENOENT;
}

static void go_up(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        slash[slash == path] = '\0';
}

path_text path_parent(const char *path)
{
    path_text parent = path_copy(path);
    go_up(parent.text);
    return parent;
}

/* The state of a path that is being resolved. */
typedef struct {
    const path_watcher *watcher;
    int root;     /* a descriptor, or AT_FDCWD for our own */
    char *at;     /* the path so far */
    size_t links; /* how many have been followed */
    fault *error;
} resolution;

static bool follow(resolution *r, const char *path, bool follows_last);

static bool tell(const resolution *r, const char *target)
{
    return !r->watcher || r->watcher->see(r->watcher->context, r->at, target, r->error);
}

static bool step_into(resolution *r, span name, bool follows_link)
{
    size_t length = r->at[1] ? strlen(r->at) : 0;
    if (length + 1 + name.length >= PATH_MAX)
        return fault_set(r->error, "the path is too long");
    r->at[length] = '/';
    memcpy(r->at + length + 1, name.bytes, name.length);
    r->at[length + 1 + name.length] = '\0';
    if (!follows_link)
        return true;

    char target[PATH_MAX];
    ssize_t target_length =
        readlinkat(r->root, r->at + (r->root != AT_FDCWD), target, sizeof target - 1);
    /* What is no link, or does not exist, is taken as written. Any other failure is an error, since
     * a folder that cannot be searched might hold a link to anywhere. */
    if (target_length < 0)
        return errno == EINVAL || errno == ENOENT || errno == ENOTDIR ||
               fault_set(r->error, "%s", errno_text(errno));
    target[target_length] = '\0';
    if (++r->links > MOST_LINKS)
        return fault_set(r->error, "it passes through too many links");
    if (!tell(r, target))
        return false;
    go_up(r->at);
    return follow(r, target, true);
}

static bool follow(resolution *r, const char *path, bool follows_last)
{
    if (*path == '/')
        memcpy(r->at, "/", 2);
    while (*path) {
        span name = {path, strcspn(path, "/")};
        path += name.length + (path[name.length] == '/');
        if (span_is(name, "..")) {
            if (!tell(r, NULL))
                return false;
            go_up(r->at);
        } else if (name.length && !span_is(name, ".") &&
                   !step_into(r, name, follows_last || *path)) {
            return false;
        }
    }
    return true;
}

bool path_resolve(const char *base, const char *path, const path_watcher *watcher,
                  path_text *resolved, fault *error)
{
    *resolved = path_copy(base);
    if (!*path)
        return fault_set(error, "the path is empty");
    return follow(&(resolution){watcher, AT_FDCWD, resolved->text, .error = error}, path, true);
}

void path_resolve_under(int root, const char *base, const char *path, bool follows_last,
                        path_text *resolved)
{
    fault ignored;
    *resolved = path_copy(base);
    follow(&(resolution){.root = root, .at = resolved->text, .error = &ignored}, path,
           follows_last);
}

/* Returns -1 unless `path` is a regular file. Lowers `*most` to the file's size. */
static int open_regular(const char *path, size_t *most)
{
    int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        close_descriptor(&file);
        return -1;
    }
    *most = (size_t)status.st_size < *most ? (size_t)status.st_size : *most;
    return file;
}

bool path_read_start(const char *path, size_t most, buffer *contents)
{
    SCOPED_DESCRIPTOR file = open_regular(path, &most);
    return file >= 0 && file_read_some(file, contents, most) >= 0;
}

/* This allocates nothing, so a lack of memory cannot make a file seem empty. */
path_text path_read_line(const char *path)
{
    path_text line = {""};
    size_t most = sizeof line.text - 1;
    SCOPED_DESCRIPTOR file = open_regular(path, &most);
    if (file >= 0 && read(file, line.text, most) > 0)
        line.text[strcspn(line.text, "\r\n")] = '\0';
    return line;
}
