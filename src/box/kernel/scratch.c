/* Mode landlock has no mounts, so its scratch space and fresh home are a folder on the host. */
#include "box/kernel/inside.h"

#include "base/system/folder.h"
#include "box/zones/mise.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool add_outbox(box *self)
{
    if (!self->folders.outbox)
        return true;
    self->folders.outbox = arena_printf(&self->pool, "%s/outbox", self->host_scratch);
    return self->folders.outbox && mkdir(self->folders.outbox, 0700) == 0;
}

/* Makes a folder with a random name in `parent`. Returns its path, or NULL with errno set. */
static const char *make_folder_in(box *self, const char *parent)
{
    path_text resolved;
    fault ignored;
    char *folder = path_resolve("/", parent, NULL, &resolved, &ignored)
                       ? arena_printf(&self->pool, "%s/vetbox-XXXXXX", resolved.text)
                       : NULL;
    return folder ? mkdtemp(folder) : NULL;
}

/* A TMPDIR that agents can read or write would show this one's home and scratch to the others. */
static bool is_fit_for_scratch(const plan *reach, const char *folder)
{
    path_text resolved;
    fault ignored;
    return folder && folder[0] == '/' && sandbox_is_beyond_agents(reach->zones, folder) &&
           path_resolve("/", folder, NULL, &resolved, &ignored) &&
           !path_is_within(resolved.text, reach->zones->project_root) &&
           !plan_shows(reach, resolved.text);
}

static const char *make_scratch_folder(box *self)
{
    const char *chosen = sandbox_variable(self->reach->zones, "TMPDIR");
    const char *folder =
        is_fit_for_scratch(self->reach, chosen) ? make_folder_in(self, chosen) : NULL;
    return folder ? folder : make_folder_in(self, "/tmp");
}

static bool set_unless_passed(box *self, const char *variable, const char *text)
{
    return names_have(&self->reach->agent->env, variable) ||
           names_add(&self->environment, &self->pool,
                     arena_printf(&self->pool, "%s=%s", variable, text));
}

/* Leads mise to the made-up settings. In this mode mise can see that the caller's own settings
 * exist, and would fail on reading them, so MISE_CEILING_PATHS ends its search below the home. */
static bool add_mise_settings(box *self)
{
    const sandbox *zones = self->reach->zones;
    buffer text = {0};
    bool ok = !mise_add_settings(zones, &text) ||
              (set_unless_passed(self, "MISE_SYSTEM_CONFIG_FILE",
                                 made_up_add(&self->made_up, "mise.toml", &text)) &&
               set_unless_passed(self, "MISE_CEILING_PATHS", zones->home));
    buffer_free(&text);
    return ok;
}

bool scratch_make(box *self, fault *error)
{
    const char *folder = make_scratch_folder(self);
    if (!folder)
        return fault_from_errno(error, "cannot confine: cannot make scratch space in /tmp, and "
                                       "TMPDIR names no writable folder beyond the agents' reach");
    self->host_scratch = folder;
    const char *fresh_home = arena_printf(&self->pool, "%s/home", folder);
    self->folders.home = self->reach->kept_home ? self->reach->kept_home : fresh_home;
    self->folders.temporary = arena_printf(&self->pool, "%s/tmp", folder);
    self->made_up.folder = folder;
    return (fresh_home && self->folders.temporary && mkdir(fresh_home, 0700) == 0 &&
            mkdir(self->folders.temporary, 0700) == 0 && add_outbox(self) &&
            add_mise_settings(self)) ||
           fault_from_errno(error, "cannot confine: cannot fill scratch space");
}

bool scratch_fill(const box *self, fault *error)
{
    SCOPED_DESCRIPTOR root = open_exactly(AT_FDCWD, "/");
    for (size_t i = 0; i < made_up_count(&self->made_up); i++)
        if (!write_made_up_file(root, made_up_at(&self->made_up, i)))
            return fault_from_errno(error, "cannot confine: cannot fill scratch space");
    return true;
}

void scratch_remove(const box *self)
{
    if (self->host_scratch)
        folder_remove(self->host_scratch);
}
