/* The allocator of vetbox-failing, a build of the command in which a test can make any allocation
 * fail. tests/cli/test_failed_allocations.py uses it for commands that fork or write files.
 *
 * The test and all of the command's processes share the file that $VETBOX_ALLOCATIONS names. It is
 * mapped, so the processes inside a box count their allocations there too. */
#include "base/macros.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

enum { MOST_FRAMES = 12 };

typedef struct {
    /* The test sets these. Allocations are numbered from 0, and those in this range fail. */
    int64_t first_failing, last_failing;

    /* The command sets these. */
    _Atomic int64_t made;
    int64_t crash_signal;
    int64_t frame_count;
    uint64_t frames[MOST_FRAMES]; /* the calls that led to the first failure, for addr2line */
} ledger;

static ledger *shared;

static void note_crash(int number)
{
    shared->crash_signal = number;
    (void)raise(number);
}

__attribute__((constructor)) static void open_ledger(void)
{
    const char *path = getenv("VETBOX_ALLOCATIONS");
    int file = path ? open(path, O_RDWR) : -1;
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED)
        abort();
    close(file);
    const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    struct sigaction action = {.sa_handler = note_crash, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &action, NULL);
}

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *unused)
{
    (void)unused;
    shared->frames[shared->frame_count++] = _Unwind_GetIP(frame);
    return shared->frame_count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void *memory_resize(void *block, size_t size)
{
    int64_t number = shared->made++;
    if (number == shared->first_failing)
        _Unwind_Backtrace(note_frame, NULL);
    if (number < shared->first_failing || number > shared->last_failing)
        return realloc(block, size);
    errno = ENOMEM;
    return NULL;
}

void *memory_alloc(size_t size)
{
    return memory_resize(NULL, size);
}

void memory_free(void *block)
{
    free(block);
}
