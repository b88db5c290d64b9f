/* The check `unique`: no two items of a list have the same value in a field. */
#include "gate/checks/checks.h"

#include "model/id.h"
#include "model/show.h"

enum { ITEMS, FIELD, AS_IDS };

static const param_spec specs[] = {
    [ITEMS] = {"items", PARAM_FIELD, .required = true},
    [FIELD] = {"field", PARAM_FIELD_OR_FIELDS, .required = true},
    [AS_IDS] = {"as_ids", PARAM_FLAG, .fallback = "false"},
    {0},
};

typedef struct {
    const value *list;
    const char *list_name;
    field_list fields;
    bool as_ids;
    value *parts; /* the current item's fields, side by side */
    value_map seen;
    listing offenders;
    check_context *context;
} search;

static void describe(const param *params, buffer *out)
{
    add_field_names(out, params[FIELD].fields, " + ");
    buffer_printf(out, " is unique in %s", params[ITEMS].field.name);
}

static bool start_offender(search *s, const value *at)
{
    if (s->offenders.count == 0)
        s->context->at = at;
    return listing_next(&s->offenders);
}

/* Turns a number into the text of an id. Links name an item by that text, so to them 1 and "1" are
 * the same. */
static value as_text(const value *number, check_context *context)
{
    span text = id_text(number, &context->work);
    const char *kept = arena_string(&context->scratch, text);
    context->work.failed |= !kept;
    return kept ? value_make(VALUE_TEXT, kept, text.length, number->offset) : *number;
}

static phrase name_item(const search *s, size_t index)
{
    return wording_item(s->context->plain, s->list_name, s->list, index);
}

static void report_absent(search *s, size_t index, const selector *field)
{
    const value *item = value_item(s->list, index);
    s->context->is_about_shape = true;
    if (s->offenders.count == 0)
        check_blame_absent(s->context, item, field);
    if (start_offender(s, item))
        buffer_printf(s->context->message, "%s has no %s", name_item(s, index).text,
                      check_column_name(s->context, field).text);
}

static bool gather_parts(search *s, size_t index)
{
    const value *item = value_item_in_turn(s->list, index);
    for (size_t i = 0; i < s->fields.count; i++) {
        const value *part = selector_get(&s->fields.each[i], item);
        if (!part) {
            report_absent(s, index, &s->fields.each[i]);
            return false;
        }
        s->parts[i] = s->as_ids && part->kind == VALUE_NUMBER ? as_text(part, s->context) : *part;
    }
    return true;
}

static void report_repeat(search *s, size_t index, const value *first_item)
{
    buffer *message = s->context->message;
    if (!start_offender(s, selector_get(s->fields.each, value_item(s->list, index))))
        return;
    buffer_printf(message, "%s repeats ", name_item(s, index).text);
    for (size_t i = 0; i < s->fields.count; i++)
        buffer_printf(
            message, s->context->plain ? "%sthe %s %s" : "%s%s=%s", i ? ", " : "",
            check_column_name(s->context, &s->fields.each[i]).text,
            value_show(selector_get(&s->fields.each[i], value_item(s->list, index))).text);
    buffer_printf(message, " of %s",
                  name_item(s, (size_t)(first_item - value_item(s->list, 0))).text);
}

/* Returns false when memory runs out. */
static bool look_at_item(search *s, size_t index)
{
    if (!gather_parts(s, index))
        return true;
    value together = value_make(VALUE_LIST, s->parts, s->fields.count, 0);
    const void **slot =
        value_map_slot(&s->seen, s->fields.count == 1 ? s->parts : &together, &s->context->work);
    if (slot && *slot)
        report_repeat(s, index, *slot);
    else if (slot)
        *slot = value_item(s->list, index);
    return slot != NULL;
}

static outcome run(const value *node, const param *params, check_context *context)
{
    const value *list = selector_get(&params[ITEMS].field, node);
    if (!value_is(list, VALUE_LIST))
        return check_no_list(context, &params[ITEMS].field, list);
    search s = {
        .list = list,
        .list_name = params[ITEMS].field.name,
        .fields = params[FIELD].fields,
        .as_ids = params[AS_IDS].flag,
        .parts = arena_zeroed(&context->scratch, params[FIELD].fields.count, sizeof(value)),
        .offenders = {.out = context->message, .separator = "; "},
        .context = context,
    };
    if (!s.parts || !value_map_init(&s.seen, &context->scratch, value_length(list)))
        return check_out_of_memory(context);
    for (size_t i = 0; i < value_length(list); i++)
        if (!look_at_item(&s, i))
            return check_out_of_memory(context);
    listing_finish(&s.offenders);
    if (s.offenders.count == 0)
        return OUTCOME_OK;
    return check_not_ok(context, NULL, "%s",
                        wording_advice(context->plain, "; each must have its own"));
}

const check_spec unique_check = {
    .name = "unique",
    .summary = "every item of a list has the field, or fields, and no value repeats",
    .params = specs,
    .describe = describe,
    .run = run,
};
