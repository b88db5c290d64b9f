/* What the supervisor settles before there is a box: its folders, files, doors, variables and
 * limits. Init inherits all of it. */
#include "box/kernel/inside.h"

#include "base/system/descriptors.h"
#include "box/proxy/proxy.h"
#include "box/zones/git_identity.h"
#include "box/zones/network_variables.h"
#include "box/zones/places.h"

#include <sys/stat.h>

/* Refuses a standard descriptor that is a folder. It would be a way to everything beneath that
 * folder, past every mount. */
static bool check_standard_descriptors(fault *error)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat status;
        if (fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode))
            return fault_set(error, "cannot confine: standard descriptor %d is a folder",
                             descriptor);
    }
    return true;
}

/* Makes up a file that holds `text`, and returns its path, or NULL if the text is empty. */
static const char *make_up_text(box *self, const char *name, span text)
{
    buffer contents = {0};
    buffer_add(&contents, text);
    const char *path = text.length ? made_up_add(&self->made_up, name, &contents) : NULL;
    buffer_free(&contents);
    return path;
}

static bool choose_folders(box *self, fault *error)
{
    /* If /tmp itself is granted, it is the host's and no longer private. */
    self->folders = (box_folders){
        .home = BOX_HOME,
        .temporary = plan_shows(self->reach, "/tmp") ? "/dev/shm" : "/tmp",
        .start = self->job->folder,
        .outbox = self->job->outbox.read ? BOX_OUTBOX : NULL,
    };
    self->made_up = (made_up_files){&self->pool, .folder = BOX_FOLDER};
    return self->is_full || scratch_make(self, error);
}

/* Plans all the doors, and opens those on the host. Init opens those on the box's own loopback. */
static bool open_doors_on_host(box *self, fault *error)
{
    if (!doors_plan(self->reach->zones, self->reach->agent, &self->pool, &self->doors, error))
        return false;
    for (size_t i = 0; i < self->doors.count; i++)
        if (self->doors.each[i].is_on_host && !proxy_listen(&self->doors.each[i], error))
            return false;
    return true;
}

static bool make_surroundings(box *self, fault *error)
{
    self->folders.git_settings = git_make_up_settings(self->reach, &self->made_up);
    self->folders.feedback = make_up_text(self, "feedback", self->job->feedback);
    self->folders.brief = make_up_text(self, "brief", self->job->brief);
    if (!surroundings_environment(self->reach, self->folders, self->job->attempt, &self->pool,
                                  &self->environment) ||
        !network_add_variables(self->reach, &self->doors, &self->made_up, &self->environment))
        return fault_out_of_memory(error);
    return self->is_full || scratch_fill(self, error);
}

bool box_prepare(box *self, fault *error)
{
    return check_standard_descriptors(error) && landlock_check_version(self, error) &&
           choose_folders(self, error) && open_doors_on_host(self, error) &&
           make_surroundings(self, error) &&
           control_group_make(&self->whole, &self->reach->agent->limits, error);
}

void box_clear_up(box *self)
{
    for (size_t i = 0; i < self->doors.count; i++)
        descriptor_discard(&self->doors.each[i].listener);
    control_group_remove(&self->whole);
    scratch_remove(self);
    buffer_free(&self->made_up.each);
    arena_free(&self->pool);
}
