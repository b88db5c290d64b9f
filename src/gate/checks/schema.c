/* The check `schema`: the node fits a JSON Schema. */
#include "gate/checks/checks.h"

#include "gate/expr/expr.h"
#include "gate/schema/schema.h"
#include "model/show.h"

enum { FILE_NAME, INLINE, REMOTES, FORMATS };

static const param_spec specs[] = {
    [FILE_NAME] = {"file", PARAM_FILE, .required = false},
    [INLINE] = {"schema", PARAM_SCHEMA, .required = false},
    [REMOTES] = {"remotes", PARAM_TABLE, .required = false},
    [FORMATS] = {"formats", PARAM_FLAG, .fallback = "true"},
    {0},
};

static bool check_remotes(const value *remotes, check_setup *setup)
{
    for (size_t i = 0; remotes && i < value_length(remotes); i++) {
        const value *folder = value_member_at(remotes, i);
        if (folder->kind != VALUE_TEXT || value_is_empty(folder)) {
            setup->culprit = folder;
            return fault_set(setup->error, "remotes must give a folder for each URL, but holds %s",
                             value_describe(folder).text);
        }
    }
    return true;
}

static bool prepare(param *params, check_setup *setup)
{
    schema_source source = {
        .file = params[FILE_NAME].given,
        .inline_schema = params[INLINE].given,
        .remotes = params[REMOTES].given,
        .asserts_formats = params[FORMATS].flag,
    };
    if (!source.file == !source.inline_schema)
        return fault_set(setup->error, "give exactly one of file and schema");
    if (!check_remotes(source.remotes, setup))
        return false;
    params[INLINE].prepared = schema_compile(source, setup);
    return params[INLINE].prepared != NULL;
}

static void describe(const param *params, buffer *out)
{
    if (params[FILE_NAME].given)
        buffer_printf(out, "it fits the schema %s", value_show(params[FILE_NAME].given).text);
    else
        buffer_add_string(out, "it fits the rule's schema");
}

static outcome run(const value *node, const param *params, check_context *context)
{
    (void)node;
    if (!context->memo) {
        context->memo = arena_alloc(&context->kept, sizeof(schema_allowance));
        if (!context->memo)
            return check_out_of_memory(context);
        *(schema_allowance *)context->memo =
            (schema_allowance){.steps_left = rule_allowance(context->expressions->inputs.size)};
    }
    return schema_apply(params[INLINE].prepared, context, context->memo);
}

const check_spec schema_check = {
    .name = "schema",
    .summary = "the node fits a JSON Schema",
    .params = specs,
    .prepare = prepare,
    .describe = describe,
    .run = run,
};
