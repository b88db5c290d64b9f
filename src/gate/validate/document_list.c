#include "gate/validate/document_list.h"

#include "base/pieces.h"
#include "formats/decode.h"
#include "formats/reply_reader.h"
#include "gate/readers/readers.h"
#include "model/show.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

bool path_is_folder(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void add_entry(document_list *list, buffer *entries, listed_document entry)
{
    buffer_add(entries, (span){(const char *)&entry, sizeof entry});
    list->failed |= entries->failed;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const listed_document *)a)->path, ((const listed_document *)b)->path);
}

/* Sorts the entries from byte `start` on. */
static void sort_entries(buffer *entries, size_t start)
{
    if (entries->length > start)
        qsort(entries->bytes + start, (entries->length - start) / sizeof(listed_document),
              sizeof(listed_document), compare_paths);
}

static const char *join(document_list *list, const char *folder, const char *name)
{
    const char *slash = span_ends_with(span_of(folder), SPAN("/")) ? "" : "/";
    const char *path = arena_printf(&list->pool, "%s%s%s", folder, slash, name);
    list->failed |= !path;
    return path;
}

static void refuse_by_errno(document_list *list, const char *path, const char *action)
{
    fault cause;
    fault_from_failed_read(&cause, action);
    const char *refusal = arena_string(&list->pool, span_of(cause.message));
    add_entry(list, &list->documents, (listed_document){path, refusal ? refusal : OUT_OF_MEMORY});
}

static bool is_markdown(const char *path)
{
    const input_format *format = input_format_find(input_formats, path, SPAN(""));
    return format && format->may_hold_fences;
}

static bool is_readme(const char *name)
{
    span rest = span_of(name);
    return is_markdown(name) &&
           span_equals_ignoring_case(span_take_until(&rest, '.'), SPAN("readme"));
}

/* Chooses the list for a file that is no folder. A pipe is left out, since reading it could wait
 * for ever. A link that leads nowhere stays a document, so that it is an error. */
static buffer *place_of_file(document_list *list, const char *path, const char *name)
{
    struct stat target;
    bool exists = stat(path, &target) == 0;
    if (exists && S_ISDIR(target.st_mode))
        return &list->left_out[LEFT_OUT_LINK];
    if (!input_format_reads_name(name))
        return &list->left_out[LEFT_OUT_UNKNOWN];
    if (exists && !S_ISREG(target.st_mode))
        return &list->left_out[LEFT_OUT_SPECIAL];
    if (is_readme(name))
        return &list->left_out[LEFT_OUT_NOTES];
    return list->is_own(list->context, path) ? &list->left_out[LEFT_OUT_OWN] : &list->documents;
}

/* Sorts one entry of a folder into its list. Names that start with ~$ count as hidden, since Office
 * keeps such a lock file beside each file that is open. */
static void take_entry(document_list *list, const char *folder, const char *name, buffer *folders)
{
    struct stat status;
    listed_document entry = {.path = join(list, folder, name)};
    if (!entry.path)
        return;
    if (name[0] == '.' || span_starts_with(span_of(name), SPAN("~$")))
        add_entry(list, &list->left_out[LEFT_OUT_HIDDEN], entry);
    else if (lstat(entry.path, &status) != 0)
        refuse_by_errno(list, entry.path, "cannot read the file");
    else
        add_entry(list, S_ISDIR(status.st_mode) ? folders : place_of_file(list, entry.path, name),
                  entry);
}

/* Lists one folder. The folders in it are added to `folders` for later, so that no nesting uses up
 * the stack or the descriptors. */
