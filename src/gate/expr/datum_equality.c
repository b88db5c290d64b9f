/* Decides whether two values are equal. An expression can wrap a list in further lists again and
 * again, so no limit bounds the depth of what it builds. The comparison therefore keeps its own
 * stack, and does not recurse. */
#include "gate/expr/datum.h"

#include "base/memory.h"
#include "base/stack.h"
#include "gate/expr/run.h"

/* Two lists, or two objects, of one length, and the index of the next parts to compare. */
typedef struct {
    datum a, b;
    size_t next;
} open_pair;

enum { PAIRS_WITHOUT_HEAP = 8 };

/* The pairs that are being compared, from the outermost in. */
typedef struct {
    open_pair *each; /* `first_few`, until they are too few */
    size_t count, capacity;
    open_pair first_few[PAIRS_WITHOUT_HEAP];
} pair_stack;

static void free_pairs(pair_stack *pairs)
{
    if (pairs->each != pairs->first_few)
        memory_free(pairs->each);
}

static bool push_pair(expr_run *run, pair_stack *pairs, const datum *a, const datum *b)
{
    if (pairs->count == pairs->capacity) {
        open_pair *larger = memory_alloc(2 * pairs->capacity * sizeof *larger);
        if (!larger)
            return run_out_of_memory(run);
        memcpy(larger, pairs->each, pairs->count * sizeof *larger);
        free_pairs(pairs);
        pairs->each = larger;
        pairs->capacity *= 2;
    }
    pairs->each[pairs->count++] = (open_pair){*a, *b, 0};
    return true;
}

/* Compares two plain values wholly, and two lists or objects only by their lengths. */
static inline bool compare_outsides(expr_run *run, const datum *a, const datum *b, bool *same)
{
    *same = a->kind == b->kind;
    if (!run_spend(run, 1))
        return false;
    switch (*same ? a->kind : DATUM_NULL) {
    case DATUM_FLAG:
        *same = a->flag == b->flag;
        return true;
    case DATUM_NUMBER:
        *same = decimal_compare(a->number, b->number) == 0;
        return true;
    case DATUM_TEXT:
        *same = span_equals(a->text, b->text);
        return a->text.length != b->text.length || run_scan(run, a->text.length);
    case DATUM_DATE:
        *same = instant_since(datum_instant(a), datum_instant(b)) == 0;
        return datum_check_zones(run, a->date, b->date);
    case DATUM_DURATION:
        *same = a->duration == b->duration;
        return true;
    case DATUM_LIST:
    case DATUM_OBJECT:
        *same = a->count == b->count;
        return true;
    default:
        return true;
    }
}

/* Takes the next two items, or the next member of `a` and its namesake in `b`. Looking up a key
 * calls datum_equals() again, but only one level deep, since a key is never a list or an object. */
static bool take_parts(expr_run *run, open_pair *pair, datum parts[2], bool *has_both)
{
    size_t index = pair->next++;
    if (pair->a.kind == DATUM_LIST)
        return datum_item(run, &pair->a, index, &parts[0]) &&
               datum_item(run, &pair->b, index, &parts[1]);
    datum key;
    return datum_item(run, &pair->a, index, &key) &&
           datum_find(run, &pair->a, &key, has_both, &parts[0]) &&
           datum_find(run, &pair->b, &key, has_both, &parts[1]);
}

static bool compare_next_parts(expr_run *run, pair_stack *pairs, bool *same)
{
    datum parts[2] = {0};
    if (!take_parts(run, &pairs->each[pairs->count - 1], parts, same) ||
        (*same && !compare_outsides(run, &parts[0], &parts[1], same)))
        return false;
    return !*same || !datum_is_container(&parts[0]) || push_pair(run, pairs, &parts[0], &parts[1]);
}

OWN_FRAME static bool compare_insides(expr_run *run, const datum *a, const datum *b, bool *same)
{
    pair_stack pairs; /* not zeroed, since that would cost more than most comparisons do */
    pairs.each = pairs.first_few;
    pairs.count = 0;
    pairs.capacity = PAIRS_WITHOUT_HEAP;
    bool ok = push_pair(run, &pairs, a, b);
    while (ok && *same && pairs.count) {
        const open_pair *innermost = &pairs.each[pairs.count - 1];
        if (innermost->next == innermost->a.count)
            pairs.count--;
        else
            ok = compare_next_parts(run, &pairs, same);
    }
    free_pairs(&pairs);
    return ok;
}

bool datum_equals(expr_run *run, const datum *a, const datum *b, bool *same)
{
    if (!datum_is_container(a))
        return compare_outsides(run, a, b, same);
    return compare_outsides(run, a, b, same) && (!*same || compare_insides(run, a, b, same));
}
