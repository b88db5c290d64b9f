/* Clocks, random bytes and the environment, and the memory through which the host passes
 * arguments. */
#include "host.h"

#include "base/memory.h"

#include <locale.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define TO_HOST(name) __attribute__((export_name(name)))

TO_HOST("allocate") void *module_allocate(size_t size);
TO_HOST("release") void module_release(void *block);
TO_HOST("set_environment") void module_set_environment(char **variables);

void *module_allocate(size_t size)
{
    return memory_alloc(size ? size : 1);
}

void module_release(void *block)
{
    memory_free(block);
}

/* This C library's iconv() writes UTF-8 through the locale, and in "C" refuses all but ASCII. */
__attribute__((constructor)) static void use_utf8(void)
{
    (void)setlocale(LC_CTYPE, "C.UTF-8");
}

static char *no_variables[] = {NULL};
char **environ = no_variables;

/* The list ends with NULL, and the host keeps it for as long as the module lives. */
void module_set_environment(char **variables)
{
    environ = variables;
}

/* Only Expat calls this, to look for its debugging switches, which stay off. */
char *getenv(const char *name)
{
    (void)name;
    return NULL;
}

time_t time(time_t *copy)
{
    time_t now = (time_t)host_local_seconds();
    if (copy)
        *copy = now;
    return now;
}

/* The gate reads this clock only to pace its count of progress. */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    (void)clock;
    int64_t milliseconds = (int64_t)host_steady_milliseconds();
    *now = (struct timespec){milliseconds / 1000, (long)(milliseconds % 1000) * 1000000};
    return 0;
}

void arc4random_buf(void *into, size_t length)
{
    host_fill_randomly(into, length);
}
