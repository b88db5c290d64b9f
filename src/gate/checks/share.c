/* The check `share`: the percentage of items that match a condition lies within bounds. */
#include "gate/checks/checks.h"

#include "gate/expr/expr.h"
#include "model/id.h"
#include "model/show.h"

enum { ITEMS, AMONG, MATCHING, LOWEST, HIGHEST, PER, SAYING, NAMING };

static const param_spec specs[] = {
    [ITEMS] = {"items", PARAM_ITEMS, .required = true},
    [AMONG] = {"among", PARAM_EXPRESSION, .required = false},
    [MATCHING] = {"matching", PARAM_EXPRESSION, .required = true},
    [LOWEST] = {"min_pct", PARAM_NUMBER, .required = false},
    [HIGHEST] = {"max_pct", PARAM_NUMBER, .required = false},
    [PER] = {"per", PARAM_EXPRESSION, .required = false},
    [SAYING] = {"saying", PARAM_TEXT, .fallback = "\"match\""},
    [NAMING] = {"naming", PARAM_EXPRESSION, .required = false},
    {0},
};

/* The items that match, or those that do not. Either may turn out to be the offenders. */
typedef struct {
    size_t count;
    blamed_item first, *last; /* the list goes on only if it is wanted */
    const char *names[LIMIT_SHOWN_OFFENDERS];
} side;

/* The items that have one value of `per`, or all of them if the rule has none. */
typedef struct group {
    struct group *next;
    const char *name; /* NULL without `per` */
    side matching, others;
} group;

typedef struct {
    const param *params;
    check_context *context;
    hash_map by_name;
    group *first, *last;
} census;

static bool prepare(param *params, check_setup *setup)
{
    const param *min = &params[LOWEST];
    const param *max = &params[HIGHEST];
    if (!min->given && !max->given)
        return fault_set(setup->error, "share has no bound; give min_pct, max_pct or both");
    for (const param *bound = min; bound <= max; bound++)
        if (bound->given &&
            (bound->number.coefficient < 0 || decimal_compare(bound->number, decimal_of(100)) > 0))
            return fault_set(setup->error, "%s must be from 0 to 100", specs[bound - params].name);
    return !min->given || !max->given || decimal_compare(min->number, max->number) <= 0 ||
           fault_set(setup->error, "min_pct is above max_pct, so nothing could pass; swap them");
}

static void add_bounds(const param *params, buffer *out)
{
    const value *min = params[LOWEST].given;
    const value *max = params[HIGHEST].given;
    if (min && max)
        buffer_printf(out, "%s%% to %s%%", value_show(min).text, value_show(max).text);
    else
        buffer_printf(out, "at %s %s%%", min ? "least" : "most", value_show(min ? min : max).text);
}

static void add_clause(buffer *out, const char *words, const param *clause)
{
    if (clause->given) {
        buffer_add_string(out, words);
        expr_add_source(out, clause->expression);
    }
}

static void describe(const param *params, buffer *out)
{
    add_bounds(params, out);
    buffer_printf(out, " of %s", params[ITEMS].field.name);
    add_clause(out, " with ", &params[AMONG]);
    add_clause(out, " match ", &params[MATCHING]);
    add_clause(out, ", per ", &params[PER]);
}

static bool out_of_memory(census *all)
{
    check_out_of_memory(all->context);
    return false;
}

static bool blame_item(census *all, size_t which, const value *item, const trail *where)
{
    check_context *context = all->context;
    context->at = item;
    check_expression_error(context, specs[which].name);
    if (context->expressions->error.kind != FAULT_OUT_OF_MEMORY) {
        buffer_add(context->message, SPAN(" (at "));
        trail_add_path(context->message, where);
        buffer_add_byte(context->message, ')');
    }
    return false;
}

static group *add_group(census *all, span name)
{
    group *added = arena_zeroed(&all->context->scratch, 1, sizeof *added);
    if (!added)
        return NULL;
    if (name.bytes)
        added->name = arena_string(&all->context->scratch, span_of(text_show(name).text));
    *(all->last ? &all->last->next : &all->first) = added;
    all->last = added;
    return added->name || !name.bytes ? added : NULL;
}

static bool find_group(census *all, const value *item, const trail *where, group **found)
{
    buffer *name = &all->context->work;
    if (!all->params[PER].given) {
        *found = all->first ? all->first : add_group(all, (span){0});
        return *found || out_of_memory(all);
    }
    buffer_clear(name);
    if (!expr_add_value(all->params[PER].expression, item, where, all->context->expressions, name))
        return blame_item(all, PER, item, where);
    const void **slot = hash_map_slot(&all->by_name, buffer_span(name));
    if (slot && !*slot)
        *slot = add_group(all, buffer_span(name));
    *found = slot ? (group *)*slot : NULL;
    return *found || out_of_memory(all);
}

/* Names an item for a message. One inside another, such as a link, is known by both ids:
 * `A20/A10`. */
static const char *name_item(census *all, const value *item, const trail *where)
{
    buffer *name = &all->context->work;
    const value *parent = trail_parent(where);
    const value *id = value_get(item, SPAN("id"));
    const value *parent_id = value_get(parent, SPAN("id"));
    id = id ? id : value_get(item, SPAN("code"));
    buffer_clear(name);
    if (value_is_id(id) && value_is_id(parent_id) && parent != all->context->node)
        buffer_printf(name, "%s/", value_show_bare(parent_id).text);
    if (value_is_id(id))
        buffer_add_string(name, value_show_bare(id).text);
    else
        trail_add_path(name, where);
    return arena_string(&all->context->scratch, buffer_span(name));
}

