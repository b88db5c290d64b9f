#include "hook/patch.h"

#include "base/text.h"
#include "hook/spaces.h"

#define HEADING "*** "
#define OPENING HEADING "Begin Patch"

static const char *const file_headings[] = {
    HEADING "Add File: ",
    HEADING "Update File: ",
    HEADING "Delete File: ",
    HEADING "Move to: ",
};

static const char *const other_headings[] = {
    OPENING,
    HEADING "End Patch",
    HEADING "End of File",
    HEADING "Environment ID:",
};

/* The length of the heading that starts `line`, or 0. */
static size_t heading_length(span line, const char *const *headings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_starts_with(line, span_of(headings[i])))
            return strlen(headings[i]);
    return 0;
}

/* Codex lets a heading be indented. A line of context that looks like one is taken for one too,
 * which can only refuse more. */
static bool take_line(span written, arena *pool, name_list *files, fault *error)
{
    span line = span_between(text_trimmed(written).bytes, written.bytes + written.length);
    size_t heading = heading_length(line, file_headings, COUNT_OF(file_headings));
    if (heading) {
        span name = spaces_trim_end_as_rust(
            span_between(line.bytes + heading, written.bytes + written.length));
        return names_add(files, pool, arena_string(pool, name)) || fault_out_of_memory(error);
    }
    return !span_starts_with(written, SPAN(HEADING)) ||
           heading_length(line, other_headings, COUNT_OF(other_headings)) ||
           fault_set(error, "the patch has an unknown heading, %s", text_quote(line).text);
}

bool patch_list_files(const char *patch, arena *pool, name_list *files, fault *error)
{
    for (const char *at = patch; *at; at += *at == '\n') {
        span line = {at, strcspn(at, "\n")};
        if (!take_line(line, pool, files, error))
            return false;
        at += line.length;
    }
    return files->count || fault_set(error, "the patch names no file");
}

static const char *find_call(const char *line)
{
    const char *call = strstr(line, "apply_patch");
    return call ? call : strstr(line, "applypatch");
}

bool patch_list_files_in_command(const char *line, arena *pool, name_list *files, fault *error)
{
    const char *call = find_call(line);
    const char *patch = call ? strstr(call, OPENING) : NULL;
    if (!patch)
        return true;
    if (call != text_trimmed(span_of(line)).bytes)
        return fault_set(error, "other commands come before apply_patch, so its folder is not "
                                "known; call it by itself");
    return patch_list_files(patch, pool, files, error);
}
