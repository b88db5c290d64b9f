#include "gate/schedule/calendar_lookup.h"

#include "base/suggest.h"
#include "gate/expr/run.h"
#include "model/id.h"

/* Stands in an index for a word that several calendars have. */
static const value several_calendars;

typedef struct {
    id_index by_id, by_name;
} calendar_index;

static const value *listed_calendars(const expr_run *run)
{
    const derivation *derived = run->inputs.derived;
    const value *list = derived ? value_get(&derived->document->root, SPAN("calendars")) : NULL;
    return value_is(list, VALUE_LIST) && value_length(list) ? list : NULL;
}

static bool index_by(id_index *index, const value *entry, const char *key)
{
    const value *word = value_get(entry, span_of(key));
    if (!value_is_id(word) || value_is_empty(word))
        return true;
    const void **slot = id_index_slot(index, word);
    if (slot)
        *slot = *slot ? &several_calendars : entry;
    return slot != NULL;
}

/* Returns NULL when memory runs out. */
static calendar_index *index_calendars(const value *list, arena *pool, buffer *work)
{
    calendar_index *index = arena_alloc(pool, sizeof *index);
    if (!index)
        return NULL;
    *index = (calendar_index){.by_id.work = work, .by_name.work = work};
    bool ok = hash_map_init(&index->by_id.by_text, pool, 0) &&
              hash_map_init(&index->by_name.by_text, pool, 0);
    for (size_t i = 0; ok && i < value_length(list); i++)
        ok = index_by(&index->by_id, value_item(list, i), "id") &&
             index_by(&index->by_name, value_item(list, i), "name");
    return ok ? index : NULL;
}

/* An id outranks a name. Sets `*entry` to NULL if no calendar has either. */
static bool find_entry(expr_run *run, const value *list, const value *word, const value **entry)
{
    bool is_new;
    memo *kept = run_memo(run, &several_calendars, EXPR_FOR_RUN, &is_new);
    if (!kept || !run_scan(run, value_length(word)))
        return false;
    buffer work = {0};
    if (!kept->prepared)
        kept->prepared = index_calendars(list, &run->pools[EXPR_FOR_RUN], &work);
    const calendar_index *index = kept->prepared;
    if (index) {
        span text = id_text(word, &work);
        *entry = hash_map_get(&index->by_id.by_text, text);
        if (!*entry)
            *entry = hash_map_get(&index->by_name.by_text, text);
    }
    bool ok = index && !work.failed;
    buffer_free(&work);
    return ok || run_out_of_memory(run);
}

/* Fails the run, with a suggestion. Only the first few calendars are tried for that, since this may
 * be said of every task. */
static bool unknown_calendar(expr_run *run, const value *list, const datum *word)
{
    enum { MOST_OFFERED = 16 };
    shown typed = datum_show_bare(word);
    suggestion hint = {.typed = span_of(typed.text)};
    for (size_t i = 0; i < value_length(list) && i < MOST_OFFERED; i++) {
        const value *each[] = {value_get(value_item(list, i), SPAN("id")),
                               value_get(value_item(list, i), SPAN("name"))};
        for (size_t k = 0; k < COUNT_OF(each); k++)
            if (value_is(each[k], VALUE_TEXT))
                suggestion_offer(&hint, value_span(each[k]));
    }
    return run_fail(run, word, "no entry of the document's calendars has the id or the name %s%s",
                    datum_show(word).text, suggestion_nearest(&hint).text);
}

bool calendar_look_up(expr_run *run, const datum *word, datum *found)
{
    const value *list = listed_calendars(run);
    if (!list)
        return run_fail(run, word, "the calendar %s is named, but the document lists no calendars",
                        datum_show(word).text);
    const value *spelt = datum_to_tree(run, word);
    const value *entry = NULL;
    if (!spelt || !find_entry(run, list, spelt, &entry))
        return false;
    if (entry == &several_calendars)
        return run_fail(
            run, word,
            "several of the document's calendars are called %s; give an id that only one has",
            datum_show(word).text);
    return entry ? datum_read(run, entry, true, found) : unknown_calendar(run, list, word);
}
