/* The check `regex`: a text matches a pattern as a whole. */
#include "gate/checks/checks.h"

#include "model/show.h"

enum { FIELD, PATTERN };

static const param_spec specs[] = {
    [FIELD] = {"field", PARAM_FIELD, .required = true},
    [PATTERN] = {"pattern", PARAM_PATTERN, .required = true},
    {0},
};

static void describe(const param *params, buffer *out)
{
    buffer_printf(out, "%s matches /%s/", params[FIELD].field.name,
                  value_show_bare(params[PATTERN].given).text);
}

static outcome run(const value *node, const param *params, check_context *context)
{
    const selector *field = &params[FIELD].field;
    const value *found = selector_get(field, node);
    if (!found)
        return check_missing(context, field);
    if (found->kind != VALUE_TEXT)
        return check_not_ok(context, found, "%s is %s, not text", field->name,
                            value_describe(found).text);
    switch (regex_match(params[PATTERN].pattern, value_span(found), &context->matcher)) {
    case REGEX_MATCH:
        return OUTCOME_OK;
    case REGEX_NO_MATCH:
        context->quotes_source = true;
        return check_not_ok(context, found, "%s=%s does not match /%s/", field->name,
                            value_show(found).text, value_show_bare(params[PATTERN].given).text);
    case REGEX_OUT_OF_MEMORY:
        return check_out_of_memory(context);
    default:
        context->give_up = true;
        return check_error(context, found,
                           "matching %s against /%s/ reached the match limit, so the rule stops "
                           "here; shorten the text or simplify the pattern",
                           field->name, value_show_bare(params[PATTERN].given).text);
    }
}

const check_spec regex_check = {
    .name = "regex",
    .summary = "the whole text matches the pattern",
    .params = specs,
    .describe = describe,
    .run = run,
};
