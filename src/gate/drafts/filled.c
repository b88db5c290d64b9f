/* A drafted schedule with its dates filled in. */
#include "gate/drafts/drafts.h"

#include "gate/drafts/view.h"
#include "model/show.h"

/* Puts the computed figure under each of `keys` that `node` lacks. They end with NULL. */
static void put_absent(tree_builder *out, const value *node, const value *computed,
                       const char *const *keys)
{
    for (; *keys; keys++)
        if (!value_get(node, span_of(*keys)))
            builder_put(out, span_of(*keys), *value_get(computed, span_of(*keys)));
}

static value fill_task(tree_builder *out, const value *task, const value *computed)
{
    size_t mark = builder_open(out);
    for (size_t i = 0; i < value_length(task); i++) {
        span key = value_span(value_key_at(task, i));
        const value *right = value_get(computed, key);
        builder_put(out, key, right ? *right : *value_member_at(task, i));
        if (span_is(key, "duration_days"))
            put_absent(out, task, computed, (const char *[]){"start", "end", NULL});
    }
    return builder_close_object(out, mark);
}

static value fill_tasks(tree_builder *out, const value *tasks, const value *viewed)
{
    size_t mark = builder_open(out);
    for (size_t i = 0; i < value_length(tasks); i++)
        builder_add(out, fill_task(out, value_item(tasks, i),
                                   value_get(value_item(viewed, i), SPAN(COMPUTED))));
    return builder_close_list(out, mark);
}

static bool refuse(const value *computed, fault *error)
{
    const value *doubted = value_get(computed, SPAN("doubted"));
    if (doubted)
        return fault_set(error, "task %s cannot be placed by its duration and its links",
                         value_show(doubted).text);
    return fault_set(error, "a draft needs a start, a calendar that can be read, and tasks");
}

bool draft_fill(const value *draft, const value *view, arena *pool, value *filled, fault *error)
{
    const value *computed = value_get(view, SPAN(COMPUTED));
    const value *end = value_get(computed, SPAN("end"));
    if (!end)
        return refuse(computed, error);
    tree_builder out = {.pool = pool};
    size_t mark = builder_open(&out);
    for (size_t i = 0; i < value_length(draft); i++) {
        span key = value_span(value_key_at(draft, i));
        value member = span_is(key, "end") ? *end : *value_member_at(draft, i);
        if (span_is(key, "tasks"))
            member = fill_tasks(&out, &member, value_get(view, key));
        builder_put(&out, key, member);
        if (span_is(key, "start"))
            put_absent(&out, draft, computed, (const char *[]){"end", NULL});
    }
    *filled = builder_close_object(&out, mark);
    return builder_finish(&out, error);
}
