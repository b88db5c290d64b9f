/* What a rule's scope, and each built-in check, imply. A plugin's check implies nothing. */
#include "gate/brief/outline.h"

#include "gate/checks/checks.h"

const param *rule_param(const policy_rule *rule, const char *name)
{
    static const param absent;
    for (size_t i = 0; rule->check->params && rule->check->params[i].name; i++)
        if (strcmp(rule->check->params[i].name, name) == 0)
            return &rule->params[i];
    return &absent;
}

place reach_member(const rule_reach *reach, place holder, span key, bool needs)
{
    if (!holder.at)
        return holder;
    place member = {outline_member(reach->maker, holder.at, key), holder.is_sure && needs,
                    !reach->null_is_absent};
    if (!member.is_sure)
        return member;
    member.sees_null = true;
    outline_demand(holder, (demands){SORT_OBJECT, .bars_null = true});
    outline_demand(member, (demands){.is_required = true, .bars_null = reach->null_is_absent});
    return member;
}

/* Whether the value before step `index` may be of any sort. A scope passes over plain values among
 * the members of `*`, and among the items before its last step. */
static bool may_be_mixed(const selector *scope, size_t index)
{
    step_kind before = index ? scope->steps[index - 1].kind : STEP_MEMBER;
    return before == STEP_EACH_MEMBER ||
           (before == STEP_EACH_ITEM && scope->steps[index].kind == STEP_MEMBER &&
            index + 1 == scope->count);
}

place reach_scope(rule_reach *reach, place from, const selector *scope, bool must_pick)
{
    for (size_t i = 0; i < scope->count; i++) {
        const selector_step *step = &scope->steps[i];
        bool is_list = step->kind == STEP_EACH_ITEM;
        must_pick &= from.is_sure;
        if (!may_be_mixed(scope, i) && from.is_sure)
            outline_demand(from,
                           (demands){is_list ? SORT_LIST : SORT_OBJECT, .bars_null = must_pick,
                                     .is_nonempty = must_pick && step->kind != STEP_MEMBER});
        reach->parent = is_list ? reach->parent : from.at;
        if (step->kind == STEP_MEMBER) {
            place member = reach_member(reach, from, step->key, must_pick);
            from = (place){member.at, from.is_sure, must_pick};
        } else {
            from.at = (is_list ? outline_items : outline_any_member)(reach->maker, from.at);
            from.sees_null = is_list;
            must_pick = false;
        }
    }
    return from;
}

static place reach_field(const rule_reach *reach, place from, const selector *field, bool needs)
{
    for (size_t i = 0; i < field->count; i++)
        from = reach_member(reach, from, field->steps[i].key, needs);
    return from;
}

/* Demands that the field which the parameter `name` names is there, is not null, and meets
 * `wanted`. */
static place need(const rule_reach *reach, place from, const char *name, demands wanted)
{
    place field = reach_field(reach, from, &rule_param(reach->rule, name)->field, true);
    wanted.bars_null = true;
    outline_demand(field, wanted);
    return field;
}

static place need_items(const rule_reach *reach)
{
    place list = need(reach, reach->self, "items", (demands){.sorts = SORT_LIST});
    return (place){outline_items(reach->maker, list.at), list.is_sure, true};
}

/* For `nonblank` and `filled` of the check `required`, whose fields need not be there. */
static void take_words(const rule_reach *reach, const char *name, bool is_filled)
{
    field_list fields = rule_param(reach->rule, name)->fields;
    for (size_t i = 0; i < fields.count; i++) {
        place field = reach_field(reach, reach->self, &fields.each[i], false);
        field.is_sure = reach->self.is_sure;
        outline_demand(field, (demands){SORT_TEXT | SORT_NUMBER, .bars_null = true,
                                        .is_nonempty = true, .is_filled = is_filled});
    }
}

static void take_required(const rule_reach *reach)
{
    field_list fields = rule_param(reach->rule, "fields")->fields;
    for (size_t i = 0; i < fields.count; i++)
        reach_field(reach, reach->self, &fields.each[i], true);
    take_words(reach, "nonblank", false);
    take_words(reach, "filled", true);
}

static void take_nonempty(const rule_reach *reach)
{
    need(reach, reach->self, "field", (demands){.is_nonempty = true});
}

