#include "gate/policy/derived_plans.h"

#include "model/selector.h"

static bool has_tags(const value *root)
{
    for (size_t i = 0; root->kind == VALUE_OBJECT && i < value_length(root); i++)
        if (value_get(value_member_at(root, i), SPAN("tasks")))
            return true;
    return false;
}

static bool has_stories(const value *root)
{
    return value_get(root, SPAN("userStories")) && !value_get(root, SPAN("tasks")) &&
           !has_tags(root);
}

static bool find_tags(derivation *from, const value **result, fault *error)
{
    const value *root = &from->document->root;
    *result = has_tags(root) ? root : NULL;
    if (*result || has_stories(root))
        return true;
    if (!value_is(value_get(root, SPAN("tasks")), VALUE_LIST) ||
        value_get(root, SPAN("userStories")))
        return fault_set(error,
                         "this is no plan that the policy knows. It should have either a list of "
                         "tasks, as in {\"tasks\": [...]} or {\"master\": {\"tasks\": [...]}}, or "
                         "a list of userStories");
    value *tagged = arena_alloc(from->pool, sizeof *tagged);
    const value member[] = {value_make(VALUE_TEXT, unshown_key, 0, root->offset), *root};
    if (tagged)
        *tagged = *root;
    *result = tagged;
    return (tagged && value_fill_object(tagged, member, COUNT_OF(member), from->pool)) ||
           fault_out_of_memory(error);
}

const derived_spec derived_plan_tags = {"plan_tags", find_tags, .has_document_offsets = true,
                                        .form = FORM_USUAL};

static bool find_stories(derivation *from, const value **result, fault *error)
{
    (void)error;
    *result = has_stories(&from->document->root) ? &from->document->root : NULL;
    return true;
}

const derived_spec derived_plan_stories = {"plan_stories", find_stories,
                                           .has_document_offsets = true, .form = FORM_OTHER};
