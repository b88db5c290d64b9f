#include "run/change/views.h"

#include "base/system/file.h"
#include "base/system/folder.h"
#include "run/change/ignored.h"

#include <sys/stat.h>

typedef struct {
    workspace *space;
    project_view *view;
    const tracked_files *files;
    const char *folder; /* in the store, for all that the box writes outside the agent's copy */
    const char *upper;  /* of the overlay on the clean checkout, if the view has that */
    bool has_copy;
} builder;

path_text views_path_in_copy(const workspace *space, const char *path)
{
    const char *name = path + strlen(space->users.top);
    return *name ? path_join(space->copy.folder, name + 1)
                 : path_join(path_parent(space->copy.folder).text,
                             file_base_name(space->copy.folder));
}

/* Where to put a file on the host, so that the box finds it at the absolute `path`. */
static path_text place_for(const builder *job, const char *path)
{
    const workspace *space = job->space;
    if (job->has_copy && path_is_within(path, space->reach->agent->territory))
        return views_path_in_copy(space, path);
    return path_join(job->upper, path + strlen(space->users.top) + 1);
}

static const char *keep(const builder *job, const char *text)
{
    return arena_string(&job->space->pool, span_of(text));
}

static bool make_scratch(const char *scratch, fault *error)
{
    return file_make_folders(path_join(scratch, OVERLAY_UPPER).text, error) &&
           folder_renew(path_join(scratch, OVERLAY_WORK).text, error);
}

static bool add_layer(const builder *job, layer_kind kind, const char *path, const char *source,
                      fault *error)
{
    view_layer layer = {
        kind, keep(job, path), keep(job, source),
        arena_printf(&job->space->pool, "%s/%zu", job->folder, view_count(job->view))};
    if (layer.path && layer.source && layer.scratch)
        buffer_add(&job->view->layers, (span){(const char *)&layer, sizeof layer});
    if (!layer.path || !layer.source || !layer.scratch || job->view->layers.failed)
        return fault_out_of_memory(error);
    return kind != LAYER_OVERLAY || make_scratch(layer.scratch, error);
}

static bool make_folder_for(const builder *job, const char *path, fault *error)
{
    return file_make_folders(place_for(job, path).text, error);
}

/* Shows the user's own file or folder at `path`, through a mount. */
static bool add_users(const builder *job, layer_kind kind, const char *path, fault *error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return fault_from_errno(error, path);
    return (S_ISDIR(status.st_mode)
                ? make_folder_for(job, path, error)
                : folder_put_file(place_for(job, path).text, SPAN(""), error)) &&
           add_layer(job, kind, path, path, error);
}

static bool add_clean_checkout(builder *job, fault *error)
{
    const workspace *space = job->space;
    if (!add_layer(job, LAYER_OVERLAY, space->users.top, space->clean.folder, error))
        return false;
    job->upper = keep(job, path_join(view_at(job->view, 0)->scratch, OVERLAY_UPPER).text);
    return job->upper || fault_out_of_memory(error);
}

/* Makes the territory and the folders of write_access in the view. Git keeps no empty folder, and a
 * folder must exist to be granted. */
static bool make_granted_folders(const builder *job, fault *error)
{
    const agent_settings *agent = job->space->reach->agent;
    const char *top = job->space->users.top;
    for (size_t i = 0; i <= agent->write_access.count; i++) {
        const char *path = i ? agent->write_access.each[i - 1] : agent->territory;
        struct stat status;
        bool is_wanted = path_is_within(path, top) && strcmp(path, top) != 0 &&
                         !path_is_within(path, path_join(top, ".git").text) &&
                         !tracked_blocks(job->files, path + strlen(top) + 1) &&
                         (lstat(path, &status) != 0 || S_ISDIR(status.st_mode));
        if (is_wanted && !make_folder_for(job, path, error))
            return false;
    }
    return true;
}

/* True for the build folder of Maven or Gradle, which is left out of a view. They keep the class of
 * a source that is gone, and tests would still find it. Nothing is lost, since the sources look new
 * and are all compiled anyway. */
static bool is_java_build(const tracked_files *files, const char *name)
{
    static const struct {
        const char *folder, *settings;
    } builds[] = {{"target", "pom.xml"}, {"build", "build.gradle"}, {"build", "build.gradle.kts"}};
    path_text above = path_parent(path_join("/", name).text);
    for (size_t i = 0; i < COUNT_OF(builds); i++)
        if (strcmp(file_base_name(name), builds[i].folder) == 0 &&
            tracked_find(files, path_join(above.text, builds[i].settings).text + 1))
            return true;
    return false;
}

/* Shows one of the user's ignored paths in the view, unless the tree has something there. The
 * user's work tree may be at another commit, and ignore what this tree tracks. */
static bool add_ignored(const builder *job, const char *name, copy_allowance *left, fault *error)
{
    const workspace *space = job->space;
    path_text path = path_join(space->users.top, name);
    if (tracked_blocks(job->files, name) || tracked_has_folder(job->files, name, FILE_UNSEEN) ||
        is_java_build(&space->base, name))
        return true;
    ignored_handling handling = ignored_choose(space->reach, path.text, left);
    if (handling == IGNORED_COPIED)
        return ignored_copy(space->reach, path.text, place_for(job, path.text).text, error);
    return handling == IGNORED_LEFT_OUT ||
           add_users(job, handling == IGNORED_OVERLAID ? LAYER_OVERLAY : LAYER_READ_ONLY, path.text,
                     error);
}

