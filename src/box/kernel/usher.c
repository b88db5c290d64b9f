/* The usher starts the commands of a lasting box. It is confined once, as a single command would
 * be, and every command stems from it. So they all share one Landlock domain, and can see, signal
 * and call one another's servers. The agent can kill the usher, which only ends its own box.
 *
 * For each command the usher starts a minder, which leads the command's session, keeps its time
 * limit and reports its end. What the command leaves running stays. */
#include "box/kernel/usher.h"

#include "base/system/descriptors.h"
#include "box/kernel/inside.h"
#include "box/zones/words.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

static _Noreturn void fail(const box *self, const char *action)
{
    fault error;
    fault_from_errno(&error, action);
    box_fail(self, STATUS_NOT_CONFINED, &error);
}

static bool set_folder_variable(box *self, const char *folder)
{
    for (size_t i = 0; i < self->environment.count; i++)
        if (span_starts_with(span_of(self->environment.each[i]), SPAN("PWD="))) {
            self->environment.each[i] = arena_printf(&self->pool, "PWD=%s", folder);
            return self->environment.each[i];
        }
    return true;
}

/* The texts are the folder, and then the program and its arguments. */
static _Noreturn void become_command(box *self, const usher_errand *errand, const name_list *texts)
{
    fault error;
    if (setpgid(0, 0) != 0 || (errand->has_terminal && tcsetpgrp(STDIN_FILENO, getpid()) != 0) ||
        !set_folder_variable(self, texts->each[0]))
        fail(self, "cannot start the command");
    if (chdir(texts->each[0]) != 0) {
        fault_set(&error, "cannot start in %s: %s", texts->each[0], errno_text(errno));
        box_fail(self, STATUS_NOT_CONFINED, &error);
    }
    /* Signals that the box's starter ignored or blocked, as under nohup, must reach this
     * command. */
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&self->callers_mask);
    command_execute(self, texts->each + 1);
}

/* Returns true once the command has ended. One that was stopped, as by Ctrl-Z, is resumed, since no
 * shell is there to do that. */
static bool reap(int children, pid_t command, int *how)
{
    struct signalfd_siginfo ignored;
    if (read(children, &ignored, sizeof ignored) < 0 ||
        waitpid(command, how, WNOHANG | WUNTRACED) != command)
        return false;
    if (WIFSTOPPED(*how) && (WSTOPSIG(*how) == SIGTSTP || WSTOPSIG(*how) == SIGSTOP))
        kill(-command, SIGCONT);
    return !WIFSTOPPED(*how);
}

/* Signals every other process of the minder's session, and returns whether there was any. The
 * command's process group is not enough, since `timeout` and interactive shells make their own. */
static bool signal_session(int number)
{
    bool has_any = false;
    DIR *processes = opendir("/proc");
    if (!processes)
        return false;
    for (const struct dirent *each; (each = readdir(processes));) {
        pid_t process = (pid_t)strtol(each->d_name, NULL, 10);
        if (process > 0 && process != getpid() && getsid(process) == getpid())
            has_any |= kill(process, number) == 0;
    }
    closedir(processes);
    return has_any;
}

/* Sends `number` until the session is empty, or that time is over. */
static void empty_session(pid_t command, int number, int milliseconds)
{
    enum { STEP_MILLISECONDS = 20 };
    for (int waited = 0; waited < milliseconds && signal_session(number);
         waited += STEP_MILLISECONDS) {
        poll(NULL, 0, STEP_MILLISECONDS);
        waitpid(command, NULL, WNOHANG);
    }
}

static void kill_command(pid_t command)
{
    kill(-command, SIGKILL);
    empty_session(command, SIGKILL, 1000);
}

static void end_command_gently(pid_t command)
{
    signal_session(SIGTERM);
    signal_session(SIGCONT);
    empty_session(command, 0, GRACE_SECONDS * 1000);
    kill_command(command);
}

static notice await_command(int line, int children, pid_t command, size_t seconds)
{
    struct pollfd watched[] = {
        {children, POLLIN, 0}, {timer_start(seconds), POLLIN, 0}, {line, POLLIN, 0}};
    int how = SIGKILL;
    int number;
    while (watched[1].fd >= 0 && (poll(watched, COUNT_OF(watched), -1) >= 0 || errno == EINTR)) {
        if (watched[0].revents && reap(children, command, &how))
            return notice_of_end(how);
        if (watched[1].revents) {
            end_command_gently(command);
            return notice_of_time_limit(seconds);
        }
        if (!watched[2].revents)
            continue;
        if (read(line, &number, sizeof number) != sizeof number || number == SIGKILL)
            break;
        kill(-command, number);
        kill(-command, SIGCONT);
    }
    kill_command(command);
    return notice_of_end(SIGKILL);
}

static bool take_streams(const usher_errand *errand, int *handed)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (dup2(handed[stream], stream) < 0)
            return false;
    descriptors_discard(handed, ERRAND_LINE);
    return setsid() >= 0 && (!errand->has_terminal || ioctl(STDIN_FILENO, TIOCSCTTY, 0) == 0);
}

static bool take_texts(box *self, name_list *texts)
{
    char ignored;
    SCOPED_DESCRIPTOR file = -1;
    return descriptors_receive(self->notices, &ignored, 1, &file, 1) &&
           words_unpack(file, &self->pool, texts) && texts->count >= 2;
}

static _Noreturn void minder_main(box *self, const usher_errand *errand, int *handed)
{
    name_list texts = {0};
    close(self->notices);
    self->notices = handed[ERRAND_LINE];
    int children = children_watch();
    if (children < 0 || !take_streams(errand, handed) || !take_texts(self, &texts))
        fail(self, "cannot start the command");
    pid_t command = fork();
    if (command < 0)
        fail(self, "cannot start the command");
    if (command == 0)
        become_command(self, errand, &texts);
    setpgid(command, command);
    notice result = await_command(self->notices, children, command, errand->seconds);
    /* When a session's leader ends, the terminal's foreground group gets SIGHUP. That must not be
     * the group of the servers that the command leaves. */
    if (errand->has_terminal)
        tcsetpgrp(STDIN_FILENO, getpid());
    notice_send(self->notices, &result, -1);
    _exit(0);
}

void usher_main(box *self)
{
    usher_errand errand;
    int handed[ERRAND_DESCRIPTORS];
    descriptors_close_all_but((int[]){self->notices, self->whole.members}, 2);
    signal(SIGCHLD, SIG_IGN);
    notice_send(self->notices, &(notice){.kind = NOTICE_READY}, -1);
    while (descriptors_receive(self->notices, &errand, sizeof errand, handed, COUNT_OF(handed))) {
        pid_t minder = fork();
        if (minder == 0)
            minder_main(self, &errand, handed);
        notice refusal = {NOTICE_FAILURE, .status = STATUS_NOT_CONFINED};
        if (minder < 0 && !fault_from_errno(&refusal.cause, "cannot start the command"))
            notice_send(handed[ERRAND_LINE], &refusal, -1);
        descriptors_discard(handed, COUNT_OF(handed));
    }
    _exit(0);
}
