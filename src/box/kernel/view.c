/* Mounts a view over the repository. This happens in the box's own mount namespace, before its root
 * is built, so the user's files are covered only for the box. */
#include "box/zones/view.h"

#include "box/kernel/mounts.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

typedef struct {
    char text[32];
} descriptor_path;

/* A path that leads to the descriptor. An overlay takes its folders by name, and would give commas
 * and colons in their real names a meaning. */
static descriptor_path path_of(int descriptor)
{
    descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* Without "volatile", the end of every box would wait for the whole disk to be synced. */
static int mount_overlay(int source, const char *scratch)
{
    SCOPED_DESCRIPTOR upper = open_exactly(AT_FDCWD, path_join(scratch, OVERLAY_UPPER).text);
    SCOPED_DESCRIPTOR work = open_exactly(AT_FDCWD, path_join(scratch, OVERLAY_WORK).text);
    if (source < 0 || upper < 0 || work < 0)
        return -1;
    descriptor_path paths[] = {path_of(source), path_of(upper), path_of(work)};
    const char *const options[] = {
        "lowerdir", paths[0].text, "upperdir", paths[1].text, "workdir", paths[2].text, "index",
        "off",      "userxattr",   NULL,       "volatile",    NULL,      NULL,
    };
    return mount_new("overlay", options, MOUNT_PLAIN);
}

/* Opens a layer's source. One in the repository is opened through `users_top`, which was opened
 * before the first layer covered the user's files. */
static int open_source(const project_view *view, int users_top, const char *source)
{
    if (!path_is_within(source, view->top))
        return open_exactly(AT_FDCWD, source);
    return open_exactly(users_top, path_join(".", source + strlen(view->top)).text);
}

static bool add_layer(const project_view *view, int users_top, const view_layer *layer)
{
    SCOPED_DESCRIPTOR source = open_source(view, users_top, layer->source);
    SCOPED_DESCRIPTOR point = source >= 0 ? open_exactly(AT_FDCWD, layer->path) : -1;
    if (point < 0)
        return false;
    SCOPED_DESCRIPTOR mount =
        layer->kind == LAYER_OVERLAY
            ? mount_overlay(source, layer->scratch)
            : mount_copy(source, layer->kind == LAYER_READ_ONLY ? MOUNT_ATTR_RDONLY : 0);
    return mount_attach_at(point, mount);
}

bool view_mount(const project_view *view, fault *error)
{
    SCOPED_DESCRIPTOR users_top = open_exactly(AT_FDCWD, view->top);
    for (size_t i = 0; i < view_count(view); i++) {
        const view_layer *layer = view_at(view, i);
        if (add_layer(view, users_top, layer))
            continue;
        bool blames_overlay = layer->kind == LAYER_OVERLAY && errno != ENOENT;
        return fault_set(error, "cannot confine: cannot mount the private copy of %s: %s%s",
                         layer->path, errno_text(errno),
                         blames_overlay ? ". It needs overlayfs, no other mount beneath that "
                                          "folder, and XDG_STATE_HOME on a local file system "
                                          "that is no overlay itself"
                                        : "");
    }
    return true;
}
