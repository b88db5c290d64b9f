/* Takes the files and lines from the tree of a diff, and runs the steps of the study in order. */
#include "gate/edits/edits.h"

#include "gate/edits/study.h"

static size_t count_under(const value *node, const char *key)
{
    const value *found = value_get(node, span_of(key));
    size_t count = 0;
    return value_is(found, VALUE_NUMBER) && value_to_count(found, &count) ? count : 0;
}

static bool has_kind(const value *node, const char *key, value_kind kind)
{
    return value_is(value_get(node, span_of(key)), kind);
}

static line_list read_lines(study *job, const value *file, const char *key, bool is_changed)
{
    const value *list = value_get(file, span_of(key));
    if (!value_is(list, VALUE_LIST)) {
        if (list || is_changed)
            study_refuse_document(job, "a file lacks its lists of lines");
        return (line_list){0};
    }
    line_list lines = {study_alloc(job, value_length(list), sizeof(diff_line)), 0};
    for (; !job->failed && lines.count < value_length(list); lines.count++) {
        const value *node = value_item(list, lines.count);
        if (!has_kind(node, "text", VALUE_TEXT)) {
            study_refuse_document(job, "a line has no text");
            break;
        }
        lines.each[lines.count] = (diff_line){
            node,
            value_span(value_get(node, SPAN("text"))),
            count_under(node, "hunk"),
            {count_under(node, is_changed ? "line" : "old_line"), count_under(node, "line")},
            .is_changed = is_changed,
        };
    }
    return lines;
}

static void read_file(study *job, const value *node, changed_file *file)
{
    if (!has_kind(node, "path", VALUE_TEXT) || !has_kind(node, "status", VALUE_TEXT)) {
        study_refuse_document(job, "a file has no path or no status");
        return;
    }
    span path = value_span(value_get(node, SPAN("path")));
    const value *old_path = value_get(node, SPAN("old_path"));
    bool has_moved = value_is(old_path, VALUE_TEXT) && !span_equals(value_span(old_path), path);
    file->node = node;
    file->is_added = value_is_text(value_get(node, SPAN("status")), "added");
    file->as[AFTER] = role_of_path(job, path);
    file->as[BEFORE] = has_moved ? role_of_path(job, value_span(old_path)) : file->as[AFTER];
    file->changed[BEFORE] = read_lines(job, node, "removed", true);
    file->changed[AFTER] = read_lines(job, node, "added", true);
    file->context = read_lines(job, node, "context", false);
    read_statements(job, file);
    give_roles(job, file, BEFORE);
    give_roles(job, file, AFTER);
}

static bool study_files(study *job, const value *files)
{
    static void (*const steps[])(study *, changed_file *) = {note_helpers, follow_assertions,
                                                             find_losses, find_signs};
    job->files = study_alloc(job, value_length(files), sizeof(changed_file));
    for (size_t i = 0; !job->failed && i < value_length(files); i++) {
        job->files[i].index = job->file_count++;
        read_file(job, value_item(files, i), &job->files[i]);
    }
    if (job->failed)
        return false;
    find_new_packages(job);
    find_twins(job);
    for (size_t step = 0; step < COUNT_OF(steps); step++)
        for (size_t i = 0; !job->failed && i < job->file_count; i++)
            steps[step](job, &job->files[i]);
    return !job->failed;
}

bool edits_view(const value *root, const value *vars, arena *pool, value *view, fault *error)
{
    arena scratch = {0};
    study job = {&scratch, error, .vars = vars};
    if (!has_kind(root, "files", VALUE_LIST) || !has_kind(root, "verify", VALUE_LIST))
        return study_refuse_document(&job, "it lacks the list of files or of verify commands");
    if (languages_load(&job) && study_files(&job, value_get(root, SPAN("files"))))
        *view = build_view(&job, root, pool);
    if (job.work.failed)
        study_out_of_memory(&job);
    buffer_free(&job.work);
    regex_matcher_free(&job.matcher);
    arena_free(&scratch);
    return !job.failed;
}
