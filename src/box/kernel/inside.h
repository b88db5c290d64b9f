/* What the three processes of a box share. */
#pragma once

#include "base/system/file.h"
#include "box/kernel/box.h"
#include "box/kernel/control_group.h"
#include "box/kernel/notice.h"
#include "box/zones/doors.h"
#include "box/zones/made_up.h"
#include "box/zones/surroundings.h"

#include <signal.h>
#include <unistd.h>

typedef struct {
    const box_job *job;
    const plan *reach;
    bool is_full;
    bool is_root;
    uid_t user;
    gid_t group;
    arena pool;
    box_folders folders;
    const char *host_scratch; /* in mode landlock, which cannot mount any */
    name_list environment;
    made_up_files made_up;
    door_list doors;
    control_group whole; /* for the limits on all processes together */
    sigset_t callers_mask;
    int orders;  /* init reads its orders here, and ends the box at its end of file */
    int notices; /* init and the command send notices here, and the command reads its filters */
    int printed; /* the pipe for a transcript, or -1 */
} box;

/* The time that processes get to end by themselves, between SIGTERM and SIGKILL. */
enum { GRACE_SECONDS = 3 };

/* How many of the box's processes are vetbox's, and so do not count against the agent's limit:
 * init, and in a lasting box the usher and a command's minder. */
static inline size_t box_own_processes(const box *self)
{
    return self->job->lasts ? 3 : 1;
}

static inline bool box_has_own_network(const box *self)
{
    return self->is_full && !self->reach->agent->has_host_network;
}

/* What the supervisor does before there is a box, and after. The second follows either result. */
bool box_prepare(box *self, fault *error);
void box_clear_up(box *self);

_Noreturn void box_fail(const box *self, int status, const fault *cause);

_Noreturn void init_main(box *self);
_Noreturn void command_main(box *self, int to_init);
_Noreturn void usher_main(box *self);

/* In a process that is confined: puts it under the limits, and executes the program. */
_Noreturn void command_execute(const box *self, const char *const *words);

/* For a command that ended as waitpid() says, or at its time limit. */
notice notice_of_end(int how);
notice notice_of_time_limit(size_t seconds);

/* Fires once, after that time. With no time, it never does. Returns a descriptor, or -1. */
int timer_start(size_t seconds);

/* Blocks every signal. Returns a descriptor that is readable when a child has ended, or -1. */
int children_watch(void);

/* Sends SIGTERM to every process that stems from init, and waits until they have ended, the grace
 * is over or the supervisor is gone. `children` is what children_watch() gave. */
void descendants_ask_to_end(const box *self, int children);

/* For mode landlock, which has no namespace whose end would kill them all. */
bool descendants_adopt(fault *error);
void descendants_kill(void);

/* The steps of init, in mode full. */
bool namespaces_set_up(const box *self, fault *error);
bool standard_input_seal(fault *error);
bool view_mount(const project_view *view, fault *error);
bool root_build_and_enter(const box *self, fault *error);

/* Mounts a lock in the root that init has entered. */
bool root_add_lock(const plan_entry *entry, fault *error);

/* The box's own network, which has only a loopback. The kernel is slow to make one, so the command
 * does that while init mounts, and sends it over the socket between the two. Init joins it before
 * the command may go on. */
bool own_network_make(int to_init, fault *error);
bool own_network_join(int to_command, fault *error);

/* Fails if the kernel's Landlock is too old for the box's mode. */
bool landlock_check_version(const box *self, fault *error);

/* Init makes the rules once the mounts stand, and gets their descriptor or -1. The command puts
 * itself under them. */
int landlock_make_rules(const box *self, fault *error);
bool landlock_restrict(int rules, fault *error);

/* The steps of the command. */
bool filter_install(const box *self, fault *error);
bool filter_install_watch(const box *self, fault *error);

/* Sends the filters for those two. The supervisor builds them while init mounts. */
bool filter_write(const box *self, int descriptor, fault *error);

/* Mode landlock's scratch space. The first step settles its folders, and the second writes the
 * made-up files. */
bool scratch_make(box *self, fault *error);
bool scratch_fill(const box *self, fault *error);
void scratch_remove(const box *self);

/* For a step that the machine refused: says which, errno, the likely fix and the weaker mode. */
bool machine_refused(fault *error, const char *step);

/* An O_PATH descriptor, or -1. No link is followed, and one at the end is opened itself. */
int open_exactly(int folder, const char *path);

bool write_file_at(int folder, const char *path, int flags, span contents);

/* Writes the file at its path beneath `root`. Its folder must be there. */
bool write_made_up_file(int root, const made_up_file *file);
