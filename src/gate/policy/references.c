#include "gate/policy/references.h"

#include "gate/policy/inherit.h"
#include "model/reference.h"
#include "model/show.h"

static const char *const reference_keys[] = {"policy", "optional", "description", NULL};

/* A reference may name another policy, whose way of reading files it borrows. This compiles that
 * policy's [input] table, with the vars that it uses, and ignores the rest. */
static bool borrow_input(settings_reader *in, const value *link, input_settings *result)
{
    value *tree = arena_alloc(in->pool, sizeof *tree);
    if (!tree)
        return fault_out_of_memory(in->error);
    if (!inherit_read_named(in, "policy", link, tree))
        return false;
    expr_compiler *own = in->expressions;
    expr_compiler borrowed = {
        .vars = value_get(tree, SPAN("vars")),
        .derived = own->derived,
        .more_functions = own->more_functions,
        .pool = own->pool,
        .error = own->error,
    };
    in->expressions = &borrowed;
    bool ok = input_settings_compile(in, tree, result);
    in->expressions = own;
    return ok;
}

static bool compile_reference(settings_reader *in, const value *name, const value *written,
                              policy_reference *result)
{
    const value *reader = value_get(written, SPAN("policy"));
    if (!reference_check_name(value_span(name), in->error))
        return settings_point_at(in, name);
    result->name = arena_string(in->pool, value_span(name));
    if (!result->name)
        return fault_out_of_memory(in->error);
    result->is_read =
        in->expressions->whole_refs_read || names_have(&in->expressions->refs_read, result->name);
    return settings_check_keys(in, "it", written, reference_keys) &&
           settings_flag(in, written, "optional", &result->is_optional) &&
           settings_note(in, written, "description", &result->description) &&
           (!reader || borrow_input(in, reader, &result->input));
}

bool references_compile(settings_reader *in, const value *root, policy *result)
{
    const value *all = value_get(root, SPAN("refs"));
    if (value_is_empty(all))
        return true;
    if (value_length(all) > LIMIT_REFERENCES)
        return settings_fail(in, all, "[refs] has more than the limit of %d references",
                             LIMIT_REFERENCES);
    policy_reference *references = arena_zeroed(in->pool, value_length(all), sizeof *references);
    if (!references)
        return fault_out_of_memory(in->error);
    for (size_t i = 0; i < value_length(all); i++)
        if (!compile_reference(in, value_key_at(all, i), value_member_at(all, i), &references[i]))
            return fault_add_context(in->error, "[refs.%s]",
                                     value_show_bare(value_key_at(all, i)).text);
    result->references = references;
    result->reference_count = value_length(all);
    return true;
}

const policy_reference *policy_find_reference(const policy *rules, span name)
{
    for (size_t i = 0; i < rules->reference_count; i++)
        if (span_is(name, rules->references[i].name))
            return &rules->references[i];
    return NULL;
}
