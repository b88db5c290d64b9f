#include "keeper_address.h"

#include "base/system/file.h"
#include "run/config.h"
#include "run/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

bool keeper_find_address(const char *config, const char *agent, char *const *environment,
                         path_text *address, fault *error)
{
    sandbox zones;
    path_text written;
    path_text current;
    path_text resolved;
    bool ok = config_for_state(&zones, environment, error) &&
              config_choose(config, &written, error) && config_current_folder(&current, error) &&
              path_resolve(current.text, written.text, NULL, &resolved, error) &&
              journal_folder(&zones, true, address, error);
    sandbox_free(&zones);
    if (!ok)
        return false;
    digester both;
    digester_start(&both);
    digester_add(&both, (span){resolved.text, strlen(resolved.text) + 1});
    digester_add(&both, span_of(agent));
    char name[64];
    snprintf(name, sizeof name, "box-%.32s", digester_finish(&both).hex);
    *address = path_join(address->text, name);
    return true;
}

static int open_folder_of(const char *address)
{
    return open(path_parent(address).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* A socket's path may have only 107 bytes, so it is reached through its folder's descriptor. */
static int open_socket(int folder, const char *address, bool listens)
{
    struct sockaddr_un short_name = {.sun_family = AF_UNIX};
    const struct sockaddr *name = (const struct sockaddr *)&short_name;
    snprintf(short_name.sun_path, sizeof short_name.sun_path, "/proc/self/fd/%d/%s", folder,
             file_base_name(address));
    int opened = folder < 0 ? -1 : socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (opened >= 0 &&
        (listens ? bind(opened, name, sizeof short_name) == 0 && listen(opened, SOMAXCONN) == 0
                 : connect(opened, name, sizeof short_name) == 0))
        return opened;
    close_descriptor(&opened);
    return -1;
}

/* Locks the folder until the caller closes it, so that two starts cannot each remove the other's
 * socket. */
static void lock_and_remove_if_dead(int folder, const char *address)
{
    flock(folder, LOCK_EX);
    SCOPED_DESCRIPTOR living = open_socket(folder, address, false);
    if (living < 0 && errno == ECONNREFUSED)
        unlink(address);
}

int keeper_listen(const char *address)
{
    SCOPED_DESCRIPTOR folder = open_folder_of(address);
    lock_and_remove_if_dead(folder, address);
    return open_socket(folder, address, true);
}

int keeper_connect(const char *address)
{
    SCOPED_DESCRIPTOR folder = open_folder_of(address);
    return open_socket(folder, address, false);
}

void keeper_remove_if_dead(const char *address)
{
    SCOPED_DESCRIPTOR folder = open_folder_of(address);
    lock_and_remove_if_dead(folder, address);
}
