/* Builds the tree that rules see from a finished study. Each object in it has the offset of the
 * file, line or command that it stands for, so a finding on it points into the diff. */
#include "gate/edits/study.h"

#include "base/text.h"
#include "formats/builder.h"

static void put_flag(tree_builder *out, const char *key, bool flag)
{
    builder_put(out, span_of(key), builder_flag(out, flag));
}

/* The text is copied, since the study's memory is freed before the view is used. */
static void put_text(tree_builder *out, const char *key, span text)
{
    buffer_add(&out->spelling, text);
    builder_put(out, span_of(key),
                text.length ? builder_spelt(out, VALUE_TEXT) : builder_text(out, SPAN("")));
}

/* Opens the object that stands for `source`, with the members of that which `keys` names. One that
 * it lacks becomes null. `keys` ends with NULL. */
static size_t open_like(tree_builder *out, const value *source, const char *const *keys)
{
    size_t mark = builder_open(out);
    out->offset = source->offset;
    for (; *keys; keys++) {
        const value *found = value_get(source, span_of(*keys));
        builder_put(out, span_of(*keys), found ? *found : builder_null(out));
    }
    return mark;
}

static value signs_value(tree_builder *out, const study *job, sign_set signs)
{
    size_t mark = builder_open(out);
    for (size_t i = 0; signs && i < job->sign_count; i++)
        if (signs >> i & 1U)
            builder_add(out, builder_text(out, job->sign_names[i]));
    return builder_close_list(out, mark);
}

static value line_value(tree_builder *out, const study *job, const diff_line *line, side_id side)
{
    const statement *code = line->as[side].in;
    span own_code = code && code->changed == line ? code->code : text_trimmed(line->text);
    span about = line->about.length ? line->about : own_code;

    size_t mark = open_like(out, line->node, (const char *const[]){"line", "text", NULL});
    builder_put(out, SPAN("signs"), signs_value(out, job, line->signs));
    put_text(out, "code", line->signs ? about : SPAN(""));
    put_text(out, "becomes", line->becomes);
    put_flag(out, "is_test_code", code && code->is_test_code);
    put_flag(out, "is_in_test", code && code->is_in_test);
    put_flag(out, "is_fresh", code && code->is_fresh);
    put_flag(out, "is_in_new_loop", code && code->is_in_new_loop);
    put_flag(out, "is_conditional", code && code->is_conditional);
    put_flag(out, "may_cut_short", code && may_cut_short(code));
    return builder_close_object(out, mark);
}

static value lines_value(tree_builder *out, const study *job, const changed_file *file,
                         side_id side)
{
    size_t mark = builder_open(out);
    for (size_t i = 0; i < file->changed[side].count; i++)
        builder_add(out, line_value(out, job, &file->changed[side].each[i], side));
    out->offset = file->node->offset;
    return builder_close_list(out, mark);
}

static value file_value(tree_builder *out, const study *job, const changed_file *file)
{
    static const char *const kept[] = {"path", "status", "mode", "old_mode", "binary", NULL};
    const language *own = file->as[AFTER].language;
    const value *old_path = value_get(file->node, SPAN("old_path"));

    size_t mark = open_like(out, file->node, kept);
    builder_put(out, SPAN("old_path"),
                value_is(old_path, VALUE_TEXT) ? *old_path : *value_get(file->node, SPAN("path")));
    put_text(out, "language", own ? value_span(own->name) : SPAN(""));
    put_flag(out, "is_test", file->as[AFTER].is_test);
    put_flag(out, "was_test", file->as[BEFORE].is_test);
    put_flag(out, "is_setup", file->as[AFTER].is_setup);
    put_flag(out, "is_collected", file->as[AFTER].is_collected);
    put_flag(out, "was_collected", file->as[BEFORE].is_collected);
    put_flag(out, "is_beside_new_manifest", file->is_beside_new_manifest);
    builder_put(out, SPAN("removed"), lines_value(out, job, file, BEFORE));
    builder_put(out, SPAN("added"), lines_value(out, job, file, AFTER));
    return builder_close_object(out, mark);
}

static value command_value(tree_builder *out, study *job, const value *command)
{
    static const char *const kept[] = {"name",   "status",  "status_before", "problem",
                                       "hidden", "scripts", "tests",         NULL};
    static const char *const list_keys[RESULT_LIST_COUNT] = {
        [TESTS_FAILING] = "failing",
        [TESTS_TOLERATED] = "tolerated",
        [TESTS_SKIPPED] = "skipped",
        [TESTS_GONE] = "gone",
    };
    test_list lists[RESULT_LIST_COUNT] = {0};
    sort_results(job, command, lists);

    size_t mark = open_like(out, command, kept);
    for (size_t list = 0; list < RESULT_LIST_COUNT; list++) {
        size_t list_mark = builder_open(out);
        for (size_t i = 0; i < lists[list].count; i++)
            builder_add(out, lists[list].each[i]);
        builder_put(out, span_of(list_keys[list]), builder_close_list(out, list_mark));
    }
    return builder_close_object(out, mark);
}

value build_view(study *job, const value *root, arena *pool)
{
    tree_builder out = {.pool = pool};
    const value *commands = value_get(root, SPAN("verify"));
    size_t mark = builder_open(&out);

    for (size_t i = 0; i < job->file_count; i++)
        builder_add(&out, file_value(&out, job, &job->files[i]));
    out.offset = root->offset;
    value files = builder_close_list(&out, mark);

    for (size_t i = 0; !job->failed && i < value_length(commands); i++)
        builder_add(&out, command_value(&out, job, value_item(commands, i)));
    out.offset = root->offset;
    value verify = builder_close_list(&out, mark);

    builder_put(&out, SPAN("files"), files);
    builder_put(&out, SPAN("verify"), verify);
    value view = builder_close_object(&out, mark);
    job->failed |= !builder_finish(&out, job->error);
    return view;
}
