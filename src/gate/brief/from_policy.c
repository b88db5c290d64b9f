/* Gathers an outline: from the shape, each rule, the auditors, the mapping and an example. */
#include "gate/brief/outline.h"

#include "formats/json_reader.h"
#include "gate/brief/example.h"
#include "gate/brief/settled.h"
#include "gate/checks/checks.h"

static void take_table(outliner *self, outline *object, const shape_table *table);

static void take_values(outliner *self, place at, const shape_field *field)
{
    static const unsigned sorts[] = {
        [PLAIN_TEXT] = SORT_TEXT,
        [PLAIN_FILLED] = SORT_TEXT,
        [PLAIN_ID] = SORT_TEXT | SORT_INTEGER,
        [PLAIN_NUMBER] = SORT_NUMBER,
        [PLAIN_INTEGER] = SORT_INTEGER,
        [PLAIN_BOOLEAN] = SORT_BOOLEAN,
        [PLAIN_DATE] = SORT_TEXT,
        [PLAIN_NONE] = 0,
    };
    bool is_filled = field->plain == PLAIN_FILLED;
    outline_demand(at, (demands){
                           .sorts = sorts[field->plain] | (field->table ? SORT_OBJECT : 0),
                           .bars_null = true,
                           .is_nonempty = is_filled || (field->is_nonempty && !field->is_list),
                           .is_filled = is_filled,
                           .is_date = field->plain == PLAIN_DATE,
                           .min.number = field->min,
                           .max.number = field->max,
                           .allowed = field->allowed,
                       });
    if (field->table)
        take_table(self, at.at, field->table);
}

static void take_table(outliner *self, outline *object, const shape_table *table)
{
    for (const shape_field *field = table->fields; field < table->fields + table->count; field++) {
        place at = {outline_member(self, object, field->key), true, !field->is_optional};
        at.at->description = field->description;
        outline_demand(at, (demands){.is_required = !field->is_optional});
        if (field->is_list) {
            outline_demand(at, (demands){SORT_LIST, .bars_null = true,
                                         .is_nonempty = field->is_nonempty,
                                         .is_unique = field->is_unique});
            at = (place){outline_items(self, at.at), true, true};
        }
        take_values(self, at, field);
    }
    outline_demand((place){object, .is_sure = true}, (demands){.is_closed = true});
}

static bool is_waived(const policy *rules, const policy_rule *rule)
{
    for (size_t i = 0; i < rules->waiver_count; i++)
        if (span_equals(rules->waivers[i].rule_id, rule->id))
            return true;
    return false;
}

/* Notes what one rule implies. A rule that judges a derived view is passed over, since it speaks of
 * that view's members and not of the document's. */
static void take_rule(outliner *self, const policy_rule *rule)
{
    const policy *rules = self->rules;
    settlement applies = settled_truth(self, rule->where);
    if ((rule->sees && rule->sees->form != FORM_USUAL) || applies == SETTLED_FALSE)
        return;
    bool blocks = rule->severity == SEVERITY_FAIL ||
                  (rule->severity == SEVERITY_WARN && rules->gate == GATE_STRICT);
    rule_reach reach = {self, rule, .null_is_absent = rule->null_is_absent || rules->shape};
    place root = {&self->root, blocks && applies == SETTLED_TRUE && !is_waived(rules, rule), true};
    reach.self = (place){.at = &self->root};
    if (rule->needs)
        outline_from_expression(&reach, rule->needs, false);
    reach.self = reach_scope(&reach, root, &rule->scope, !rule->allow_empty);
    outline_from_check(&reach);
    if (rule->where)
        outline_from_expression(&reach, rule->where, false);
}

/* Notes the keys and sorts of an example as likely. */
static void take_example(outliner *self, outline *node, const value *example)
{
    bool is_date =
        example->kind == VALUE_TEXT && moment_parse_plain_day(value_span(example)).is_valid;
    outline_demand((place){.at = node}, (demands){sort_of_value(example), .is_date = is_date});
    for (size_t i = 0; value_is_container(example) && i < value_length(example); i++) {
        outline *child = example->kind == VALUE_LIST ? outline_items(self, node) : node->any_member;
        if (child && example->kind == VALUE_OBJECT && !child->key.length)
            child->key = value_span(value_key_at(example, i));
        take_example(
            self, child ? child : outline_member(self, node, value_span(value_key_at(example, i))),
            value_child_at(example, i));
    }
}

/* An auditor is known by its example, whose lists at the top are required. */
static void take_auditor(outliner *self, const auditor_spec *auditor)
{
    value example;
    fault error;
    if (!auditor->example)
        return;
    if (!json_read(span_of(auditor->example), LIMIT_DEPTH, &self->pool, &example, &error)) {
        self->failed = true;
        return;
    }
    rule_reach reach = {.maker = self};
    for (size_t i = 0; i < value_length(&example); i++)
        if (value_member_at(&example, i)->kind == VALUE_LIST)
            outline_demand(reach_member(&reach, (place){&self->root, true, true},
                                        value_span(value_key_at(&example, i)), true),
                           (demands){SORT_LIST, .bars_null = true});
    take_example(self, &self->root, &example);
}

/* The mapping of a sheet gives the types of the keys that the rules have named. */
static void take_mapped_types(outline *object, const value *fields)
{
    for (outline *member = object ? object->first_member : NULL; member; member = member->next) {
        const value *mapped = value_get(fields, member->key);
        const value *type = value_get(mapped, SPAN("type"));
        if (value_is(mapped, VALUE_OBJECT) && !type && !outline_sorts(member))
            outline_demand((place){.at = member}, (demands){.sorts = SORT_TEXT});
        if (value_is_text(type, "number") || value_is_text(type, "date"))
            outline_demand((place){.at = member}, value_is_text(type, "date")
                                                      ? (demands){SORT_TEXT, .is_date = true}
                                                      : (demands){.sorts = SORT_NUMBER});
    }
}

static void take_mapping(outliner *self)
{
    const value *mapping = value_get(self->rules->tree, SPAN("input"));
    take_mapped_types(&self->root, value_get(mapping, SPAN("labels")));
    for (outline *member = self->root.first_member; member; member = member->next)
        if (span_equals(member->key, self->rules->input.table.rows))
            take_mapped_types(member->items, value_get(mapping, SPAN("columns")));
}

/* The shape and the schemas come first, since they close objects and name keys in a good order. */
void outliner_run(outliner *self)
{
    const policy *rules = self->rules;
    settling_start(self);
    if (rules->shape) {
        outline_demand((place){&self->root, true, true}, (demands){SORT_OBJECT, .bars_null = true});
        take_table(self, &self->root, rules->shape);
    }
    for (size_t round = 0; round < 2; round++)
        for (size_t i = 0; i < rules->rule_count; i++)
            if ((rules->rules[i].check == &schema_check) == (round == 0))
                take_rule(self, &rules->rules[i]);
    for (size_t i = 0; i < rules->auditor_count; i++)
        take_auditor(self, rules->auditors[i].spec);
    take_mapping(self);
    const value *example = NULL;
    for (size_t i = 0; !rules->shape && !example && i < rules->test_count; i++)
        example = example_of_test(self, &rules->tests[i]);
    if (example)
        take_example(self, &self->root, example);
}
