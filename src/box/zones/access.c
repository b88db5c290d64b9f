#include "box/zones/access.h"

#include "base/system/file.h"
#include "box/zones/hidden.h"
#include "box/zones/places.h"
#include "box/zones/runtime.h"

#include <stdio.h>

const char *zone_name(zone where)
{
    static const char *const names[] = {"system", "project", "framework"};
    return names[where];
}

decision decision_allow(zone where, const char *reason)
{
    decision result = decision_refuse(where, "%s", reason);
    result.allowed = true;
    return result;
}

decision decision_refuse(zone where, const char *format, ...)
{
    decision result = {.where = where};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.reason, sizeof result.reason, format, arguments);
    va_end(arguments);
    return result;
}

static const char *why_hidden(const plan *reach, const char *path)
{
    const plan_entry *entry = plan_covering(reach, ENTRY_HIDDEN, path);
    if (entry)
        return entry->why;
    if (reach->lacks_runtime && runtime_may_hide(path))
        return "May hold credentials";
    return hidden_matches(reach->zones, path) ? HIDDEN_BY_SETTINGS : NULL;
}

static decision decide_if_not_hidden(const plan *reach, const char *path, access_mode mode)
{
    zone where = path_is_within(path, reach->zones->project_root) ? ZONE_PROJECT : ZONE_SYSTEM;
    const plan_entry *writable = plan_covering(reach, ENTRY_WRITE, path);
    const plan_entry *frozen = plan_covering(reach, ENTRY_FROZEN, path);
    const plan_entry *readable = plan_covering(reach, ENTRY_READ, path);
    if (writable && frozen && mode != ACCESS_READ)
        return decision_refuse(where, "%s", frozen->why);
    if (writable)
        return decision_allow(where, writable->why);
    if (readable && mode == ACCESS_READ)
        return decision_allow(where, readable->why);
    if (readable)
        return decision_refuse(where, "Not in agent territory (read-only)");
    if (where == ZONE_PROJECT)
        return decision_refuse(where, "Not in agent territory or read_access");
    return decision_refuse(where, "System path blocked");
}

/* Decides on a resolved path. */
static decision decide(const plan *reach, const char *path, access_mode mode)
{
    const char *hidden = why_hidden(reach, path);
    return hidden ? decision_refuse(ZONE_FRAMEWORK, "%s", hidden)
                  : decide_if_not_hidden(reach, path, mode);
}

/* True if the box has `path` as a link, or as an empty folder on the way to something else. */
static bool leads_to_an_entry(const plan *reach, const char *path)
{
    for (size_t i = 0; i < plan_count(reach); i++) {
        const plan_entry *entry = plan_at(reach, i);
        if ((entry_is_grant(entry) || entry->kind == ENTRY_LINK) &&
            path_is_within(entry->path, path))
            return true;
    }
    return false;
}

/* What watch_route() learns of the way to a path. */
typedef struct {
    const plan *reach;
    decision detour; /* the refusal, if `has_detour` */
    bool has_detour;
} route;

/* Notes the first step of a path that the box lacks. Such a path fails in the box even if it ends
 * in a permitted place. Mode landlock hides nothing, so there every route works. */
static bool watch_route(void *context, const char *step, const char *target, fault *error)
{
    (void)target;
    (void)error;
    route *r = context;
    bool is_hidden = why_hidden(r->reach, step);
    bool is_there = !is_hidden && (plan_shows(r->reach, step) || leads_to_an_entry(r->reach, step));
    if (!is_there && !r->has_detour && r->reach->zones->mode == MODE_FULL) {
        r->has_detour = true;
        r->detour = decision_refuse(is_hidden ? ZONE_FRAMEWORK : ZONE_SYSTEM,
                                    "The path goes through %s, which is out of reach", step);
    }
    return true;
}