static void take_range(const rule_reach *reach)
{
    need(reach, reach->self, "field",
         (demands){SORT_NUMBER, .min.number = rule_param(reach->rule, "min")->given,
                   .max.number = rule_param(reach->rule, "max")->given});
}

static void take_enum(const rule_reach *reach)
{
    const value *allowed = rule_param(reach->rule, "allowed")->given;
    bool are_plain = value_length(allowed) > 0;
    for (size_t i = 0; i < value_length(allowed); i++)
        are_plain &= !value_is_container(value_item(allowed, i));
    need(reach, reach->self, "field", (demands){.allowed = are_plain ? allowed : NULL});
}

static void take_regex(const rule_reach *reach)
{
    need(reach, reach->self, "field",
         (demands){SORT_TEXT, .pattern = value_span(rule_param(reach->rule, "pattern")->given)});
}

/* date_order takes times too, so its fields are sure to be text, and only likely to be dates. */
static void take_date_order(const rule_reach *reach)
{
    const char *const names[] = {"earlier", "later"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        place date = need(reach, reach->self, names[i], (demands){.sorts = SORT_TEXT});
        outline_demand((place){.at = date.at}, (demands){.is_date = true});
    }
}

static void take_sum_equals(const rule_reach *reach)
{
    need(reach, need_items(reach), "field", (demands){.sorts = SORT_NUMBER});
    need(reach, reach->self, "total", (demands){.sorts = SORT_NUMBER});
}

static void take_max_delta_pct(const rule_reach *reach)
{
    need(reach, reach->self, "field", (demands){.sorts = SORT_NUMBER});
    need(reach, reach->self, "baseline", (demands){.sorts = SORT_NUMBER});
}

static void take_unique(const rule_reach *reach)
{
    place item = need_items(reach);
    field_list fields = rule_param(reach->rule, "field")->fields;
    for (size_t i = 0; i < fields.count; i++)
        reach_field(reach, item, &fields.each[i], true);
}

static void take_acyclic(const rule_reach *reach)
{
    place item = need_items(reach);
    reach_field(reach, item, &rule_param(reach->rule, "id_field")->field, false);
    place links = reach_field(reach, item, &rule_param(reach->rule, "deps_field")->field, false);
    outline_demand((place){.at = links.at}, (demands){.sorts = SORT_LIST});
}

static void take_references(const rule_reach *reach)
{
    rule_reach other = *reach;
    reach_field(reach, reach->self, &rule_param(reach->rule, "field")->field, false);
    place from = {.at = &reach->maker->root};
    from = reach_scope(&other, from, &rule_param(reach->rule, "within")->field, false);
    from = reach_scope(&other, from, &rule_param(reach->rule, "target")->field, false);
    from.at = outline_items(reach->maker, from.at);
    reach_field(reach, from, &rule_param(reach->rule, "target_field")->field, false);
}

/* The expressions of `share` are evaluated on its items, and all others on the node itself. */
static void take_expressions(const rule_reach *reach)
{
    const policy_rule *rule = reach->rule;
    rule_reach inner = *reach;
    if (rule->check == &share_check) {
        place list = reach_scope(&inner, (place){.at = reach->self.at},
                                 &rule_param(rule, "items")->field, false);
        inner.self = (place){.at = outline_items(reach->maker, list.at)};
    }
    for (size_t i = 0; rule->check->params[i].name; i++)
        if (rule->check->params[i].type == PARAM_EXPRESSION && rule->params[i].given)
            outline_from_expression(&inner, rule->params[i].expression, rule->check == &expr_check);
}

void outline_from_check(const rule_reach *reach)
{
    static const struct {
        const check_spec *check;
        void (*take)(const rule_reach *reach);
    } known[] = {
        {&required_check, take_required},     {&nonempty_check, take_nonempty},
        {&range_check, take_range},           {&enum_check, take_enum},
        {&regex_check, take_regex},           {&date_order_check, take_date_order},
        {&sum_equals_check, take_sum_equals}, {&max_delta_pct_check, take_max_delta_pct},
        {&unique_check, take_unique},         {&acyclic_check, take_acyclic},
        {&references_check, take_references}, {&schema_check, outline_from_schema},
        {&expr_check, take_expressions},      {&none_check, take_expressions},
        {&share_check, take_expressions},     {&ratio_check, take_expressions},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].check == reach->rule->check)
            known[i].take(reach);
}
