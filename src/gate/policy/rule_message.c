#include "gate/policy/rule_message.h"

#include "model/show.h"
#include "model/wording.h"

void message_replace(buffer *message, const buffer *text)
{
    buffer_clear(message);
    buffer_add(message, buffer_span(text));
    message->failed |= text->failed;
}

static bool blames_nothing(const check_context *context)
{
    return context->at == context->node && !context->absent.bytes;
}

/* Replaces the check's message with the rule's own. If the check blamed no particular value, the
 * finding points at the first that the message shows. */
static bool fill_message(const policy_rule *rule, check_context *context, buffer *spare)
{
    buffer_clear(spare);
    if (!expr_fill(rule->message, context->node, context->where, context->expressions, spare))
        return false;
    if (blames_nothing(context) && context->expressions->at)
        context->at = context->expressions->at;
    message_replace(context->message, spare);
    return true;
}

static void blame_suspect(check_context *context)
{
    if (!blames_nothing(context) || !context->suspect)
        return;
    context->at = context->suspect;
    context->absent = context->suspect_lacks;
}

/* Points the finding where the rule's `points_at` says. If that is a column which the sheet lacks,
 * this says so after a rule's own message, which cannot know it. */
static void blame_as_told(const policy_rule *rule, check_context *context)
{
    expr_spot spot;
    context->message->failed |=
        !expr_locate(rule->points_at, context->node, context->where, context->expressions, &spot);
    if (!spot.node)
        return;
    context->at = spot.node;
    context->absent = spot.absent;
    sheet_field field = check_absent_field(context);
    if (rule->message && field.home != FIELD_UNMAPPED && !field.has_cell) {
        buffer_add_string(context->message, "; ");
        wording_add_lack(context->message, &field);
    }
}

static phrase name_of_culprit(const check_context *context)
{
    const value *node = context->node;
    for (size_t i = 0; node->kind == VALUE_OBJECT && i < value_length(node); i++)
        if (value_member_at(node, i) == context->at)
            return wording_field(context->document, node, value_span(value_key_at(node, i)));
    return (phrase){"it"};
}

/* Under plain words, the description stands in for a message that would quote the policy. */
static void hide_source(const policy_rule *rule, check_context *context)
{
    if (!rule->has_plain_words || !context->quotes_source)
        return;
    buffer_clear(context->message);
    if (!value_is_container(context->at))
        buffer_printf(context->message, "%s is %s, but ", name_of_culprit(context).text,
                      value_show(context->at).text);
    buffer_add_string(context->message, "this must hold: ");
    text_add_escaped(context->message, rule->description);
}

/* Puts the id and the name of a row before the message, since people know a row by those and not by
 * its path. A plugin's message stays as it is. */
static void name_row(const policy_rule *rule, check_context *context, const trail *where,
                     buffer *spare)
{
    bool is_item = where && where == context->where && !where->key.bytes;
    if (!is_item || !rule->has_plain_words || !rule->check->params)
        return;
    phrase row = wording_row(context->document, context->node);
    if (!row.text[0])
        return;
    buffer_clear(spare);
    buffer_printf(spare, "%s: ", row.text);
    buffer_add(spare, buffer_span(context->message));
    spare->failed |= context->message->failed;
    message_replace(context->message, spare);
}

bool rule_word_finding(const policy_rule *rule, check_context *context, const trail *where,
                       buffer *spare)
{
    bool is_filled = rule->message && fill_message(rule, context, spare);
    bool has_failed = rule->message && !is_filled;
    blame_suspect(context);
    if (rule->points_at && !has_failed)
        blame_as_told(rule, context);
    if (!is_filled) {
        hide_source(rule, context);
        name_row(rule, context, where, spare);
    }
    return !has_failed;
}

void rule_word_empty_scope(const policy_rule *rule, buffer *out)
{
    span last_key = {0};
    for (size_t i = 0; i < rule->scope.count; i++)
        if (rule->scope.steps[i].kind == STEP_MEMBER)
            last_key = rule->scope.steps[i].key;
    if (rule->has_plain_words && last_key.length)
        buffer_printf(
            out, "there is nothing under %s, so the rule was not applied; add what belongs there",
            text_show(last_key).text);
    else
        buffer_printf(out, "scope '%s' picks nothing, so the rule was not applied",
                      rule->scope.name);
}