static decision check(const plan *reach, const char *folder, const char *path, access_mode mode,
                      path_text *resolved)
{
    route taken = {.reach = reach};
    fault error;
    if (!path_resolve(folder, path, &(path_watcher){watch_route, &taken}, resolved, &error)) {
        decision so_far = decide(reach, resolved->text, mode);
        resolved->text[0] = '\0';
        return so_far.allowed
                   ? decision_refuse(so_far.where, "Cannot resolve the path: %s", error.message)
                   : so_far;
    }
    decision result = decide(reach, resolved->text, mode);
    return result.allowed && taken.has_detour ? taken.detour : result;
}

decision access_check_path(const plan *reach, const char *folder, const char *path,
                           access_mode mode)
{
    path_text resolved;
    return check(reach, folder, path, mode, &resolved);
}

bool access_is_standard_device(const char *path)
{
    static const char *const devices[] = HARMLESS_DEVICES;
    for (const char *const *device = devices; *device; device++)
        if (strcmp(path, *device) == 0)
            return true;
    return strcmp(path, "/dev/stdin") == 0 || strcmp(path, "/dev/stdout") == 0 ||
           strcmp(path, "/dev/stderr") == 0 ||
           (strncmp(path, "/dev/fd/", 8) == 0 && !*ascii_skip_digits(path + 8));
}

/* True if `path` is in the box's own scratch space. The part of a scratch folder that only leads
 * down to a project does not count. */
static bool is_scratch(const plan *reach, const char *path)
{
    const char *scratch = place_scratch_above(path);
    if (!scratch || reach->lacks_runtime || reach->zones->mode != MODE_FULL ||
        plan_shows(reach, path))
        return false;
    const char *rest = path + strlen(scratch);
    if (!*rest)
        return true;
    path_text first;
    snprintf(first.text, sizeof first.text, "%s/%.*s", scratch, (int)strcspn(rest + 1, "/"),
             rest + 1);
    return !leads_to_an_entry(reach, first.text);
}

static bool is_runtime(const plan *reach, const char *path)
{
    return plan_covering(reach, ENTRY_RUNTIME, path) || strcmp(path, "/proc/cpuinfo") == 0 ||
           strcmp(path, "/proc/meminfo") == 0 || strcmp(path, "/proc/version") == 0 ||
           strcmp(path, "/proc/loadavg") == 0 || strcmp(path, "/proc/uptime") == 0;
}

/* Overrules a refusal if the path is one that any command may use, and is not hidden. */
static decision allow_essentials(const plan *reach, const char *path, access_mode mode,
                                 decision otherwise)
{
    if (otherwise.allowed || otherwise.where == ZONE_FRAMEWORK)
        return otherwise;
    if (access_is_standard_device(path) || is_scratch(reach, path) ||
        path_is_within(path, BOX_OUTBOX))
        return decision_allow(ZONE_SYSTEM, "Scratch space");
    if (mode == ACCESS_READ && is_runtime(reach, path))
        return decision_allow(otherwise.where, "The read-only runtime");
    return otherwise;
}

decision access_check_operand(const plan *reach, const char *folder, const char *path,
                              access_mode mode)
{
    if (access_is_standard_device(path))
        return decision_allow(ZONE_SYSTEM, "A standard device");
    path_text resolved;
    decision result = check(reach, folder, path, mode, &resolved);
    return resolved.text[0] ? allow_essentials(reach, resolved.text, mode, result) : result;
}

decision access_in_box(const plan *reach, const char *path, access_mode mode)
{
    const plan_entry *hidden = plan_covering(reach, ENTRY_HIDDEN, path);
    const plan_entry *masked = plan_covering(reach, ENTRY_MASKED, path);
    if (hidden)
        return decision_refuse(ZONE_FRAMEWORK, "%s", hidden->why);
    if (!masked)
        return allow_essentials(reach, path, mode, decide_if_not_hidden(reach, path, mode));
    decision result = decision_refuse(ZONE_SYSTEM, "%s: %s", masked->why, file_base_name(path));
    result.is_blocked = true;
    return result;
}