static bool find_name(census *all, const value *item, const trail *where, const char **found)
{
    check_context *context = all->context;
    if (!all->params[NAMING].given) {
        *found = name_item(all, item, where);
        return *found || out_of_memory(all);
    }
    buffer_clear(&context->work);
    if (!expr_add_value(all->params[NAMING].expression, item, where, context->expressions,
                        &context->work))
        return blame_item(all, NAMING, item, where);
    *found = arena_string(&context->scratch, span_of(text_show(buffer_span(&context->work)).text));
    return *found || out_of_memory(all);
}

static bool note_item(census *all, side *taken, const value *item, const trail *where)
{
    blamed_item *noted =
        taken->last ? arena_alloc(&all->context->scratch, sizeof *noted) : &taken->first;
    if (!noted)
        return out_of_memory(all);
    while (where && !value_is(where->holder, VALUE_OBJECT))
        where = where->parent;
    const trail *to_parent = where ? where->parent : NULL;
    *noted = (blamed_item){.node = item,
                           .parent = trail_parent(where),
                           .is_nested = to_parent && value_is(to_parent->holder, VALUE_LIST)};
    if (taken->last)
        taken->last->next = noted;
    taken->last = noted;
    return true;
}

static bool count_item(const value *item, const trail *where, void *state)
{
    census *all = state;
    const param *params = all->params;
    expr_run *run = all->context->expressions;
    outcome counts =
        params[AMONG].given ? expr_test(params[AMONG].expression, item, where, run) : OUTCOME_OK;
    if (counts != OUTCOME_OK)
        return counts == OUTCOME_NOT_OK || blame_item(all, AMONG, item, where);
    outcome matches = expr_test(params[MATCHING].expression, item, where, run);
    group *its = NULL;
    if (matches == OUTCOME_ERROR)
        return blame_item(all, MATCHING, item, where);
    if (!find_group(all, item, where, &its))
        return false;
    side *taken = matches == OUTCOME_OK ? &its->matching : &its->others;
    size_t place = taken->count++;
    bool may_offend = params[matches == OUTCOME_OK ? HIGHEST : LOWEST].given != NULL;
    if ((place == 0 || (may_offend && all->context->wants_blamed)) &&
        !note_item(all, taken, item, where))
        return false;
    return place >= LIMIT_SHOWN_OFFENDERS || find_name(all, item, where, &taken->names[place]);
}

static void add_offenders(check_context *context, const char *words, const side *offenders)
{
    context->blamed = &offenders->first;
    check_not_ok(context, offenders->first.node, "; %s: ", words);
    listing names = {.out = context->message, .separator = ", "};
    for (size_t i = 0; i < offenders->count && listing_next(&names); i++)
        buffer_add_string(context->message, offenders->names[i]);
    names.count = offenders->count;
    listing_finish(&names);
}

static outcome judge(const group *counted, const param *params, check_context *context)
{
    size_t count = counted->matching.count;
    size_t population = count + counted->others.count;
    decimal hundredfold = decimal_of(100 * (int64_t)count);
    decimal whole = decimal_of((int64_t)population);
    decimal least;
    decimal most;
    if (!decimal_multiply(params[LOWEST].number, whole, &least) ||
        !decimal_multiply(params[HIGHEST].number, whole, &most))
        return check_error(context, NULL, TOO_MANY_DIGITS("the bound"));
    decimal percent = decimal_trimmed(decimal_rounded(decimal_divide(hundredfold, whole), 2));
    finding_measure measure = {.is_share = true,
                               .part = decimal_of((int64_t)count),
                               .whole = whole,
                               .figure = percent,
                               .group = span_of(counted->name ? counted->name : "")};
    if (!check_set_measure(context, measure, &params[LOWEST], &params[HIGHEST]))
        return check_out_of_memory(context);
    if (measure.group.length)
        buffer_printf(context->message, "%s: ", counted->name);
    buffer_printf(context->message, "%zu of %zu %s (%s%%), and ", count, population,
                  value_show_bare(params[SAYING].given).text, decimal_show(percent).text);
    add_bounds(params, context->message);
    buffer_add_string(context->message, params[LOWEST].given ? " must" : " may");
    if (params[LOWEST].given && decimal_compare(hundredfold, least) < 0)
        add_offenders(context, "not matching", &counted->others);
    else if (params[HIGHEST].given && decimal_compare(hundredfold, most) > 0)
        add_offenders(context, "matching", &counted->matching);
    else
        return OUTCOME_OK;
    return OUTCOME_NOT_OK;
}

static outcome run(const value *node, const param *params, check_context *context)
{
    census all = {.params = params, .context = context};
    if (!hash_map_init(&all.by_name, &context->scratch, 0))
        return check_out_of_memory(context);
    outcome walked =
        check_walk_items(context, &params[ITEMS].field, node, context->where, count_item, &all);
    if (walked != OUTCOME_OK)
        return walked;
    if (!all.first) {
        buffer_printf(context->message, "there is nothing to count in %s",
                      params[ITEMS].field.name);
        return context->allow_empty ? OUTCOME_OK : OUTCOME_NOT_OK;
    }
    for (const group *each = all.first; each != all.last; each = each->next)
        context->report(context, context->where, judge(each, params, context));
    return judge(all.last, params, context);
}

const check_spec share_check = {
    .name = "share",
    .summary = "of the items that count, the percentage that match lies within the bounds",
    .params = specs,
    .prepare = prepare,
    .describe = describe,
    .run = run,
};
