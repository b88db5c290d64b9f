/* The functions of POSIX that the module defines for itself. Every file of it gets this header.
 *
 * The C library has most of them too, written for WASI. Giving ours other names for the linker
 * keeps the two apart, whatever the order of linking. It includes nothing, so that a file can
 * still choose its own features. */
#pragma once

#pragma redefine_extname arc4random_buf hosted_arc4random_buf
#pragma redefine_extname clock_gettime hosted_clock_gettime
#pragma redefine_extname close hosted_close
#pragma redefine_extname closedir hosted_closedir
#pragma redefine_extname environ hosted_environ
#pragma redefine_extname fchmod hosted_fchmod
#pragma redefine_extname fcntl hosted_fcntl
#pragma redefine_extname fstat hosted_fstat
#pragma redefine_extname fsync hosted_fsync
#pragma redefine_extname getcwd hosted_getcwd
#pragma redefine_extname getenv hosted_getenv
#pragma redefine_extname isatty hosted_isatty
#pragma redefine_extname linkat hosted_linkat
#pragma redefine_extname lseek hosted_lseek
#pragma redefine_extname lstat hosted_lstat
#pragma redefine_extname mkdir hosted_mkdir
#pragma redefine_extname open hosted_open
#pragma redefine_extname opendir hosted_opendir
#pragma redefine_extname poll hosted_poll
#pragma redefine_extname read hosted_read
#pragma redefine_extname readdir hosted_readdir
#pragma redefine_extname rename hosted_rename
#pragma redefine_extname stat hosted_stat
#pragma redefine_extname time hosted_time
#pragma redefine_extname unlink hosted_unlink
#pragma redefine_extname write hosted_write

/* WASI's headers leave these out. */
int mkstemp(char *pattern);
unsigned umask(unsigned mask);
void arc4random_buf(void *into, __SIZE_TYPE__ length);
#define F_DUPFD_CLOEXEC 1030
