/* Functions of POSIX that WASI's headers leave out. Every file of the module gets this header, and
 * host_files.c defines them. It includes nothing, so a file can still choose its own features. */
#pragma once

int mkstemp(char *pattern);
unsigned umask(unsigned mask);

#define F_DUPFD_CLOEXEC 1030
