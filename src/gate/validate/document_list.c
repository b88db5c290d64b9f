#include "gate/validate/document_list.h"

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
    size_t length = strlen(folder);
    size_t start = length + (folder[length - 1] != '/');
    char *path = arena_alloc(&list->pool, start + strlen(name) + 1);
    list->failed |= !path;
    if (!path)
        return NULL;
    memcpy(path, folder, length + 1);
    path[start - 1] = '/';
    memcpy(path + start, name, strlen(name) + 1);
    return path;
}

static void refuse_by_errno(document_list *list, const char *path, const char *action)
{
    fault cause;
    fault_from_failed_read(&cause, action);
    const char *refusal = arena_string(&list->pool, span_of(cause.message));
    add_entry(list, &list->documents, (listed_document){path, refusal ? refusal : OUT_OF_MEMORY});
}

/* Where a file that is no folder belongs. Reading a pipe could wait for ever. A link that leads
 * nowhere stays a document, so that it is an error. */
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
    return list->is_own(list->context, path) ? &list->left_out[LEFT_OUT_OWN] : &list->documents;
}

/* Office keeps a file named ~$NAME beside each one that is open. */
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

/* Its own folders join `folders`, so that no nesting uses up the stack or the descriptors. */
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