static void read_folder(document_list *list, const char *path, buffer *folders)
{
    DIR *folder = opendir(path);
    if (!folder) {
        refuse_by_errno(list, path, "cannot list the folder");
        return;
    }
    for (bool has_more = true; has_more && !list->failed;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        has_more = entry != NULL;
        if (!entry && errno)
            refuse_by_errno(list, path, "cannot list the folder");
        else if (entry && strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            take_entry(list, path, entry->d_name, folders);
    }
    closedir(folder);
}

/* Whether a Markdown file holds no data. One that cannot be read does not count as prose, so that
 * it stays a document and is an error. */
static bool holds_only_prose(const char *path)
{
    input file = input_from_file(ROLE_DOCUMENT, path);
    arena scratch = {0};
    span text;
    fault ignored;
    bool is_prose = !file.unreadable &&
                    decode_text(input_bytes(&file), NULL, &scratch, &text, &ignored) &&
                    reply_is_prose(text);
    arena_free(&scratch);
    input_free(&file);
    return is_prose;
}

/* Whether the documents from index `first` on are of other formats, with only prose among them. */
static bool markdown_is_notes(const document_list *list, size_t first)
{
    const listed_document *each = document_list_each(list);
    bool has_other = false;
    for (size_t i = first; i < document_list_count(list); i++)
        has_other |= !is_markdown(each[i].path);
    for (size_t i = first; has_other && i < document_list_count(list); i++)
        if (is_markdown(each[i].path) && (each[i].refusal || !holds_only_prose(each[i].path)))
            return false;
    return has_other;
}

static void leave_out_markdown(document_list *list, size_t first)
{
    listed_document *each = (listed_document *)list->documents.bytes;
    size_t kept = first;
    for (size_t i = first; i < document_list_count(list); i++)
        if (is_markdown(each[i].path))
            add_entry(list, &list->left_out[LEFT_OUT_NOTES], each[i]);
        else
            each[kept++] = each[i];
    list->documents.length = kept * sizeof *each;
}

void document_list_add(document_list *list, const char *operand)
{
    listed_document given = {.path = operand};
    if (!path_is_folder(operand)) {
        add_entry(list, &list->documents, given);
        return;
    }
    size_t start = list->documents.length;
    buffer folders = {0};
    list->has_folder = true;
    add_entry(list, &folders, given);
    for (size_t i = 0; i < folders.length / sizeof given; i++)
        read_folder(list, ((const listed_document *)folders.bytes)[i].path, &folders);
    buffer_free(&folders);
    if (markdown_is_notes(list, start / sizeof given))
        leave_out_markdown(list, start / sizeof given);
    given.refusal = "the folder holds no document; `vetbox validate --help` lists the extensions";
    if (list->documents.length == start)
        add_entry(list, &list->documents, given);
    sort_entries(&list->documents, start);
    for (size_t i = 0; i < LEFT_OUT_KINDS; i++)
        sort_entries(&list->left_out[i], 0);
}

void document_list_add_left_out(buffer *out, const document_list *list)
{
    static const char *const reasons[LEFT_OUT_KINDS] = {
        [LEFT_OUT_UNKNOWN] = "not a format that vetbox reads",
        [LEFT_OUT_NOTES] = "notes, not a document",
        [LEFT_OUT_HIDDEN] = "hidden, or a lock file",
        [LEFT_OUT_LINK] = "a link to a folder",
        [LEFT_OUT_SPECIAL] = "not a regular file",
        [LEFT_OUT_OWN] = "used or written by this command",
    };
    const char *before = "";
    for (size_t kind = 0; kind < LEFT_OUT_KINDS; kind++) {
        const listed_document *each = (const listed_document *)list->left_out[kind].bytes;
        size_t count = list->left_out[kind].length / sizeof *each;
        if (!count)
            continue;
        buffer_add_string(out, before);
        listing names = {.out = out, .separator = ", "};
        for (size_t i = 0; i < count; i++)
            if (listing_next(&names))
                text_add_escaped(out, span_of(each[i].path));
        listing_finish(&names);
        buffer_printf(out, " (%s)", reasons[kind]);
        before = "; ";
    }
}

void document_list_free(document_list *list)
{
    buffer_free(&list->documents);
    for (size_t i = 0; i < LEFT_OUT_KINDS; i++)
        buffer_free(&list->left_out[i]);
    arena_free(&list->pool);
}
