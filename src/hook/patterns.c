#include "hook/patterns.h"

#include "base/ascii.h"
#include "base/limits.h"
#include "base/text.h"
#include "box/shell/braces.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

/* The sign that opens a group of choices, as in @(a|b), or NULL. */
static const char *find_group(const char *pattern)
{
    for (const char *at = pattern; *at; at++)
        if (at[1] == '(' && strchr("@+!?*", *at))
            return at;
    return NULL;
}

static const char *find_wildcard(const char *pattern)
{
    const char *group = find_group(pattern);
    const char *wildcard = strpbrk(pattern, "*?[{");
    return group && (!wildcard || group < wildcard) ? group : wildcard;
}

/* True for a range such as {1..9}. Brace expansion gives only its two ends, so the files between
 * would go unjudged. */
static bool has_range_of_numbers(const char *pattern)
{
    for (const char *at = pattern; (at = strchr(at, '{')); at++) {
        const char *digits = at + 1 + (at[1] == '-');
        if (ascii_is_digit(*digits) && strncmp(ascii_skip_digits(digits), "..", 2) == 0)
            return true;
    }
    return false;
}

/* The part of `pattern` up to the last slash before `end`, or all of it if `end` is NULL. */
static const char *folders_before(const char *pattern, const char *end, arena *pool)
{
    while (end && end > pattern && end[-1] != '/')
        end--;
    return end ? arena_string(pool, span_between(pattern, end)) : pattern;
}

/* True if one step of a pattern matches a name. Gemini CLI matches without regard to case. A group
 * of choices is taken to match any name. */
static bool step_matches(const path_reader *in, const char *step, const char *name)
{
    bool is_dots = strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
    if (find_group(step))
        return !is_dots;
    return !(is_dots && strpbrk(step, "*?")) &&
           fnmatch(step, name, in->dialect == PATHS_OF_GEMINI ? FNM_CASEFOLD : 0) == 0;
}

static bool add_matches_in(const path_reader *in, const char *folder, const char *step,
                           name_list *matches)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return true;
    bool ok = true;
    for (const struct dirent *entry = readdir(listing); ok && entry; entry = readdir(listing))
        if (step_matches(in, step, entry->d_name))
            ok = names_add(matches, in->pool,
                           arena_string(in->pool, span_of(path_join(folder, entry->d_name).text)));
    closedir(listing);
    if (!ok)
        return fault_out_of_memory(in->error);
    return matches->count <= LIMIT_BRACE_WORDS ||
           fault_set(in->error, "it matches more than %d paths", LIMIT_BRACE_WORDS);
}

/* Replaces the folders in `reached` with what `step` matches in them. */
static bool take_step(const path_reader *in, span step, name_list *reached)
{
    const char *text = arena_string(in->pool, step);
    name_list matches = {0};
    bool ok = text || fault_out_of_memory(in->error);
    for (size_t i = 0; ok && i < reached->count; i++)
        ok = add_matches_in(in, reached->each[i], text, &matches);
    *reached = matches;
    return ok;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Adds what the pattern `part` matches on disk: folders if it ends with a slash, and otherwise
 * files. */
static bool add_matches(const path_reader *in, const char *written, const char *part,
                        reading_list *found)
{
    name_list reached = {0};
    bool ok = (part && names_add(&reached, in->pool, part[0] == '/' ? "/" : in->folder)) ||
              fault_out_of_memory(in->error);
    if (!ok || !part[0])
        return ok;
    for (const char *at = part + strspn(part, "/"); ok && *at; at += strspn(at, "/")) {
        span step = {at, strcspn(at, "/")};
        ok = take_step(in, step, &reached);
        at += step.length;
    }
    bool wants_folders = part[strlen(part) - 1] == '/';
    for (size_t i = 0; ok && i < reached.count; i++)
        if (is_folder(reached.each[i]) == wants_folders)
            ok = readings_add_path(in, written, reached.each[i], found);
    return ok;
}

/* A pattern is judged by the folder before its first wildcard, and also as if it were a name,
 * which catches `*.pem` where those are hidden. */
static bool add_alternative(const path_reader *in, const char *written, const char *pattern,
                            bool opens_matches, reading_list *found)
{
    const char *search = strstr(pattern, "**");
    if (search && strstr(search, "/../"))
        return fault_set(in->error, "a step back after ** could lead anywhere");
    const char *start = folders_before(pattern, find_wildcard(pattern), in->pool);
    if (!start)
        return fault_out_of_memory(in->error);
    return readings_add_path(in, written, reading_as_shell(in, pattern).text, found) &&
           readings_add_path(in, written, reading_as_shell(in, start).text, found) &&
           add_matches(in, written,
                       opens_matches ? folders_before(pattern, search, in->pool) : start, found);
}

/* Gemini CLI's read_many_files, the one tool that opens its matches, takes a backslash for a
 * slash. */
static const char *with_forward_slashes(const char *pattern, arena *pool)
{
    char *copy = arena_printf(pool, "%s", pattern);
    for (char *at = copy; at && *at; at++)
        if (*at == '\\')
            *at = '/';
    return copy;
}

bool patterns_add(const path_reader *in, const char *pattern, bool opens_matches,
                  reading_list *found)
{
    const char *meant = opens_matches ? with_forward_slashes(pattern, in->pool) : pattern;
    if (opens_matches && !meant)
        return fault_out_of_memory(in->error);
    brace_result alternatives = {0};
    bool ok = readings_add_path(in, pattern, reading_as_shell(in, meant).text, found) &&
              (!opens_matches || !has_range_of_numbers(meant) ||
               fault_set(in->error, "write its range of numbers as a wildcard")) &&
              shell_expand_braces(meant, in->pool, &alternatives, in->error);
    for (size_t i = 0; ok && i < alternatives.words.count; i++)
        ok = add_alternative(in, pattern, alternatives.words.each[i], opens_matches, found);
    return ok || fault_add_context(in->error, "cannot judge the pattern %s",
                                   text_quote(span_of(pattern)).text);
}
