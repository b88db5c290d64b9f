/* Variables, from a list that the caller hands over. The library never reads its own. */
#pragma once

/* NULL if `environment` lacks the variable, or has it set to nothing. */
const char *environment_get(char *const *environment, const char *name);

/* The process's own list, for the ways in to hand over. POSIX leaves it to programs to declare. */
extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */
