/* The auditor of the domain `safety_audit`: a serious open finding needs an action, and a resolved
 * one a note. */
#include "gate/auditors/auditors.h"

#include "base/pieces.h"
#include "model/id.h"
#include "model/placeholder.h"
#include "model/show.h"

enum { BLOCK_OPEN_SEVERITIES, CLOSED_STATUSES, KNOWS_SCALES };

static const param_spec specs[] = {
    [BLOCK_OPEN_SEVERITIES] = {"block_open_severities", PARAM_LABELS,
                               .fallback = "[\"critical\", \"high\"]"},
    [CLOSED_STATUSES] = {"closed_statuses", PARAM_LABELS, .fallback = "[\"resolved\", \"closed\"]"},
    [KNOWS_SCALES] = {"knows_scales", PARAM_FLAG, .fallback = "false"},
    {0},
};

static const audit_rule no_action = {1, SEVERITY_FAIL};
static const audit_rule no_note = {2, SEVERITY_WARN};

static bool is_blank(const value *field)
{
    return value_is_empty(field) || field->kind == VALUE_FALSE;
}

static bool holds_who_or_when(const value *field, size_t index)
{
    return field->kind == VALUE_OBJECT &&
           span_is_among(value_span(value_key_at(field, index)),
                         "id owner responsible assignee assigned_to who by date due due_date "
                         "deadline target_date when status priority");
}

/* Whether an action or a note is no answer. An answer is words: a number, a tick or an owner does
 * not say what will be done. */
static bool says_nothing(const value *field)
{
    if (value_is(field, VALUE_TEXT))
        return text_is_placeholder(value_span(field));
    for (size_t i = 0; field && value_is_container(field) && i < value_length(field); i++)
        if (!holds_who_or_when(field, i) && !says_nothing(value_child_at(field, i)))
            return false;
    return true;
}

static bool is_listed(const value *label, const param *list, buffer *work)
{
    return value_is_id(label) && hash_map_get(&list->labels, label_text(label, work));
}

/* Whether the severity is a word of another usual scale for a level that is listed. */
static bool stands_for_listed(const value *severity, const param *list, buffer *work)
{
    static const char *const levels[] = {"critical catastrophic extreme fatal veryhigh",
                                         "high major serious severe", "medium moderate",
                                         "low minor negligible insignificant verylow"};
    for (size_t i = 0; value_is_id(severity) && i < COUNT_OF(levels); i++) {
        span words = span_of(levels[i]);
        if (span_is_among(label_text(severity, work), levels[i]))
            return hash_map_get(&list->labels, span_take_until(&words, ' ')) != NULL;
    }
    return false;
}

static phrase finding_name(const audit *context, audit_place place)
{
    return audit_name(context, place.node, value_get(place.node, SPAN("id")));
}

static void audit_action(audit *context, audit_place place, const value *severity)
{
    const value *action = value_get(place.node, SPAN("corrective_action"));
    if (!says_nothing(action))
        return;
    bool is_bare = is_blank(action);
    if (!is_bare && !(action->kind == VALUE_TEXT &&
                      span_is_among(label_text(action, &context->work), "tbd todo n/a none")))
        errata_note(&context->errata, ERRATUM_PLACEHOLDER_ACTION);
    audit_report_field(context, no_action, place, "corrective_action",
                       "finding %s is %s and open, but has no %s%s%s%s",
                       finding_name(context, place).text, value_show_bare(severity).text,
                       wording_field(context->plain, place.node, SPAN("corrective_action")).text,
                       is_bare ? "" : " beyond ", is_bare ? "" : value_show(action).text,
                       wording_advice(context->plain, "; say what will be done"));
}

static void audit_note(audit *context, audit_place place)
{
    const value *note = value_get(place.node, SPAN("resolution_note"));
    if (!says_nothing(note))
        return;
    bool is_bare = is_blank(note);
    if (!is_bare)
        errata_note(&context->errata, ERRATUM_PLACEHOLDER_ACTION);
    audit_report_field(context, no_note, place, "resolution_note",
                       "finding %s is resolved, but has no %s%s%s%s",
                       finding_name(context, place).text,
                       wording_field(context->plain, place.node, SPAN("resolution_note")).text,
                       is_bare ? "" : " beyond ", is_bare ? "" : value_show(note).text,
                       wording_advice(context->plain, "; say what was done"));
}

static const value *read_label(audit *context, audit_place place, const char *key)
{
    const value *label = value_get(place.node, span_of(key));
    if (label && value_is_container(label))
        audit_wrong_type(context, place, key, label, "text");
    return label;
}

static void audit_finding(audit *context, audit_place place, const param *params)
{
    if (place.node->kind != VALUE_OBJECT)
        audit_wrong_type(context, place, "this finding", place.node, "an object");
    const value *severity = read_label(context, place, "severity");
    const value *status = read_label(context, place, "status");
    const param *serious = &params[BLOCK_OPEN_SEVERITIES];
    if ((is_listed(severity, serious, &context->work) ||
         (params[KNOWS_SCALES].flag && stands_for_listed(severity, serious, &context->work))) &&
        !is_listed(status, &params[CLOSED_STATUSES], &context->work))
        audit_action(context, place, severity);
    if (value_is_id(status) && span_is(label_text(status, &context->work), "resolved"))
        audit_note(context, place);
}

static bool run(const value *root, const param *params, audit *context)
{
    const value *list = audit_list(context, root, "findings");
    size_t count = list ? value_length(list) : 0;
    trail to_list = {.key = SPAN("findings")};
    for (trail to_item = {.parent = &to_list}; to_item.index < count; to_item.index++)
        audit_finding(context, (audit_place){value_item(list, to_item.index), &to_item}, params);
    return true;
}

const auditor_spec safety_auditor = {
    .name = "audit_safety",
    .domain = "safety_audit",
    .summary = "serious open findings have an action; resolved ones have a note",
    .id_prefix = "AUD-SAF",
    .all_clear = "every serious open finding has an action, and every resolved one a note",
    .params = specs,
    .example = "{\"findings\": [{\"id\": \"F\", \"severity\": \"low\", \"status\": \"open\", "
               "\"corrective_action\": \"Mend\", \"resolution_note\": \"Mended\"}]}",
    .run = run,
};
