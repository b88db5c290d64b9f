#include "model/attachment.h"

#include "base/system/file.h"
#include "base/text.h"

/* Removes the last folder of `path`, which is tidy, and is empty or ends in a slash. Returns false
 * if it has none to remove. */
static bool drop_last_folder(buffer *path)
{
    size_t start = path->length ? path->length - 1 : 0;
    while (start > 0 && path->bytes[start - 1] != '/')
        start--;
    span last = {buffer_span(path).bytes + start, path->length - start};
    if (last.length == 0 || span_is(last, "../") || span_is(last, "/"))
        return false;
    path->length = start;
    return true;
}

/* Adds `written` to `path`, resolving "./" and "../". One file gets one name, however it is
 * reached, or a loop of files could go on for ever. */
static void add_tidily(buffer *path, span written)
{
    const char *end = written.bytes + written.length;
    for (const char *at = written.bytes; at < end;) {
        const char *slash = memchr(at, '/', (size_t)(end - at));
        span part = span_between(at, slash ? slash + 1 : end);
        bool adds_nothing = span_is(part, "./") || (span_is(part, "/") && at > written.bytes);
        if (!adds_nothing && !(span_is(part, "../") && drop_last_folder(path)))
            buffer_add(path, part);
        at += part.length;
    }
}

const char *attachment_name(const char *origin, span written, arena *pool, fault *error)
{
    if (text_is_blank(written) || memchr(written.bytes, '\0', written.length)) {
        fault_set(error, "%s is not the name of a file", text_quote(written).text);
        return NULL;
    }
    buffer path = {0};
    if (written.bytes[0] != '/' && !span_starts_with(written, SPAN(BUNDLED_PREFIX)))
        buffer_add(&path, span_between(origin, file_base_name(origin)));
    add_tidily(&path, written);
    const char *name = path.failed ? NULL : arena_string(pool, buffer_span(&path));
    buffer_free(&path);
    return name || fault_out_of_memory(error) ? name : NULL;
}

static attachment *add(attachment_set *set, input_role role, const char *name, fault *error)
{
    if (set->count == LIMIT_POLICY_FILES) {
        fault_set(error, "the policy names more than the limit of %d files", LIMIT_POLICY_FILES);
        return NULL;
    }
    attachment *added = arena_zeroed(&set->pool, 1, sizeof *added);
    const char *kept = arena_string(&set->pool, span_of(name));
    if (!added || !kept) {
        fault_out_of_memory(error);
        return NULL;
    }
    *added = (attachment){.name = kept, .source = set->fetch(set->context, role, name)};
    *(set->last ? &set->last->next : &set->first) = added;
    set->last = added;
    set->count++;
    set->bytes += added->source.contents.length;
    return added;
}

static bool is_usable(const attachment_set *set, const attachment *file, fault *error)
{
    const char *reason = file->source.unreadable;
    if (reason && strcmp(reason, OUT_OF_MEMORY) == 0)
        return fault_out_of_memory(error);
    if (reason)
        return fault_set(error, "%s: %s", text_show(span_of(file->name)).text, reason);
    return set->bytes <= LIMIT_POLICY_FILES_BYTES ||
           fault_set(error, "the files that the policy names are larger than the limit of %d MiB",
                     LIMIT_POLICY_FILES_BYTES >> 20);
}

const attachment *attachments_open(attachment_set *set, input_role role, const char *name,
                                   fault *error)
{
    if (!set) {
        fault_set(error, "this policy cannot name other files");
        return NULL;
    }
    const attachment *file = set->first;
    while (file && (file->source.role != role || strcmp(file->name, name) != 0))
        file = file->next;
    file = file ? file : add(set, role, name, error);
    return file && is_usable(set, file, error) ? file : NULL;
}

void attachments_free(attachment_set *set)
{
    for (attachment *file = set->first; file; file = file->next)
        input_free(&file->source);
    arena_free(&set->pool);
    *set = (attachment_set){0};
}

bool attachment_blame(const char *name, fault *error)
{
    position at = error->at;
    error->at = (position){0};
    if (at.line)
        return fault_add_context(error, "%s:%u:%u", text_show(span_of(name)).text, at.line,
                                 at.column);
    return fault_add_context(error, "%s", text_show(span_of(name)).text);
}
