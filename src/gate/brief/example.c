#include "gate/brief/example.h"

#include "base/civil.h"
#include "formats/builder.h"
#include "formats/json_reader.h"
#include "gate/policy/evaluate.h"

const value *example_of_test(outliner *made, const policy_test *test)
{
    const test_input *given = &test->document;
    bool is_clean = test->expected == VERDICT_NONE && value_is_empty(test->failing);
    bool is_json = !given->format || given->format == input_formats;
    if ((test->expected != VERDICT_PASS && !is_clean) || test->vars)
        return NULL;
    if (!given->text || !is_json)
        return given->tree;
    value *root = arena_alloc(&made->pool, sizeof *root);
    span text = {arena_string(&made->pool, value_span(given->text)), value_length(given->text)};
    fault error = {.kind = FAULT_OUT_OF_MEMORY};
    if (root && text.bytes && json_read(text, LIMIT_DEPTH, &made->pool, root, &error))
        return root;
    made->failed |= error.kind == FAULT_OUT_OF_MEMORY;
    return NULL;
}

/* An example has no file, so its findings get no position. */
static position find_nowhere(const place_map *self, size_t offset, buffer *name)
{
    (void)self;
    (void)offset;
    (void)name;
    return (position){0};
}

/* A sink that only tells a lack of memory from an example that fails. */
typedef struct {
    finding_sink sink;
    outliner *made;
} memory_watch;

static void notice_lack_of_memory(finding_sink *sink, const finding *item)
{
    ((memory_watch *)sink)->made->failed |= span_is(item->message, OUT_OF_MEMORY);
}

/* Whether the policy passes `root`, with no baseline, no references and no waivers. */
static bool passes(outliner *made, const value *root, moment as_of)
{
    static const place_map nowhere = {find_nowhere};
    fault error;
    if (!policy_is_ready(made->rules, as_of, &error))
        return false;
    arena pool = {0};
    reading document = {.root = *root};
    derivation derived = {&document, .pool = &pool};
    memory_watch watch = {{.take = notice_lack_of_memory}, made};
    finding_stream stream = {.values.places = &nowhere};
    stream_add_sink(&stream, &watch.sink);
    policy_evaluate(made->rules, (expr_inputs){&derived, .as_of = as_of}, 1, &stream);
    bool does_pass = gate_decide(made->rules->gate, stream.counts) == VERDICT_PASS;
    stream_free(&stream);
    arena_free(&pool);
    return does_pass;
}

/* The state of making up a document from an outline. */
typedef struct {
    tree_builder out;
    bool has_optional_keys;
    int64_t next_day; /* each date is later than the last, which suits a start and an end */
} inventor;

/* Gives 1 if the bounds allow it, and otherwise the bound that excludes 1, or one step inside
 * that. */
static value invent_number(tree_builder *out, const demands *likely)
{
    value one = builder_count(out, 1);
    bound edge = likely->min;
    int side = 1;
    if (!edge.number || decimal_compare_written(value_span(edge.number), value_span(&one)) < 0) {
        edge = likely->max;
        side = -1;
    }
    decimal number;
    if (!edge.number ||
        side * decimal_compare_written(value_span(edge.number), value_span(&one)) < 0)
        return one;
    if (!edge.is_exclusive || !decimal_parse(value_span(edge.number), &number) ||
        !decimal_add(number, decimal_of(side), &number))
        return *edge.number;
    buffer_add_string(&out->spelling, decimal_show(number).text);
    return builder_spelt(out, VALUE_NUMBER);
}

static value invent(inventor *self, const outline *node);

static value invent_object(inventor *self, const outline *node)
{
    size_t mark = builder_open(&self->out);
    for (const outline *member = node->first_member; member; member = member->next)
        if (member->likely.is_required || (self->has_optional_keys && !member->is_recursive))
            builder_put(&self->out, member->key, invent(self, member));
    if (node->any_member && !node->first_member)
        builder_put(&self->out, outline_free_key(node), invent(self, node->any_member));
    return builder_close_object(&self->out, mark);
}

static value invent(inventor *self, const outline *node)
{
    tree_builder *out = &self->out;
    sort first = outline_first_sort(node);
    size_t mark = builder_open(out);
    if (node->likely.allowed)
        return *value_item(node->likely.allowed, 0);
    if (first == SORT_OBJECT)
        return invent_object(self, node);
    if (first == SORT_LIST) {
        if (node->items && (node->likely.is_nonempty || node->items->first_member))
            builder_add(out, invent(self, node->items));
        return builder_close_list(out, mark);
    }
    if (first != SORT_TEXT)
        return first == SORT_BOOLEAN ? builder_flag(out, true) : invent_number(out, &node->likely);
    if (!node->likely.is_date)
        return builder_text(out, SPAN("Example"));
    civil_add_date(&out->spelling, self->next_day++);
    return builder_spelt(out, VALUE_TEXT);
}

static const value *invent_document(outliner *made, bool has_optional_keys)
{
    inventor self = {
        {.pool = &made->pool}, has_optional_keys, civil_day_number((civil_date){2027, 3, 1})};
    value *root = arena_alloc(&made->pool, sizeof *root);
    if (root)
        *root = invent(&self, &made->root);
    fault error;
    made->failed |= !builder_finish(&self.out, &error) || !root;
    return made->failed || !value_is_container(root) ? NULL : root;
}

static bool try_document(outliner *made, const value *document, moment as_of, found_example *found)
{
    found->passes = document && passes(made, document, as_of);
    if (found->passes || value_is_empty(found->document))
        found->document = document;
    return found->passes;
}

found_example example_find(outliner *made, moment as_of)
{
    const policy *rules = made->rules;
    found_example found = {0};
    for (size_t round = 0; round < 2; round++)
        for (const policy_test *test = rules->tests;
             test && test < rules->tests + rules->test_count; test++)
            if (test->is_inherited == (round == 1) &&
                try_document(made, example_of_test(made, test), as_of, &found))
                return found;
    if (!try_document(made, invent_document(made, true), as_of, &found))
        try_document(made, invent_document(made, false), as_of, &found);
    return found;
}
