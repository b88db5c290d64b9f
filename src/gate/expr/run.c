#include "gate/expr/run.h"

void expr_run_start(expr_run *run, expr_inputs inputs)
{
    *run = (expr_run){
        .inputs = inputs,
        .steps_left = rule_allowance(inputs.size),
        .epochs = {1, 1, 1},
        .building_for = EXPR_FOR_SELF,
    };
}

void expr_run_free(expr_run *run)
{
    for (size_t i = 0; i < COUNT_OF(run->pools); i++)
        arena_free(&run->pools[i]);
    regex_matcher_free(&run->matcher);
}

void run_blame(expr_run *run, const datum *culprit)
{
    run->at = culprit && culprit->is_in_document ? culprit->node : NULL;
}

bool run_fail(expr_run *run, const datum *culprit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fault_vat(&run->error, (position){0}, format, arguments);
    va_end(arguments);
    run_blame(run, culprit);
    return false;
}

bool run_out_of_steps(expr_run *run)
{
    run->steps_left = 0;
    run->cannot_go_on = true;
    return run_fail(run, NULL,
                    "it has spent its allowance of %llu steps, so the rule stops here; avoid going "
                    "through a long list once for each item of another",
                    (unsigned long long)rule_allowance(run->inputs.size));
}

bool run_out_of_memory(expr_run *run)
{
    run->cannot_go_on = true;
    run->at = NULL;
    return fault_out_of_memory(&run->error);
}

void *run_alloc(expr_run *run, size_t size)
{
    if (!run_spend(run, size))
        return NULL;
    void *block = arena_alloc(run_pool(run), size);
    if (!block)
        run_out_of_memory(run);
    return block;
}

bool run_copy_text(expr_run *run, span text, datum *out)
{
    char *copy = run_alloc(run, text.length);
    return copy && datum_set_text(out, (span){memcpy(copy, text.bytes, text.length), text.length});
}

static void forget(expr_run *run, expr_lifetime lifetime)
{
    run->epochs[lifetime]++;
    if (run->pools[lifetime].used)
        arena_reset(&run->pools[lifetime]);
}

void run_move_to(expr_run *run, const value *self, const trail *where)
{
    const value *parent = trail_parent(where);
    if (parent != run->parent)
        forget(run, EXPR_FOR_PARENT);
    forget(run, EXPR_FOR_SELF);
    run->self = self;
    run->parent = parent;
    run->at = NULL;
}

/* As hash_map_slot(), but makes the map at its first use, since most runs need none. */
static const void **find_slot(expr_run *run, hash_map *map, span key)
{
    if (map->pool || hash_map_init(map, &run->pools[EXPR_FOR_RUN], 0))
        return hash_map_slot(map, key);
    *map = (hash_map){0};
    return NULL;
}

const void **run_pattern_slot(expr_run *run, span pattern)
{
    if (!run_scan(run, pattern.length))
        return NULL;
    const void **slot = find_slot(run, &run->patterns, pattern);
    return slot || run_out_of_memory(run) ? slot : NULL;
}

static memo *find_memo(expr_run *run, const void *owner)
{
    const void **slot = find_slot(run, &run->memos, hash_map_address_key(&owner));
    if (slot && !*slot)
        *slot = arena_zeroed(&run->pools[EXPR_FOR_RUN], 1, sizeof(memo));
    return slot ? (memo *)*slot : NULL;
}

memo *run_memo(expr_run *run, const void *owner, expr_lifetime lifetime, bool *is_new)
{
    memo *found = find_memo(run, owner);
    if (!found) {
        run_out_of_memory(run);
        return NULL;
    }
    *is_new = found->epoch != run->epochs[lifetime];
    if (*is_new)
        *found = (memo){.epoch = run->epochs[lifetime]};
    return found;
}
