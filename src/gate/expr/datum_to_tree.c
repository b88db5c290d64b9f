/* A computed value as a tree, for the functions that hand an argument to code which reads trees. */
#include "base/stack.h"
#include "formats/builder.h"
#include "gate/expr/run.h"

typedef struct {
    expr_run *run;
    tree_builder out;
    size_t depth;
    bool is_too_deep;
} conversion;

OWN_FRAME static value spelt_value(tree_builder *out, const datum *item)
{
    if (item->kind == DATUM_TEXT)
        return builder_text(out, item->text);
    buffer_add_string(&out->spelling, datum_show_bare(item).text);
    return builder_spelt(out, item->kind == DATUM_NUMBER ? VALUE_NUMBER : VALUE_TEXT);
}

static value tree_of(conversion *job, const datum *item);

/* A key of a tree is always text, so one that is a number or a flag is spelt out. */
static value container_value(conversion *job, const datum *item)
{
    tree_builder *out = &job->out;
    size_t mark = builder_open(out);
    job->is_too_deep |= ++job->depth > LIMIT_DEPTH;
    for (size_t i = 0;
         i < item->count && !job->is_too_deep && run_spend(job->run, 2 * sizeof(value)); i++) {
        if (item->kind == DATUM_LIST) {
            builder_add(out, tree_of(job, &item->parts[i]));
            continue;
        }
        value key = spelt_value(out, &item->parts[2 * i]);
        builder_put(out, value_span(&key), tree_of(job, &item->parts[2 * i + 1]));
    }
    job->depth--;
    return item->kind == DATUM_LIST ? builder_close_list(out, mark)
                                    : builder_close_object(out, mark);
}

static value tree_of(conversion *job, const datum *item)
{
    if (item->node)
        return *item->node;
    if (item->kind == DATUM_NULL)
        return builder_null(&job->out);
    if (item->kind == DATUM_FLAG)
        return builder_flag(&job->out, item->flag);
    return datum_is_container(item) ? container_value(job, item) : spelt_value(&job->out, item);
}

const value *datum_to_tree(expr_run *run, const datum *item)
{
    if (item->node)
        return item->node;
    value *root = run_alloc(run, sizeof *root);
    if (!root)
        return NULL;
    conversion job = {run, .out.pool = run_pool(run)};
    *root = tree_of(&job, item);
    if (!builder_finish(&job.out, &run->error))
        run_out_of_memory(run);
    else if (job.is_too_deep)
        run_fail(run, NULL, "a computed value is nested deeper than the limit of %d levels",
                 LIMIT_DEPTH);
    return run->cannot_go_on || job.is_too_deep ? NULL : root;
}
