/* Takes the files from the tree of a diff, studies them, and builds the view that rules see. */
#include "gate/edits/edits.h"

#include "base/text.h"
#include "gate/edits/study.h"

enum { MOST_MEMBERS = 16 };

/* An object of the view, while it is built. */
typedef struct {
    study *job;
    arena *pool;
    const value *source; /* whose place it has */
    value keys_and_values[2 * MOST_MEMBERS];
    size_t count;
} members;

static bool refuse(study *job, const char *what)
{
    if (!job->failed)
        fault_set(job->error,
                  "this is no change to code, since %s; give a diff as git writes one, with "
                  "--input-format diff if its name does not end in .diff or .patch",
                  what);
    job->failed = true;
    return false;
}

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
            refuse(job, "a file lacks its lists of lines");
        return (line_list){0};
    }
    line_list lines = {study_alloc(job, value_length(list), sizeof(diff_line)), 0};
    for (; !job->failed && lines.count < value_length(list); lines.count++) {
        const value *node = value_item(list, lines.count);
        if (!has_kind(node, "text", VALUE_TEXT)) {
            refuse(job, "a line has no text");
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
        refuse(job, "a file has no path or no status");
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

static void put(members *object, const char *key, value member)
{
    object->keys_and_values[object->count++] =
        value_make(VALUE_TEXT, key, strlen(key), object->source->offset);
    object->keys_and_values[object->count++] = member;
}

static void put_flag(members *object, const char *key, bool flag)
{
    put(object, key, value_make(flag ? VALUE_TRUE : VALUE_FALSE, NULL, 0, object->source->offset));
}

static void put_text(members *object, const char *key, span text)
{
    const char *copy = text.length ? arena_string(object->pool, text) : "";
    if (!copy)
        study_out_of_memory(object->job);
    put(object, key, value_make(VALUE_TEXT, copy, copy ? text.length : 0, object->source->offset));
}

static void put_list(members *object, const char *key, const value *items, size_t count)
{
    value list = value_make(VALUE_LIST, NULL, 0, object->source->offset);
    if (count && !object->job->failed && !value_fill_list(&list, items, count, object->pool))
        study_out_of_memory(object->job);
    put(object, key, list);
}

/* Takes members over from the source, with null for those that it lacks. */
static void keep(members *object, const char *const *keys)
{
    for (; *keys; keys++) {
        const value *found = value_get(object->source, span_of(*keys));
        put(object, *keys,
            found ? *found : value_make(VALUE_NULL, NULL, 0, object->source->offset));
    }
}

/* `model` is NULL, or an object with the same keys. */
static value finish(members *object, const value *model)
{
    value made = value_make(VALUE_OBJECT, NULL, 0, object->source->offset);
    if (!object->job->failed &&
        !(model ? value_fill_object_like(&made, object->keys_and_values, model, object->pool)
                : value_fill_object(&made, object->keys_and_values, object->count, object->pool)))
        study_out_of_memory(object->job);
    return made;
}

static value view_line(const members *file, const diff_line *line, side_id side, const value *model)
{
    const study *job = file->job;
    const statement *code = line->as[side].in;
    members object = {file->job, file->pool, .source = line->node};
    value signs[MOST_SIGNS];
    size_t count = 0;
    for (size_t i = 0; line->signs && i < job->sign_count; i++)
        if (line->signs >> i & 1U)
            signs[count++] = value_make(VALUE_TEXT, job->sign_names[i].bytes,
                                        job->sign_names[i].length, line->node->offset);
    span own_code = code && code->changed == line ? code->code : text_trimmed(line->text);
    span about = line->about.length ? line->about : own_code;
    keep(&object, (const char *const[]){"line", "text", NULL});
    put_list(&object, "signs", signs, count);
    put_text(&object, "code", count ? about : SPAN(""));
    put_text(&object, "becomes", line->becomes);
    put_flag(&object, "is_test_code", code && code->is_test_code);
    put_flag(&object, "is_in_test", code && code->is_in_test);
    put_flag(&object, "is_fresh", code && code->is_fresh);
    put_flag(&object, "is_in_new_loop", code && code->is_in_new_loop);
    put_flag(&object, "is_conditional", code && code->is_conditional);
    put_flag(&object, "may_cut_short", code && may_cut_short(code));
    return finish(&object, model);
}

static void put_lines(members *object, const char *key, line_list lines, side_id side)
{
    value *items = study_alloc(object->job, lines.count, sizeof *items);
    for (size_t i = 0; !object->job->failed && i < lines.count; i++)
        items[i] = view_line(object, &lines.each[i], side, i ? items : NULL);
    put_list(object, key, items, lines.count);
}

static value view_file(const members *root, const changed_file *file)
{
    members object = {root->job, root->pool, .source = file->node};
    const language *own = file->as[AFTER].language;
    const value *old_path = value_get(file->node, SPAN("old_path"));
    keep(&object, (const char *const[]){"path", "status", "mode", "old_mode", "binary", NULL});
    put(&object, "old_path",
        value_is(old_path, VALUE_TEXT) ? *old_path : *value_get(file->node, SPAN("path")));
    put_text(&object, "language", own ? value_span(own->name) : SPAN(""));
    put_flag(&object, "is_test", file->as[AFTER].is_test);
    put_flag(&object, "was_test", file->as[BEFORE].is_test);
    put_flag(&object, "is_setup", file->as[AFTER].is_setup);
    put_flag(&object, "is_collected", file->as[AFTER].is_collected);
    put_flag(&object, "was_collected", file->as[BEFORE].is_collected);
    put_flag(&object, "is_beside_new_manifest", file->is_beside_new_manifest);
    put_lines(&object, "removed", file->changed[BEFORE], BEFORE);
    put_lines(&object, "added", file->changed[AFTER], AFTER);
    return finish(&object, NULL);
}

static bool is_result(const value *test, const char *key)
{
    const value *result = value_get(test, span_of(key));
    return value_is(result, VALUE_NULL) || value_is_text(result, "passed") ||
           value_is_text(result, "failed") || value_is_text(result, "skipped");
}

static value view_command(const members *root, const value *command)
{
    static const char *const list_keys[RESULT_LIST_COUNT] = {
        [TESTS_FAILING] = "failing",
        [TESTS_TOLERATED] = "tolerated",
        [TESTS_SKIPPED] = "skipped",
        [TESTS_GONE] = "gone",
    };
    members object = {root->job, root->pool, .source = command};
    const value *tests = value_get(command, SPAN("tests"));
    bool is_sound = value_is(tests, VALUE_LIST);
    for (size_t i = 0; is_sound && i < value_length(tests); i++) {
        const value *test = value_item(tests, i);
        is_sound = has_kind(test, "id", VALUE_TEXT) && is_result(test, "before") &&
                   is_result(test, "after");
    }
    test_list lists[RESULT_LIST_COUNT] = {0};
    if (is_sound || refuse(root->job, "the tests of a verify command cannot be read"))
        sort_results(root->job, command, lists);
    keep(&object, (const char *const[]){"name", "status", "status_before", "problem", "hidden",
                                        "scripts", "tests", NULL});
    for (size_t i = 0; i < RESULT_LIST_COUNT; i++)
        put_list(&object, list_keys[i], lists[i].each, lists[i].count);
    return finish(&object, NULL);
}

static value view_change(members *root, const value *commands)
{
    study *job = root->job;
    value *files = study_alloc(job, job->file_count, sizeof *files);
    for (size_t i = 0; !job->failed && i < job->file_count; i++)
        files[i] = view_file(root, &job->files[i]);
    put_list(root, "files", files, job->file_count);
    value *verify = study_alloc(job, value_length(commands), sizeof *verify);
    for (size_t i = 0; !job->failed && i < value_length(commands); i++)
        verify[i] = view_command(root, value_item(commands, i));
    put_list(root, "verify", verify, value_length(commands));
    return finish(root, NULL);
}

bool edits_view(const value *root, const value *vars, arena *pool, value *view, fault *error)
{
    arena scratch = {0};
    study job = {&scratch, error, .vars = vars};
    if (!has_kind(root, "files", VALUE_LIST) || !has_kind(root, "verify", VALUE_LIST))
        return refuse(&job, "it lacks the list of files or of verify commands");
    if (languages_load(&job) && study_files(&job, value_get(root, SPAN("files"))))
        *view =
            view_change(&(members){&job, pool, .source = root}, value_get(root, SPAN("verify")));
    if (job.work.failed)
        study_out_of_memory(&job);
    buffer_free(&job.work);
    regex_matcher_free(&job.matcher);
    arena_free(&scratch);
    return !job.failed;
}
