/* The two macros that nearly every file needs. */
#pragma once

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Has the compiler check a call as it does printf(). The format's place counts from 1. */
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
