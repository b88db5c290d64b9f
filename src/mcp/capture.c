#include "mcp/capture.h"

#include "base/system/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { READ_END, WRITE_END };
enum { HALF = LIMIT_CAPTURED_BYTES / 2, CHUNK_BYTES = 64 << 10 };

static span last_half(const buffer *bytes)
{
    size_t length = bytes->length < HALF ? bytes->length : HALF;
    return (span){buffer_span(bytes).bytes + bytes->length - length, length};
}

static bool take_some(int source, excerpt *kept)
{
    bool is_start = kept->start.length < HALF;
    ptrdiff_t count = is_start ? file_read_some(source, &kept->start, HALF - kept->start.length)
                               : file_read_some(source, &kept->end, CHUNK_BYTES);
    if (kept->end.length > CHUNK_BYTES + HALF)
        buffer_drop_start(&kept->end, kept->end.length - HALF);
    kept->total += count > 0 ? (size_t)count : 0;
    return count > 0;
}

void excerpt_add_to(buffer *out, const excerpt *kept)
{
    span end = last_half(&kept->end);
    size_t left_out = kept->total - kept->start.length - end.length;
    buffer_add(out, buffer_span(&kept->start));
    if (left_out)
        buffer_printf(out, "\n[vetbox left out %zu bytes here]\n", left_out);
    buffer_add(out, end);
    out->failed |= kept->start.failed || kept->end.failed;
}

static void collect(int out, int err, captured *printed)
{
    struct pollfd watched[] = {{out, POLLIN, 0}, {err, POLLIN, 0}};
    excerpt *const into[] = {&printed->out, &printed->err};
    while ((watched[0].fd >= 0 || watched[1].fd >= 0) &&
           (poll(watched, COUNT_OF(watched), -1) >= 0 || errno == EINTR))
        for (size_t i = 0; i < COUNT_OF(watched); i++)
            if (watched[i].revents && !take_some(watched[i].fd, into[i]))
                watched[i].fd = -1;
}

/* A client ends its server by killing it, and the work must not outlive that. */
static bool die_with(pid_t parent)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    return getppid() == parent;
}

/* The server's own standard descriptors carry the protocol, so the child must keep none. */
static bool redirect(const int *out, const int *err)
{
    int nothing = open("/dev/null", O_RDONLY);
    bool ok = nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
              dup2(out[WRITE_END], STDOUT_FILENO) >= 0 && dup2(err[WRITE_END], STDERR_FILENO) >= 0;
    const int spare[] = {nothing, out[READ_END], out[WRITE_END], err[READ_END], err[WRITE_END]};
    for (size_t i = 0; i < COUNT_OF(spare); i++)
        close_descriptor(&spare[i]);
    return ok;
}

static bool await(pid_t child, fault *error)
{
    int how;
    while (waitpid(child, &how, 0) < 0)
        if (errno != EINTR)
            return fault_from_errno(error, "cannot wait for the command");
    return (WIFEXITED(how) && WEXITSTATUS(how) == 0) ||
           fault_set(error, "the process that ran the command ended early");
}

static bool run_child(void (*work)(void *), void *shared, captured *printed, fault *error)
{
    int out[] = {-1, -1};
    int err[] = {-1, -1};
    pid_t parent = getpid();
    pid_t child = pipe(out) == 0 && pipe(err) == 0 ? fork() : -1;
    if (child == 0) {
        bool is_ready = die_with(parent) && redirect(out, err);
        if (is_ready)
            work(shared);
        _exit(!is_ready);
    }
    bool ok = child > 0 || fault_from_errno(error, "cannot start the command");
    close_descriptor(&out[WRITE_END]);
    close_descriptor(&err[WRITE_END]);
    if (ok)
        collect(out[READ_END], err[READ_END], printed);
    close_descriptor(&out[READ_END]);
    close_descriptor(&err[READ_END]);
    return ok && await(child, error);
}

bool capture(void (*work)(void *shared), void *shared, size_t size, captured *printed, fault *error)
{
    *printed = (captured){0};
    void *both = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (both == MAP_FAILED)
        return fault_out_of_memory(error);
    memcpy(both, shared, size);
    bool ok = run_child(work, both, printed, error);
    memcpy(shared, both, size);
    munmap(both, size);
    return ok;
}

void captured_free(captured *printed)
{
    buffer *const all[] = {&printed->out.start, &printed->out.end, &printed->err.start,
                           &printed->err.end};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        buffer_free(all[i]);
}
