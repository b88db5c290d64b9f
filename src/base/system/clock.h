/* The system's clocks. */
#pragma once

#include <stdint.h>
#include <time.h>

/* A clock for waits and time limits. It never jumps, as the time of day does when it is set. Only
 * the difference between two readings means anything. */
static inline int64_t clock_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* The time now, by the coarse clock with which the kernel stamps files. A file that is written
 * after this call never has an earlier time. */
static inline struct timespec clock_file_time(void)
{
    struct timespec now = {0};
#ifdef CLOCK_REALTIME_COARSE
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
#endif
    return now;
}
