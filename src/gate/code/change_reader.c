#include "gate/code/change_reader.h"

#include "base/limits.h"
#include "base/pieces.h"
#include "formats/json_reader.h"
#include "gate/code/diff_reader.h"

/* A member of the line of JSON that rules rely on, and what it must be. */
typedef struct {
    const char *key;
    bool (*fits)(const value *member); /* gets NULL if it is absent */
    const char *wanted;
} member_spec;

static bool is_absent(const value *member)
{
    return !member;
}

static bool is_text(const value *member)
{
    return value_is(member, VALUE_TEXT);
}

static bool is_list(const value *member)
{
    return value_is(member, VALUE_LIST);
}

static bool is_status(const value *member)
{
    return value_is(member, VALUE_NUMBER);
}

static bool is_status_or_null(const value *member)
{
    return value_is_absent_or_null(member) || is_status(member);
}

static bool is_text_or_null(const value *member)
{
    return value_is_absent_or_null(member) || is_text(member);
}

static bool is_result_or_null(const value *member)
{
    return value_is_absent_or_null(member) ||
           (is_text(member) && span_is_among(value_span(member), "passed failed skipped"));
}

#define RESULTS "\"passed\", \"failed\", \"skipped\" or null"

static const member_spec head_members[] = {
    {"verify", is_list, "a list"},
    {"files", is_absent, "left out, since the diff gives the files"},
    {0},
};

static const member_spec command_members[] = {
    {"name", is_text, "text"},
    {"status", is_status, "a number"},
    {"status_before", is_status_or_null, "a number or null"},
    {"problem", is_text_or_null, "text or null"},
    {"tests", is_list, "a list"},
    {0},
};

static const member_spec test_members[] = {
    {"id", is_text, "text"},
    {"before", is_result_or_null, RESULTS},
    {"after", is_result_or_null, RESULTS},
    {0},
};

static bool check_members(span line, const value *object, const member_spec *specs, fault *error)
{
    for (const member_spec *spec = specs; spec->key; spec++) {
        const value *member = value_get(object, span_of(spec->key));
        if (!spec->fits(member))
            return fault_at(error, position_at(line, (member ? member : object)->offset),
                            "'%s' must be %s", spec->key, spec->wanted);
    }
    return true;
}

static bool check_head(span line, const value *head, fault *error)
{
    if (!check_members(line, head, head_members, error))
        return false;
    const value *commands = value_get(head, SPAN("verify"));
    for (size_t i = 0; i < value_length(commands); i++) {
        if (!check_members(line, value_item(commands, i), command_members, error))
            return false;
        const value *tests = value_get(value_item(commands, i), SPAN("tests"));
        for (size_t j = 0; j < value_length(tests); j++)
            if (!check_members(line, value_item(tests, j), test_members, error))
                return false;
    }
    return true;
}

/* The parser of JSON needs a NUL after its text, so it gets a copy of the line. */
static bool read_head(span line, arena *pool, value *head, fault *error)
{
    if (span_first(line) != '{')
        return fault_at(error, (position){1, 1},
                        "a change starts with one line of JSON; for a diff alone, give "
                        "--input-format diff");
    line.bytes = arena_string(pool, line);
    if (!line.bytes)
        return fault_out_of_memory(error);
    return json_read(line, LIMIT_DEPTH, pool, head, error) && check_head(line, head, error);
}

/* vetbox wrote these bytes itself, so no encoding that a policy names applies to them. */
bool change_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    (void)options;
    result->source.text = bytes;
    span diff = bytes;
    value head, files;
    if (!read_head(span_take_until(&diff, '\n'), pool, &head, error))
        return false;
    if (diff.length && !span_starts_with(diff, SPAN("diff --git ")))
        return fault_at(error, (position){2, 1}, "expected 'diff --git' after the line of JSON");
    tree_builder out = {.pool = pool};
    bool ok = diff_read_files(1, &out, result, &files, error);
    size_t mark = builder_open(&out);
    builder_put_members(&out, &head, (const char *const[]){NULL});
    builder_put(&out, SPAN("files"), files);
    result->root = builder_close_object(&out, mark);
    return builder_finish(&out, error) && ok;
}