static bool add_git(const builder *job, const git_template *model, fault *error)
{
    path_text folder = path_join(job->folder, "git");
    path_text path = path_join(job->space->users.top, ".git");
    return boxed_git_write(job->space, model, folder.text, error) &&
           make_folder_for(job, path.text, error) &&
           add_layer(job, LAYER_WRITABLE, path.text, folder.text, error) &&
           add_layer(job, LAYER_READ_ONLY, path_join(path.text, BORROWED_OBJECTS).text,
                     model->objects, error);
}

static bool add_surroundings(const builder *job, const git_template *model, fault *error)
{
    const name_list *ignored = &job->space->survey.ignored;
    copy_allowance left = ignored_allowance();
    bool ok = make_granted_folders(job, error) && add_git(job, model, error);
    for (size_t i = 0; ok && i < ignored->count; i++)
        ok = add_ignored(job, ignored->each[i], &left, error);
    return ok;
}

static bool list_locked(const builder *job)
{
    workspace *space = job->space;
    for (size_t i = 0; i < plan_count(space->reach); i++) {
        const plan_entry *entry = plan_at(space->reach, i);
        if (entry->kind != ENTRY_FROZEN ||
            !path_is_within(path_parent(entry->path).text, space->users.top))
            continue;
        const char *name = entry->path + strlen(space->users.top) + 1;
        if ((tracked_find(job->files, name) || tracked_has_folder(job->files, name, FILE_SHOWN)) &&
            !names_add(&job->view->locked, &space->pool, entry->path))
            return false;
    }
    return true;
}

static bool start(builder *job, const char *name, fault *error)
{
    job->view->top = job->space->users.top;
    job->folder = workspace_path(job->space, name);
    return ((job->folder && list_locked(job)) || fault_out_of_memory(error)) &&
           folder_renew(job->folder, error);
}

/* An overlay cannot rename a folder of its lower layer, so the territory is a real copy. */
bool views_make_agents(workspace *space, const git_template *model, project_view *view,
                       fault *error)
{
    builder job = {space, view, &space->base, .has_copy = true};
    const char *territory = space->reach->agent->territory;
    if (!start(&job, "agent", error))
        return false;
    if (space->territory[0] &&
        (!add_clean_checkout(&job, error) ||
         !file_make_folders(path_join(job.upper, space->territory).text, error)))
        return false;
    return add_layer(&job, LAYER_WRITABLE, territory, views_path_in_copy(space, territory).text,
                     error) &&
           add_surroundings(&job, model, error);
}

static bool copy_has(const workspace *space, const char *path, struct stat *status)
{
    path_text kept = views_path_in_copy(space, path);
    path_text resolved;
    fault ignored;
    return path_resolve("/", kept.text, NULL, &resolved, &ignored) &&
           strcmp(resolved.text, kept.text) == 0 && lstat(kept.text, status) == 0;
}

bool views_copy_has_folder(const workspace *space, const char *path)
{
    struct stat status;
    return copy_has(space, path, &status) && S_ISDIR(status.st_mode);
}

/* True for the layer of an ignored path whose place in the copy is gone, as when the agent has
 * renamed the folder above it. */
static bool has_lost_its_place(const workspace *space, const view_layer *layer)
{
    struct stat point;
    struct stat source;
    return strcmp(layer->path, layer->source) == 0 &&
           path_is_within(layer->path, space->reach->agent->territory) &&
           !(copy_has(space, layer->path, &point) && lstat(layer->source, &source) == 0 &&
             S_ISDIR(point.st_mode) == S_ISDIR(source.st_mode));
}

bool views_renew_agents(const workspace *space, project_view *view, fault *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < view_count(view); i++) {
        view_layer layer = *view_at(view, i);
        if (has_lost_its_place(space, &layer))
            continue;
        if (layer.kind == LAYER_OVERLAY && !make_scratch(layer.scratch, error))
            return false;
        *view_at(view, kept++) = layer;
    }
    view->layers.length = kept * sizeof(view_layer);
    return true;
}

bool views_make_fresh(workspace *space, const git_template *model, const tracked_files *files,
                      project_view *view, fault *error)
{
    builder job = {space, view, files, .has_copy = false};
    bool ok = start(&job, "fresh", error) && add_clean_checkout(&job, error) &&
              add_surroundings(&job, model, error);
    for (size_t i = 0; ok && i < view->revealed.count; i++)
        ok = !path_is_within(view->revealed.each[i], view->top) ||
             add_users(&job, LAYER_READ_ONLY, view->revealed.each[i], error);
    return ok;
}

bool views_make_trial(workspace *space, project_view *view, fault *error)
{
    builder job = {space, view, &space->base, .has_copy = false};
    return start(&job, "fresh", error) && file_make_folders(space->clean.folder, error) &&
           add_clean_checkout(&job, error);
}

void views_free(project_view *view)
{
    buffer_free(&view->layers);
}
