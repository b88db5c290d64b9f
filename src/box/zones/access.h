/* Whether an agent may read or write a path. */
#pragma once

#include "box/zones/plan.h"

/* Where a path lies: outside the project, inside it, or in what is hidden from agents. */
typedef enum { ZONE_SYSTEM, ZONE_PROJECT, ZONE_FRAMEWORK } zone;

typedef enum { ACCESS_WRITE, ACCESS_READ } access_mode;

/* Whether something is allowed, and why. A zeroed decision refuses. */
typedef struct {
    bool allowed;
    bool is_blocked; /* for a command: it is one of those that `run` refuses up front */
    zone where;
    char reason[512];
} decision;

const char *zone_name(zone where);

decision decision_allow(zone where, const char *reason);
decision decision_refuse(zone where, const char *format, ...) PRINTF_LIKE(2);

/* Decides whether the agent may read or write `path`, which need not exist. A relative one starts
 * at `folder`, which must be resolved. */
decision access_check_path(const plan *reach, const char *folder, const char *path,
                           access_mode mode);

/* The same for a path in a command, where scratch space, the standard devices and reading the
 * runtime are fine too. */
decision access_check_operand(const plan *reach, const char *folder, const char *path,
                              access_mode mode);

/* What the box that was built from a finished plan does with a path that was resolved inside it. */
decision access_in_box(const plan *reach, const char *path, access_mode mode);

/* True for /dev/null, /dev/stdout and the other devices that every box has. */
bool access_is_standard_device(const char *path);
