#include "box/zones/hidden.h"

#include "box/zones/walk.h"

#include <fnmatch.h>
#include <stdio.h>

/* Whether a pattern matches a path, or could still match something beneath it. */
typedef enum { MATCH_NONE, MATCH_BENEATH, MATCH_HERE } match;

static const char *after_name(const char *path)
{
    path += strcspn(path, "/");
    return path + strspn(path, "/");
}

static bool name_matches(const char *pattern, const char *path)
{
    char wanted[NAME_MAX + 1];
    char name[NAME_MAX + 1];
    snprintf(wanted, sizeof wanted, "%.*s", (int)strcspn(pattern, "/"), pattern);
    snprintf(name, sizeof name, "%.*s", (int)strcspn(path, "/"), path);
    return fnmatch(wanted, name, 0) == 0;
}

static bool is_any_folders(const char *pattern)
{
    return strncmp(pattern, "**", 2) == 0 && (!pattern[2] || pattern[2] == '/');
}

/* Matches a pattern against a path, name by name. Only the latest `**` ever needs another try,
 * which keeps this quadratic at worst. */
static match match_names(const char *pattern, const char *path)
{
    const char *retry_pattern = NULL;
    const char *retry_path = NULL;
    while (*pattern) {
        if (is_any_folders(pattern)) {
            retry_pattern = pattern = after_name(pattern);
            retry_path = path;
        } else if (!*path) {
            return MATCH_BENEATH;
        } else if (name_matches(pattern, path)) {
            pattern = after_name(pattern);
            path = after_name(path);
        } else if (retry_pattern) {
            pattern = retry_pattern;
            path = retry_path = after_name(retry_path);
        } else {
            return MATCH_NONE;
        }
    }
    return MATCH_HERE;
}

static match match_any(const sandbox *zones, const char *path)
{
    match best = MATCH_NONE;
    for (const hidden_pattern *each = zones->hidden; each < zones->hidden + zones->hide.count;
         each++) {
        if (!each->wildcards || !path_is_within(path, each->folder))
            continue;
        const char *rest = path + strlen(each->folder);
        match found = match_names(each->wildcards, rest + (*rest == '/'));
        best = found > best ? found : best;
    }
    return best;
}

bool hidden_matches(const sandbox *zones, const char *path)
{
    return match_any(zones, path) == MATCH_HERE;
}

bool hidden_covers(const plan *reach, const char *path)
{
    return plan_covering(reach, ENTRY_HIDDEN, path) || hidden_matches(reach->zones, path);
}

/* Hides a path that matches, and goes into a folder that could hold a match. A link is covered
 * itself. An agent may have aimed it, so its target is hidden only if its own name matches. */
static bool visit(void *context, const char *path, found_kind kind)
{
    plan *reach = context;
    match found = match_any(reach->zones, path);
    /* An agent could shut a folder now, to keep a match from being found, and open it in the box.
     */
    if (kind == FOUND_OPAQUE)
        plan_add(reach, ENTRY_HIDDEN, path, "Cannot be searched for hidden files");
    else if (found == MATCH_HERE)
        plan_add(reach, ENTRY_HIDDEN, path, HIDDEN_BY_SETTINGS);
    return found == MATCH_BENEATH;
}

static bool is_first_with_its_folder(const sandbox *zones, const hidden_pattern *pattern)
{
    for (const hidden_pattern *each = zones->hidden; each < pattern; each++)
        if (each->wildcards && strcmp(each->folder, pattern->folder) == 0)
            return false;
    return true;
}

void hidden_add_matches(plan *reach)
{
    const sandbox *zones = reach->zones;
    for (const hidden_pattern *each = zones->hidden; each < zones->hidden + zones->hide.count;
         each++)
        if (each->wildcards && is_first_with_its_folder(zones, each) &&
            visit(reach, each->folder, FOUND_FOLDER))
            walk_folder(each->folder, visit, reach);
}
