/* What the three processes of a box share. */
#pragma once

#include "base/system/file.h"
#include "box/kernel/box.h"
#include "box/kernel/notice.h"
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
    sigset_t callers_mask;
    int orders;  /* init reads signals to pass on here, and ends the box at its end of file */
    int notices; /* init and the command send notices here, and the command reads its filters */
    int printed; /* the pipe for a transcript, or -1 */
} box;

_Noreturn void box_fail(const box *self, int status, const fault *cause);

_Noreturn void init_main(box *self);
_Noreturn void command_main(box *self);

/* The steps of init, in mode full. */
bool namespaces_set_up(const box *self, fault *error);
bool standard_input_seal(fault *error);
bool view_mount(const project_view *view, fault *error);
bool root_build_and_enter(const box *self, fault *error);

/* The steps of the command. */
bool landlock_check_version(const box *self, fault *error);
bool landlock_restrict(const box *self, fault *error);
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
