#include "run/change/tracked.h"

#include "base/pieces.h"
#include "box/zones/hidden.h"

#include <stdlib.h>

file_standing tracked_standing_of(const plan *reach, const char *path)
{
    if (!plan_shows(reach, path) || plan_covering(reach, ENTRY_HIDDEN, path) ||
        hidden_matches(reach->zones, path))
        return FILE_UNSEEN;
    return path_is_within(path, reach->agent->territory) ? FILE_IN_TERRITORY : FILE_SHOWN;
}

static bool add_folders_above(tracked_files *self, const tracked_file *file)
{
    for (size_t length = strlen(file->path); length--;) {
        if (file->path[length] != '/')
            continue;
        const void **slot = hash_map_slot(&self->folders, (span){file->path, length});
        if (!slot)
            return false;
        if (*slot && ((const tracked_file *)*slot)->standing >= file->standing)
            break;
        *slot = file;
    }
    return true;
}

/* An item is "MODE TYPE ID", a tab and the path, and a NUL follows it. */
static bool add_file(tracked_files *self, span item, const char *top, const plan *reach)
{
    tracked_file *file = &self->each[self->count++];
    *file = (tracked_file){.mode = (unsigned)strtoul(item.bytes, NULL, 8)};
    span_take_until(&item, ' ');
    span_take_until(&item, ' ');
    file->id = span_take_until(&item, '\t');
    file->path = item.bytes;
    file->standing = tracked_standing_of(reach, path_join(top, file->path).text);
    const void **slot = hash_map_slot(&self->files, item);
    if (slot)
        *slot = file;
    return slot && add_folders_above(self, file);
}

bool tracked_list(tracked_files *self, git_setting git, const char *tree, const char *top,
                  const plan *reach, fault *error)
{
    if (!git_run(git, GIT_WORDS("ls-tree", "-r", "-z", "--full-tree", tree), SPAN(""),
                 &self->listing, error))
        return false;
    size_t count = 0;
    for (span rest = buffer_span(&self->listing); rest.length; span_take_until(&rest, '\0'))
        count++;
    self->each = arena_zeroed(&self->pool, count, sizeof *self->each);
    bool ok = self->each && hash_map_init(&self->files, &self->pool, count) &&
              hash_map_init(&self->folders, &self->pool, 0);
    for (span rest = buffer_span(&self->listing); ok && rest.length;)
        ok = add_file(self, span_take_until(&rest, '\0'), top, reach);
    return ok || fault_out_of_memory(error);
}

bool tracked_has_folder(const tracked_files *self, const char *path, file_standing least)
{
    const tracked_file *beneath = hash_map_get(&self->folders, span_of(path));
    return beneath && beneath->standing >= least;
}

bool tracked_blocks(const tracked_files *self, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (hash_map_get(&self->files, span_between(path, slash)))
            return true;
    return tracked_find(self, path) != NULL;
}

void tracked_free(tracked_files *self)
{
    arena_free(&self->pool);
    buffer_free(&self->listing);
    *self = (tracked_files){0};
}
