#include "base/system/process.h"

#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };

static bool open_pipe(int *ends)
{
    return pipe(ends) == 0 && fcntl(ends[READ_END], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[WRITE_END], F_SETFD, FD_CLOEXEC) == 0;
}

typedef struct {
    const char *const *words;
    char *const *environment;
    short flags; /* for posix_spawn() */
} program;

static int spawn_with(program wanted, const posix_spawn_file_actions_t *actions, pid_t *child)
{
    posix_spawnattr_t attributes;
    int failure = posix_spawnattr_init(&attributes);
    if (failure)
        return failure;
    failure = posix_spawnattr_setflags(&attributes, wanted.flags);
    if (!failure)
        failure = posix_spawn(child, wanted.words[0], actions, &attributes,
                              (char *const *)wanted.words, wanted.environment);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static bool spawn(program wanted, const int *standard, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    errno = posix_spawn_file_actions_init(&actions);
    if (errno)
        return false;
    int failure = 0;
    for (int each = STDIN_FILENO; !failure && each <= STDERR_FILENO; each++)
        failure = posix_spawn_file_actions_adddup2(&actions, standard[each], each);
    if (!failure)
        failure = spawn_with(wanted, &actions, child);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return !failure;
}

/* Memory is asked for only once a program prints. So one that is silent, as git is when it moves a
 * branch, cannot do its work and then seem to have failed for lack of memory. */
static bool take_some(int source, buffer *into)
{
    char chunk[1 << 16];
    ssize_t count = read(source, chunk, sizeof chunk);
    if (count > 0)
        buffer_add(into, (span){chunk, (size_t)count});
    return count > 0 || (count < 0 && errno == EINTR);
}

static void collect(int out, int err, process_output *result)
{
    struct pollfd watched[] = {{out, POLLIN, 0}, {err, POLLIN, 0}};
    buffer *const into[] = {&result->out, &result->err};
    while ((watched[0].fd >= 0 || watched[1].fd >= 0) &&
           (poll(watched, COUNT_OF(watched), -1) >= 0 || errno == EINTR))
        for (size_t i = 0; i < COUNT_OF(watched); i++)
            if (watched[i].revents && !take_some(watched[i].fd, into[i]))
                watched[i].fd = -1;
}

static bool await(pid_t child, process_output *result, fault *error)
{
    int how;
    while (waitpid(child, &how, 0) < 0)
        if (errno != EINTR)
            return fault_from_errno(error, "cannot wait for it");
    result->status = WIFEXITED(how) ? WEXITSTATUS(how) : -1;
    result->succeeded = result->status == 0;
    return !(result->out.failed || result->err.failed) || fault_out_of_memory(error);
}

static bool run(program wanted, int source, process_output *result, fault *error)
{
    int out[] = {-1, -1};
    int err[] = {-1, -1};
    pid_t child = -1;
    bool ok = (open_pipe(out) && open_pipe(err) &&
               spawn(wanted, (int[]){source, out[WRITE_END], err[WRITE_END]}, &child)) ||
              fault_from_errno(error, "cannot start it");
    close_descriptor(&out[WRITE_END]);
    close_descriptor(&err[WRITE_END]);
    if (ok)
        collect(out[READ_END], err[READ_END], result);
    close_descriptor(&out[READ_END]);
    close_descriptor(&err[READ_END]);
    return (ok && await(child, result, error)) || fault_add_context(error, "%s", wanted.words[0]);
}

bool process_run(const char *const *words, char *const *environment, int source,
                 process_output *result, fault *error)
{
    return run((program){words, environment, 0}, source, result, error);
}

bool process_run_apart(const char *const *words, char *const *environment, int source,
                       process_output *result, fault *error)
{
    return run((program){words, environment, POSIX_SPAWN_SETSID}, source, result, error);
}

void process_output_free(process_output *result)
{
    buffer_free(&result->out);
    buffer_free(&result->err);
}

bool process_own_program(path_text *found)
{
    *found = (path_text){""};
    return readlink("/proc/self/exe", found->text, sizeof found->text - 1) > 0;
}

bool process_take_folder(const char **folders, path_text *folder)
{
    if (!*folders)
        return false;
    size_t length = strcspn(*folders, ":");
    snprintf(folder->text, sizeof folder->text, "%.*s", (int)length, *folders);
    *folders = (*folders)[length] ? *folders + length + 1 : NULL;
    return true;
}

bool process_find(const char *name, const char *folders, const program_filter *filter,
                  path_text *found)
{
    while (process_take_folder(&folders, found)) {
        size_t length = strlen(found->text);
        snprintf(found->text + length, sizeof found->text - length, "/%s", name);
        if (length && found->text[0] == '/' && access(found->text, X_OK) == 0 &&
            (!filter || filter->accepts(filter->context, found->text)))
            return true;
    }
    return false;
}
