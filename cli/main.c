/* Puts the process into a known state, whatever it inherited, and runs the command. */
#include "cli.h"

#include "base/stack.h"
#include "base/system/file.h"
#include "command.h"
#include "gate/policy/builtins.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Opens /dev/null on each standard descriptor that is closed. Otherwise the next file opened would
 * take its number, and a report could land in the trace. Each is opened the wrong way round, so
 * that using it is still an error. */
static void occupy_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static int run_words(char **words)
{
    return cli_main(words, &builtin_registry, STDOUT_FILENO, STDERR_FILENO);
}

/* The arguments and the environment may take a quarter of the limit, and the command has frames of
 * its own above those of the library. Twice the library's need leaves room for both. */
static bool has_enough_stack(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur >= 2 * (rlim_t)LIMIT_STACK_BYTES;
}

/* When `ulimit -s` is too low, the command moves to a stack of its own. Raising the limit would not
 * do, since the hard limit is often as low, and a boxed program would inherit the change.
 *
 * The only way that POSIX offers onto another stack, without a thread, is to handle a signal there.
 * The signal comes from raise(), so it interrupts nothing and its handler may call any function.
 * It is one that is ignored by default, so nothing is lost if another arrives just then. */
enum { MOVING_SIGNAL = SIGURG, GUARD_BYTES = 1 << 20 };

/* What the handler needs to know, since a handler takes no arguments. */
static struct {
    char **words;
    char *guard; /* the stack lies right above it */
    struct sigaction inherited_action;
    sigset_t inherited_mask;
} move;

/* It exits rather than returns, since returning would unblock signals that the command blocked. */
static void run_words_and_exit(int signal_number)
{
    sigaction(signal_number, &move.inherited_action, NULL);
    sigprocmask(SIG_SETMASK, &move.inherited_mask, NULL);
    int code = run_words(move.words);
    /* A leak checker reads every block of the heap at exit. */
    mprotect(move.guard, GUARD_BYTES, PROT_READ | PROT_WRITE);
    exit(code);
}

static bool make_own_stack(void)
{
    move.guard = aligned_alloc(GUARD_BYTES, GUARD_BYTES + OWN_STACK_BYTES);
    if (!move.guard || mprotect(move.guard, GUARD_BYTES, PROT_NONE) != 0)
        return false;
    stack_t own = {.ss_sp = move.guard + GUARD_BYTES, .ss_size = OWN_STACK_BYTES};
    return sigaltstack(&own, NULL) == 0;
}

/* Returns only if there is no memory for the stack. */
static void run_on_own_stack(char **words)
{
    struct sigaction action = {.sa_handler = run_words_and_exit, .sa_flags = SA_ONSTACK};
    sigset_t moving;
    sigemptyset(&action.sa_mask);
    sigemptyset(&moving);
    sigaddset(&moving, MOVING_SIGNAL);
    move.words = words;
    if (make_own_stack() && sigprocmask(SIG_UNBLOCK, &moving, &move.inherited_mask) == 0 &&
        sigaction(MOVING_SIGNAL, &action, &move.inherited_action) == 0)
        (void)raise(MOVING_SIGNAL);
}

/* Returns the command's code for a failure of vetbox's, which for `run` must not look like a boxed
 * program's. */
static int refuse_to_start(const char *name)
{
    file_write_all(STDERR_FILENO, SPAN("error: " OUT_OF_MEMORY " for a stack; raise ulimit -s\n"));
    for (const command *const *each = all_commands; name && *each; each++)
        if (strcmp(name, (*each)->name) == 0 && (*each)->misuse_code)
            return (int)(*each)->misuse_code;
    return EXIT_ERROR;
}

int main(int count, char **line)
{
    char **words = count > 0 ? line + 1 : line;
    occupy_standard_descriptors();
    /* A closed pipe or a file size limit must end in exit 2 and a message, not in a signal. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* If SIGCHLD stayed ignored, `run` could not wait for its box to end. */
    signal(SIGCHLD, SIG_DFL);
    if (has_enough_stack())
        return run_words(words);
    run_on_own_stack(words);
    return refuse_to_start(words[0]);
}
