/* Changes to the links into a task. Two tasks may be joined by several links, so the links from one
 * predecessor are paired in three rounds: those that are equal, those of one type, and any
 * others. */
#include "gate/compare/pairing.h"

#include "gate/schedule/lag_words.h"
#include "gate/schedule/tree_figures.h"
#include "gate/schedule/words.h"
#include "model/show.h"

#include <stdlib.h>

typedef struct {
    span key; /* the text of the predecessor's id */
    const value *id;
    const schedule_link *link;
    int32_t percent;
    bool is_paired;
} link_entry;

typedef struct {
    link_entry *next, *end;
} link_run;

static int compare_keys(span a, span b)
{
    int order = memcmp(a.bytes, b.bytes, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static int compare_types(const link_entry *a, const link_entry *b)
{
    return (a->link->type > b->link->type) - (a->link->type < b->link->type);
}

static int compare_contents(const link_entry *a, const link_entry *b)
{
    int64_t lag = a->link->lag;
    int64_t other = b->link->lag;
    if (compare_types(a, b))
        return compare_types(a, b);
    if (lengths_differ(lag, other) && !(a->percent && a->percent == b->percent))
        return lag < other ? -1 : 1;
    return lag ? a->link->is_elapsed - b->link->is_elapsed : 0;
}

static int compare_nothing(const link_entry *a, const link_entry *b)
{
    (void)a;
    (void)b;
    return 0;
}

static int compare_entries(const void *left, const void *right)
{
    const link_entry *a = left;
    const link_entry *b = right;
    int order = compare_keys(a->key, b->key);
    if (!order)
        order = compare_types(a, b);
    if (!order)
        order = (a->link->lag > b->link->lag) - (a->link->lag < b->link->lag);
    return order ? order : (a->link > b->link) - (a->link < b->link);
}

static link_run sorted_links(pairing *in, const schedule_task *task, arena *scratch)
{
    size_t count = task ? task->link_count : 0;
    link_entry *all = arena_alloc(scratch, (count + 1) * sizeof *all);
    for (size_t i = 0; all && i < count; i++) {
        const value *id = link_id(link_origin(task, &task->links[i]));
        span key = id_text(id, &in->work);
        key.bytes = id->kind == VALUE_TEXT ? key.bytes : arena_string(scratch, key);
        const task_record *record = task->details->record;
        all[i] =
            (link_entry){key, id, &task->links[i], record ? record->links[i].percent : 0, false};
        all = key.bytes ? all : NULL;
    }
    in->out.failed |= !all;
    if (!all)
        return (link_run){0};
    qsort(all, count, sizeof *all, compare_entries);
    return (link_run){all, all + count};
}

static value link_value(pairing *in, const link_entry *entry)
{
    tree_builder *out = &in->out;
    if (!entry)
        return builder_null(out);
    size_t mark = builder_open(out);
    builder_put(out, SPAN("type"), builder_text(out, span_of(link_type_words[entry->link->type])));
    builder_put(out, SPAN("lag_hours"), length_value(out, entry->link->lag, SECONDS_PER_HOUR));
    if (entry->link->is_elapsed)
        builder_put(out, SPAN("elapsed"), builder_flag(out, true));
    return builder_close_object(out, mark);
}

static void add_link(pairing *in, const link_entry *entry, worded_lag lag)
{
    buffer_add_string(&in->words, link_type_words[entry->link->type]);
    lag_add_clause(&in->words, lag);
}

/* Adds " went from X to Y". If the two lags have days of different lengths, which could hide the
 * change, they are told in hours. */
static void add_link_change(pairing *in, task_pair pair, const link_entry *old,
                            const link_entry *new)
{
    worded_lag from = lag_of_link(in->old.model, pair.old, old->link);
    worded_lag to = lag_of_link(in->new.model, pair.new, new->link);
    if (from.day_seconds && to.day_seconds && from.day_seconds != to.day_seconds)
        from.day_seconds = to.day_seconds = 0;
    buffer_add_string(&in->words, " went from ");
    add_link(in, old, from);
    buffer_add_string(&in->words, " to ");
    add_link(in, new, to);
    buffer_add_string(&in->words, from.seconds && !to.seconds ? " with no lag" : "");
}

static void add_predecessor(pairing *in, const update *side, const link_entry *entry)
{
    const schedule_task *task = task_index_find(&side->by_id, entry->id);
    if (task)
        pairing_add_task(in, side, task);
    else
        buffer_add_string(&in->words, value_show_bare(entry->id).text);
}

static void record_link(pairing *in, task_pair pair, const link_entry *old, const link_entry *new)
{
    const link_entry *entry = new ? new : old;
    change found = {!old   ? CHANGE_LINK_ADDED
                    : !new ? CHANGE_LINK_DELETED
                           : CHANGE_LINK_CHANGED,
                    pair.new ? pair.new : pair.old, .predecessor = entry->id,
                    .from = link_value(in, old)};
    found.to = link_value(in, new);
    buffer_add_string(&in->words, "its link from ");
    add_predecessor(in, new ? &in->new : &in->old, entry);
    if (old && new) {
        add_link_change(in, pair, old, new);
    } else {
        buffer_add_string(&in->words, " (");
        add_link(in, entry,
                 new ? lag_of_link(in->new.model, pair.new, new->link)
                     : lag_of_link(in->old.model, pair.old, old->link));
        buffer_add_string(&in->words, new ? ") was added" : ") was deleted");
    }
    pairing_record(in, found);
}

/* Pairs the unpaired links that have one predecessor and that `order` finds alike, and records
 * those that changed. Both runs are sorted, so one walk is enough. */
static void pair_alike(pairing *in, task_pair pair, link_run old, link_run new,
                       int (*order)(const link_entry *, const link_entry *))
{
    while (old.next != old.end && new.next != new.end) {
        int side = compare_keys(old.next->key, new.next->key);
        if (old.next->is_paired || new.next->is_paired)
            side = old.next->is_paired ? -1 : 1;
        else if (!side)
            side = order(old.next, new.next);
        if (!side && compare_contents(old.next, new.next))
            record_link(in, pair, old.next, new.next);
        if (!side)
            old.next->is_paired = new.next->is_paired = true;
        old.next += side <= 0;
        new.next += side >= 0;
    }
}

void compare_links(pairing *in, task_pair pair)
{
    arena_reset(&in->scratch);
    link_run old = sorted_links(in, pair.old, &in->scratch);
    link_run new = sorted_links(in, pair.new, &in->scratch);
    pair_alike(in, pair, old, new, compare_contents);
    pair_alike(in, pair, old, new, compare_types);
    pair_alike(in, pair, old, new, compare_nothing);
    for (; old.next != old.end; old.next++)
        if (!old.next->is_paired)
            record_link(in, pair, old.next, NULL);
    for (; new.next != new.end; new.next++)
        if (!new.next->is_paired)
            record_link(in, pair, NULL, new.next);
}
