/* Environment variables, from a list that the caller hands over. The library never reads the
 * process's own. */
#pragma once

/* The value of a variable. NULL if `environment` lacks it, or has it set to nothing. */
const char *environment_get(char *const *environment, const char *name);

/* The process's own list, for the ways in to hand over. POSIX leaves it to programs to declare. */
extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */
