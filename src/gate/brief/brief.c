#include "gate/brief/brief.h"

#include "base/pieces.h"
#include "formats/json_writer.h"
#include "gate/brief/example.h"
#include "gate/brief/schemas.h"
#include "gate/brief/words.h"

const char *brief_format_at(size_t index)
{
    static const char *const names[] = {[BRIEF_TEXT] = "text",
                                        [BRIEF_SCHEMA] = "schema",
                                        [BRIEF_STRICT_SCHEMA] = "strict-schema",
                                        NULL};
    return names[index];
}

static void add_section(buffer *out, const char *heading, span lines)
{
    if (lines.length)
        buffer_printf(out, "\n## %s\n", heading);
    while (lines.length) {
        text_add_escaped(out, span_take_line(&lines));
        buffer_add_byte(out, '\n');
    }
}

/* A writer of code makes no JSON: the reader of diffs decides the keys that such rules see. A
 * policy does not say which formats it is for, so only its domain tells. */
static bool judges_code(const policy *rules)
{
    return span_is(rules->domain, "code_change");
}

static void add_shape(buffer *out, const outliner *made)
{
    buffer_add_string(out, "\n## Shape\n");
    if (judges_code(made->rules)) {
        buffer_add_string(out, "What is judged is a change to code, as `git diff` shows it.\n");
        return;
    }
    outline_add_words(out, &made->root);
    if (made->rules->shape)
        buffer_add_string(out,
                          "No other key is allowed anywhere. Null counts as leaving a key out. A "
                          "placeholder is text such as \"TBD\", \"n/a\" or \"[name]\".\n");
}

static void add_rules(buffer *out, outliner *made)
{
    add_section(out, "How it works", made->rules->guidance);
    buffer_add_string(out, "\n## Rules\n");
    rules_add_words(out, made);
}

static void add_example(buffer *out, outliner *made, moment as_of)
{
    found_example found = example_find(made, as_of);
    if (!found.document)
        return;
    buffer_add_string(out, found.passes ? "\n## An example that passes\n"
                                        : "\n## An example of the shape\nIt does not meet all of "
                                          "the rules above, as your document must.\n");
    buffer_add_string(out, "```json\n");
    json_add_readable(out, found.document);
    buffer_add_string(out, "\n```\n");
}

static void add_text(buffer *out, outliner *made, moment as_of)
{
    const policy *rules = made->rules;
    buffer_printf(out, "# What the policy %s requires\n", text_quote(rules->name).text);
    text_add_escaped(out, rules->description);
    buffer_add_string(out, rules->description.length ? "\n" : "");
    add_shape(out, made);
    add_rules(out, made);
    add_section(out, "What the check cannot know, and you must still get right",
                rules->cannot_know);
    add_example(out, made, as_of);
}

static bool add_schema(buffer *out, outliner *made, bool is_strict, fault *error)
{
    tree_builder builder = {.pool = &made->pool};
    value schema = builder_null(&builder);
    bool ok = true;
    if (is_strict)
        ok = strict_schema_of(made, &builder, &schema, error);
    else
        schema = sure_schema_of(made, &builder);
    if (!builder_finish(&builder, error) || !ok)
        return false;
    output text = {OUTPUT_IN_MEMORY, .pending = *out};
    json_write_indented(&text, &schema);
    *out = text.pending;
    buffer_add_byte(out, '\n');
    return true;
}

bool brief_add(buffer *out, const policy *rules, brief_format format, moment as_of, fault *error)
{
    outliner made = {.rules = rules};
    outliner_run(&made);
    bool ok = true;
    if (format == BRIEF_TEXT)
        add_text(out, &made, as_of);
    else
        ok = add_schema(out, &made, format == BRIEF_STRICT_SCHEMA, error);
    outliner_free(&made);
    return made.failed || out->failed ? fault_out_of_memory(error) : ok;
}

void brief_add_reminder(buffer *out, const policy *rules)
{
    outliner made = {.rules = rules};
    outliner_run(&made);
    if (outline_sorts(&made.root))
        add_shape(out, &made);
    if (rules->shape)
        add_rules(out, &made);
    out->failed |= made.failed;
    outliner_free(&made);
}
