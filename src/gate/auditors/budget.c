/* The auditor of the domain `budget`: negative lines, a high contingency, and a line that dominates
 * the total. */
#include "gate/auditors/auditors.h"

#include "model/show.h"

enum { ALLOW_NEGATIVE, CONTINGENCY_WARN_PCT, MAX_SINGLE_ITEM_SHARE };

static const param_spec specs[] = {
    [ALLOW_NEGATIVE] = {"allow_negative", PARAM_FLAG, .fallback = "false"},
    [CONTINGENCY_WARN_PCT] = {"contingency_warn_pct", PARAM_NUMBER, .fallback = "15"},
    [MAX_SINGLE_ITEM_SHARE] = {"max_single_item_share", PARAM_NUMBER, .fallback = "0.6"},
    {0},
};

static const audit_rule negative_amount = {1, SEVERITY_FAIL};
static const audit_rule high_contingency = {2, SEVERITY_WARN};
static const audit_rule dominant_line = {3, SEVERITY_WARN};

/* The document that is being audited. */
typedef struct {
    audit *context;
    const param *params;
    const value *items; /* NULL if there is no list */
    const value *total;
    decimal largest_amount; /* the most that one line may be */
} budget;

typedef void (*line_audit)(const budget *forecast, audit_place place);

static void audit_each_line(const budget *forecast, line_audit audit_line)
{
    size_t count = forecast->items ? value_length(forecast->items) : 0;
    trail to_list = {.key = SPAN("items")};
    for (trail to_line = {.parent = &to_list}; to_line.index < count; to_line.index++)
        audit_line(forecast, (audit_place){value_item(forecast->items, to_line.index), &to_line});
}

/* Reads the number under `key`, and returns its node. NULL unless there is a number to compute
 * with; audit_number() reports why not. */
static const value *number_under(const value *node, const char *key, decimal *number)
{
    const value *found = value_get(node, span_of(key));
    return value_to_decimal(found, number) ? found : NULL;
}

/* Reports a member that is there and is no usable number. `user` is the rule that needs it. */
static void audit_number(const budget *forecast, audit_rule user, audit_place place,
                         const char *key)
{
    const value *found = value_get(place.node, span_of(key));
    decimal number;
    if (value_is_absent_or_null(found))
        return;
    if (found->kind != VALUE_NUMBER)
        audit_wrong_type(forecast->context, place, key, found, "a number");
    else if (!decimal_parse(value_span(found), &number))
        audit_error(forecast->context, user, place, found, TOO_MANY_DIGITS("%s"), key);
}

static phrase line_name(const budget *forecast, audit_place place)
{
    const value *code = value_get(place.node, SPAN("code"));
    return audit_name(forecast->context, place.node,
                      code ? code : value_get(place.node, SPAN("description")));
}

static void audit_sign(const budget *forecast, audit_place place)
{
    const reading *plain = forecast->context->plain;
    decimal amount;
    const value *written = number_under(place.node, "amount", &amount);
    if (written && amount.coefficient < 0)
        audit_report(forecast->context, negative_amount, place, written,
                     "line %s has the negative amount %s%s", line_name(forecast, place).text,
                     wording_written(plain, written, wording_amount).text,
                     wording_advice(plain, "; it must be 0 or more"));
}

static void audit_contingency(const budget *forecast, audit_place whole)
{
    const param *limit = &forecast->params[CONTINGENCY_WARN_PCT];
    const reading *plain = forecast->context->plain;
    decimal percent;
    const value *written = number_under(whole.node, "contingency_pct", &percent);
    if (written && decimal_compare(percent, limit->number) > 0)
        audit_report(forecast->context, high_contingency, whole, written,
                     plain ? "%s is %s, which is above the limit of %s"
                           : "%s=%s is above the limit of %s",
                     wording_field(plain, whole.node, SPAN("contingency_pct")).text,
                     wording_written(plain, written, wording_number).text,
                     wording_written(plain, limit->given, wording_number).text);
}

static void audit_share(const budget *forecast, audit_place place)
{
    decimal amount;
    const value *written = number_under(place.node, "amount", &amount);
    if (!written || decimal_compare(amount, forecast->largest_amount) <= 0)
        return;
    decimal percent = forecast->params[MAX_SINGLE_ITEM_SHARE].number;
    percent.exponent += 2;
    const reading *plain = forecast->context->plain;
    audit_report(
        forecast->context, dominant_line, place, written,
        "line %s, at %s, is more than %s%% of the total of %s%s", line_name(forecast, place).text,
        wording_written(plain, written, wording_amount).text, wording_number(plain, percent).text,
        wording_written(plain, forecast->total, wording_amount).text,
        wording_advice(plain, "; check it, or break it down"));
}

static void audit_shares(budget *forecast, audit_place whole)
{
    decimal total;
    forecast->total = number_under(whole.node, "total", &total);
    if (!forecast->total || total.coefficient <= 0)
        return;
    decimal share = forecast->params[MAX_SINGLE_ITEM_SHARE].number;
    if (decimal_multiply(total, share, &forecast->largest_amount))
        audit_each_line(forecast, audit_share);
    else
        audit_error(forecast->context, dominant_line, whole, forecast->total,
                    TOO_MANY_DIGITS("the exact share of the total"));
}

static void audit_line_types(const budget *forecast, audit_place place)
{
    if (place.node->kind != VALUE_OBJECT)
        audit_wrong_type(forecast->context, place, "this line", place.node, "an object");
    audit_number(forecast, negative_amount, place, "amount");
}

static bool run(const value *root, const param *params, audit *context)
{
    audit_place whole = {root, NULL};
    budget forecast = {
        .context = context, .params = params, .items = audit_list(context, root, "items")};
    if (!params[ALLOW_NEGATIVE].flag)
        audit_each_line(&forecast, audit_sign);
    audit_contingency(&forecast, whole);
    audit_shares(&forecast, whole);
    audit_number(&forecast, dominant_line, whole, "total");
    audit_number(&forecast, high_contingency, whole, "contingency_pct");
    audit_each_line(&forecast, audit_line_types);
    return true;
}

const auditor_spec budget_auditor = {
    .name = "audit_budget",
    .domain = "budget",
    .summary = "no negative line, no padded contingency, no line that dominates the total",
    .id_prefix = "AUD-BUD",
    .all_clear = "amounts, contingency and shares of the total are within their limits",
    .params = specs,
    .example = "{\"items\": [{\"code\": \"A\", \"description\": \"Dig\", \"amount\": 1}], "
               "\"total\": 1, \"contingency_pct\": 5}",
    .run = run,
};
