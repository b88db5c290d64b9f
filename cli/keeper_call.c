#include "keeper_call.h"

#include "base/system/descriptors.h"
#include "base/system/file.h"
#include "box/zones/words.h"
#include "run/config.h"
#include "run/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#define KEEPER_IS_GONE "the box has ended"

static bool fetch_ticket(int connection, int *ticket, fault *error)
{
    keeper_greeting greeting;
    if (!descriptors_receive(connection, &greeting, sizeof greeting, NULL, 0))
        return fault_set(
            error,
            "the box does not answer; it has ended, has too many callers, or is another user's");
    if (greeting.protocol != KEEPER_PROTOCOL)
        return fault_set(error, "another version of vetbox started this box; end it with kill, and "
                                "the process id that `vetbox ps` shows");
    if (greeting.ticket < 0)
        return true;
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", greeting.keeper, greeting.ticket);
    *ticket = open(path, O_RDONLY | O_CLOEXEC);
    return *ticket >= 0 ||
           fault_set(error, "a box can be entered only by the user who started it, and not from "
                            "inside another box");
}

/* Sends the request, and sets `messages` to the pipe on which the keeper's messages come. */
static bool ask(int connection, keeper_request request, box_command wanted, int *messages,
                fault *error)
{
    path_text current = {"/"};
    fault ignored;
    config_current_folder(&current, &ignored);
    int handed[REQUEST_DESCRIPTORS] = {-1, -1};
    handed[REQUEST_WORDS] = words_pack(
        current.text, wanted.line ? (const char *const[]){wanted.line, NULL} : wanted.words);
    keeper_answer answer;
    bool ok = (handed[REQUEST_WORDS] >= 0 || fault_from_errno(error, "cannot send the command")) &&
              fetch_ticket(connection, &handed[REQUEST_TICKET], error) &&
              ((descriptors_send(connection, &request, sizeof request, handed,
                                 handed[REQUEST_TICKET] < 0 ? 1 : 2) &&
                descriptors_receive(connection, &answer, sizeof answer, messages, 1)) ||
               fault_set(error, KEEPER_IS_GONE));
    descriptors_discard(handed, COUNT_OF(handed));
    return ok;
}

static void send_signal(int connection, int number)
{
    keeper_request request = {REQUEST_SIGNAL, .signal = number};
    descriptors_send(connection, &request, sizeof request, NULL, 0);
}

static void copy_size(int master)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
        ioctl(master, TIOCSWINSZ, &size);
}

/* Puts the caller's terminal into raw mode, so that every key goes to the command's own terminal,
 * which does the echoing and makes the signals. Output is left as it was, since vetbox's own lines
 * have no carriage return. */
static bool make_raw(struct termios *before)
{
    if (tcgetattr(STDIN_FILENO, before) != 0)
        return false;
    struct termios raw = *before;
    cfmakeraw(&raw);
    raw.c_oflag = before->c_oflag;
    return tcsetattr(STDIN_FILENO, TCSADRAIN, &raw) == 0;
}

static void pass_on_signal(int connection, int signals, int master)
{
    struct signalfd_siginfo received;
    if (read(signals, &received, sizeof received) != sizeof received)
        return;
    if (received.ssi_signo == SIGWINCH)
        copy_size(master);
    else if (received.ssi_signo != SIGTTIN)
        send_signal(connection, (int)received.ssi_signo);
}

/* Copies the streams and passes signals on, until the keeper sends its next answer. */
static void copy_streams(int connection, int signals, streams *copying)
{
    enum { CONNECTION = STREAM_WATCHES, SIGNALS };
    struct pollfd watched[SIGNALS + 1] = {[CONNECTION] = {connection, POLLIN, 0},
                                          [SIGNALS] = {signals, POLLIN, 0}};
    while (!watched[CONNECTION].revents) {
        streams_watch(copying, watched);
        if (poll(watched, COUNT_OF(watched), -1) < 0 && errno != EINTR)
            return;
        if (!streams_step(copying, watched))
            send_signal(connection, SIGPIPE);
        if (watched[SIGNALS].revents)
            pass_on_signal(connection, signals, copying->printed[0]);
    }
}

/* Blocks the signals that are passed on, and returns a descriptor that gives them. With SIGTTIN
 * blocked too, a caller in the background finds its input ended, and is not stopped. */
static int take_signals(sigset_t *before)
{
    static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT,  SIGTERM,
                                  SIGUSR1, SIGUSR2, SIGWINCH, SIGTTIN};
    sigset_t taken;
    sigemptyset(&taken);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&taken, numbers[i]);
    sigprocmask(SIG_BLOCK, &taken, before);
    return signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK);
}

static bool await_end(int connection, int messages, bool has_terminal, keeper_answer *answer,
                      fault *error)
{
    int handed[3];
    bool ok = descriptors_receive(connection, answer, sizeof *answer, handed, COUNT_OF(handed));
    streams copying = streams_start(handed[0], handed[1], handed[2], messages);
    if (ok && answer->kind == ANSWER_STARTED) {
        sigset_t callers_mask;
        struct termios before;
        SCOPED_DESCRIPTOR signals = take_signals(&callers_mask);
        bool is_raw = has_terminal && make_raw(&before);
        copy_streams(connection, signals, &copying);
        ok = descriptors_receive(connection, answer, sizeof *answer, NULL, 0);
        if (is_raw)
            tcsetattr(STDIN_FILENO, TCSADRAIN, &before);
        sigprocmask(SIG_SETMASK, &callers_mask, NULL);
    }
    streams_finish(&copying);
    descriptors_discard(handed + 1, COUNT_OF(handed) - 1);
    if (copying.failure && copying.failure != EPIPE)
        return fault_set(error, "cannot write the command's output: %s",
                         errno_text(copying.failure));
    return ok || fault_set(error, KEEPER_IS_GONE);
}

bool keeper_execute(int connection, box_command wanted, size_t seconds, keeper_answer *answer,
                    fault *error)
{
    keeper_request request = {
        .kind = REQUEST_EXECUTE,
        .is_line = wanted.line != NULL,
        .has_terminal =
            tcgetpgrp(STDIN_FILENO) == getpgrp() && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO),
        .joins_errors = file_is_same("/proc/self/fd/1", "/proc/self/fd/2"),
        .seconds = seconds,
    };
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &request.size);
    SCOPED_DESCRIPTOR messages = -1;
    return ask(connection, request, wanted, &messages, error) &&
           await_end(connection, messages, request.has_terminal, answer, error);
}

/* The last read waits for the connection to close, which it does when the keeper exits. */
bool keeper_stop(int connection, keeper_answer *answer, fault *error)
{
    SCOPED_DESCRIPTOR messages = -1;
    char end;
    return ask(connection, (keeper_request){.kind = REQUEST_STOP}, (box_command){0}, &messages,
               error) &&
           await_end(connection, messages, false, answer, error) &&
           (read(connection, &end, 1) <= 0 || fault_set(error, "the box has not ended"));
}
