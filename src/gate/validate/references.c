#include "gate/validate/references.h"

#include "base/pieces.h"
#include "base/suggest.h"
#include "formats/builder.h"
#include "gate/policy/references.h"

static bool check_declared(const policy *rules, const reference *given, fault *error)
{
    suggestion hint = {.typed = span_of(given->name)};
    if (policy_find_reference(rules, hint.typed))
        return true;
    for (size_t i = 0; i < rules->reference_count; i++)
        suggestion_offer(&hint, span_of(rules->references[i].name));
    return fault_set(error, "the policy has no [refs.%s], so no rule can see this reference%s",
                     given->name, suggestion_or_choices(&hint).text);
}

static bool refuse_absent(const policy_reference *declared, fault *error)
{
    return fault_set(error, "the policy needs the reference '%s'%s%s; give it with --ref %s=FILE",
                     declared->name, declared->description.length ? ": " : "",
                     text_show(declared->description).text, declared->name);
}

static bool read_one(read_references *self, const policy_reference *declared, const input *source,
                     value *root, fault *error)
{
    document_reader *reader = &self->readers[self->reader_count++];
    *reader = (document_reader){source, .settings = &declared->input};
    reading result;
    bool ok = document_reader_only(reader, &result, error);
    errata_add_all(&self->errata, reader->errata);
    if (!ok)
        return false;
    *root = result.root;
    self->size += result.size;
    return true;
}

static bool read_declared(read_references *self, const loaded_policy *loaded,
                          const reference_set *given, tree_builder *out, const input **at_fault,
                          fault *error)
{
    for (size_t i = 0; i < loaded->rules.reference_count; i++) {
        const policy_reference *declared = &loaded->rules.references[i];
        const input *source = references_find(given, declared->name);
        value root = builder_null(out);
        *at_fault = source ? source : &loaded->source;
        if (source ? !read_one(self, declared, source, &root, error)
                   : !declared->is_optional && !refuse_absent(declared, error))
            return false;
        builder_put(out, span_of(declared->name), root);
    }
    return true;
}

bool references_read(read_references *self, const loaded_policy *loaded, const reference_set *given,
                     const input **at_fault, fault *error)
{
    const policy *rules = &loaded->rules;
    for (size_t i = 0; given && i < given->count; i++) {
        *at_fault = &given->each[i].source;
        if (!check_declared(rules, &given->each[i], error))
            return false;
    }
    *at_fault = &loaded->source;
    if (rules->reference_count == 0)
        return true;
    value *by_name = arena_alloc(&self->pool, sizeof *by_name);
    self->readers = arena_zeroed(&self->pool, rules->reference_count, sizeof *self->readers);
    if (!by_name || !self->readers)
        return fault_out_of_memory(error);
    tree_builder out = {.pool = &self->pool};
    size_t mark = builder_open(&out);
    bool ok = read_declared(self, loaded, given, &out, at_fault, error);
    *by_name = builder_close_object(&out, mark);
    self->by_name = by_name;
    return builder_finish(&out, error) && ok;
}

void read_references_free(read_references *self)
{
    for (size_t i = 0; i < self->reader_count; i++)
        document_reader_free(&self->readers[i]);
    arena_free(&self->pool);
}

/* Whether any rule may read the baseline. An export has its baseline's dates merged into its tasks,
 * under keys such as baseline_start, so there a rule or a plugin can read them without naming
 * `baseline`. */
static bool is_baseline_read(const loaded_policy *loaded, format_family family)
{
    if (loaded->rules.reads_baseline || family != FAMILY_SCHEDULE)
        return loaded->rules.reads_baseline;
    for (size_t i = 0; i < loaded->rules.rule_count; i++)
        if (value_mentions(loaded->rules.rules[i].written, SPAN("baseline_")))
            return true;
    return loaded->plugins.count > 0;
}

void references_add_unused(buffer *out, const loaded_policy *loaded, submission work,
                           format_family family)
{
    if (!loaded->is_valid)
        return;
    if (work.baseline && !is_baseline_read(loaded, family))
        buffer_printf(out, "note: the baseline %s is not used: no rule of the policy reads it\n",
                      text_quote(span_of(input_label(work.baseline))).text);
    for (size_t i = 0; i < loaded->rules.reference_count; i++) {
        const policy_reference *declared = &loaded->rules.references[i];
        if (!declared->is_read && references_find(work.references, declared->name))
            buffer_printf(out,
                          "note: the reference '%s' is not used: no rule of the policy reads it\n",
                          declared->name);
    }
}
