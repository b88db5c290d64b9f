/* What the supervisor, init and the command share: the description of their box, and the steps that
 * build it. Only this folder includes it. */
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

/* All that is known of a box before it exists. The supervisor fills it in, and init and the command
 * inherit a copy. */
typedef struct {
    const box_job *job;
    const plan *reach;
    bool is_full; /* mode full, and not mode landlock */
    bool is_root; /* the caller is root */
    uid_t user;
    gid_t group;
    arena pool;
    box_folders folders;
    const char *host_scratch; /* the folder of scratch space in mode landlock; else NULL */
    name_list environment;    /* the command's, each as NAME=value */
    made_up_files made_up;
    door_list doors;
    control_group whole;   /* for the limits on all processes together */
    sigset_t callers_mask; /* the signals that the caller had blocked */
    int orders;            /* init reads its orders here, and ends the box at its end of file */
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

/* In prepare.c. The supervisor calls the first before it forks init. Whatever that returns, it ends
 * with the second. */
bool box_prepare(box *self, fault *error);
void box_clear_up(box *self);

/* The processes of a box, in init.c, command.c and usher.c. `to_init` is the command's end of a
 * socket between it and init. */
_Noreturn void init_main(box *self);
_Noreturn void command_main(box *self, int to_init);
_Noreturn void usher_main(box *self);

/* Puts a confined process under the agent's limits, and executes the program. */
_Noreturn void command_execute(const box *self, const char *const *words);

/* Tells the supervisor why this process of the box cannot go on, and exits. */
_Noreturn void box_fail(const box *self, int status, const fault *cause);

/* Returns a descriptor that becomes readable after that time, or never if it is 0. Returns -1 if it
 * fails. */
int timer_start(size_t seconds);

/* Blocks every signal. Returns a descriptor that is readable when a child has ended, or -1. */
int children_watch(void);

/* Sends SIGTERM to every process that stems from init, and waits until they have ended, the grace
 * is over or the supervisor is gone. `children` is what children_watch() gave. */
void descendants_ask_to_end(const box *self, int children);

/* Mode landlock has no namespace whose end would kill the agent's processes. There, init adopts
 * every orphan, so that it can kill them all itself. */
bool descendants_adopt(fault *error);
void descendants_kill(void);

/* Init's steps in mode full. Each is in the file that its name starts with. */
bool namespaces_set_up(const box *self, fault *error);
bool standard_input_seal(fault *error);
bool view_mount(const project_view *view, fault *error);
bool root_build_and_enter(const box *self, fault *error);

/* Mounts one more lock, after init has entered the new root. */
bool root_add_lock(const plan_entry *entry, fault *error);

/* In namespaces.c: the box's own network, which has only a loopback. The kernel is slow to make
 * one, so the command does that while init mounts, and sends it to init. Init joins it before the
 * command may go on. */
bool own_network_make(int to_init, fault *error);
bool own_network_join(int to_command, fault *error);

/* Fails if the kernel's Landlock is too old for the box's mode. */
bool landlock_check_version(const box *self, fault *error);

/* Init makes the rules once the mounts stand, and gets their descriptor or -1. The command puts
 * itself under them. */
int landlock_make_rules(const box *self, fault *error);
bool landlock_restrict(int rules, fault *error);

/* There are two seccomp filters: one refuses calls, and the other pauses those that are watched.
 * The supervisor builds them while init works, and writes them to the socket of notices. The
 * command reads and installs them, in that order. */
bool filter_write(const box *self, int descriptor, fault *error);
bool filter_install(const box *self, fault *error);
bool filter_install_watch(const box *self, fault *error);

/* Mode landlock's scratch space. scratch_make() makes its folders and names them in `folders`, and
 * scratch_fill() writes the made-up files into it. */
bool scratch_make(box *self, fault *error);
bool scratch_fill(const box *self, fault *error);
void scratch_remove(const box *self);

/* Sets an error that names the `step` which the machine refused, errno, the likely fix and the
 * weaker mode. Returns false. */
bool machine_refused(fault *error, const char *step);

/* Returns an O_PATH descriptor, or -1. It fails if a link stands on the way, and a link at the end
 * is opened itself. */
int open_exactly(int folder, const char *path);

/* Writes `contents` with one call, as the kernel's own settings demand. `flags` are further flags
 * of open(). Returns false with errno set. */
bool write_file_at(int folder, const char *path, int flags, span contents);

/* Writes the file at its path beneath `root`. Its folder must be there. */
bool write_made_up_file(int root, const made_up_file *file);
