#include "gate/policy/lookahead.h"

/* A smaller document is judged in about the time that a thread takes to start. */
enum { SMALLEST_SHARED_BYTES = 256 << 10 };

/* What the second thread learnt of one step. */
typedef struct step_trial {
    bool has_passed;
    size_t checked;
} step_trial;

/* A sink that stops its stream at the first thing that the caller's sinks would have to hear of. */
typedef struct {
    finding_sink sink;
    finding_stream stream;
} tripwire;

static void trip_on_finding(finding_sink *sink, const finding *item)
{
    (void)item;
    ((tripwire *)sink)->stream.is_full = true;
}

static void trip_on_errata(finding_sink *sink, errata_set met, errata_reach reach)
{
    (void)met, (void)reach;
    ((tripwire *)sink)->stream.is_full = true;
}

/* A plugin may count its calls or keep state, so it is called only once, and by the caller. */
static bool is_plugin(const policy *rules, size_t step)
{
    return step < rules->rule_count ? !rules->rules[step].check->params
                                    : !rules->auditors[step - rules->rule_count].spec->id_prefix;
}

static step_trial try_step(rule_runner *run, size_t step)
{
    finding_stream *stream = run->stream;
    stream->is_full = false;
    stream->counts = (finding_counts){0};
    /* Of the rules that lack one derived value, only the first says so. Here any may be first. */
    run->unseen = NULL;
    rule_runner_take_step(run, step);
    return (step_trial){!stream->is_full && !errata_are_any(run->inputs.derived->errata),
                        stream->counts.checked};
}

/* Claims one step. The threads come from opposite ends, so a count tells whether they have met. */
static bool claim_step(lookahead *self)
{
    return atomic_fetch_sub(&self->unclaimed, 1) > 0;
}

static void try_from_last(void *context)
{
    lookahead *self = context;
    tripwire wire = {.sink = {.take = trip_on_finding, .see_errata = trip_on_errata}};
    stream_add_sink(&wire.stream, &wire.sink);
    stream_set_values(&wire.stream, (value_source){.text = self->document.source.text});
    rule_runner run;
    rule_runner_start(&run, self->rules, self->inputs, self->is_misshapen, &wire.stream);
    for (size_t step = policy_step_count(self->rules); claim_step(self);)
        if (!is_plugin(self->rules, --step))
            self->trials[step] = try_step(&run, step);
    rule_runner_free(&run);
    stream_free(&wire.stream);
}

/* Only a plain tree never changes while it is judged. The model behind an export, for one, is
 * completed when a rule first asks for its dates. */
static bool is_plain_tree(const reading *document)
{
    return document->family == FAMILY_TREE && !document->schedule;
}

static bool is_worth_sharing(const rule_runner *run)
{
    const derivation *from = run->inputs.derived;
    return !run->stream->wants_passes && from->document->size >= SMALLEST_SHARED_BYTES &&
           policy_step_count(run->rules) > 1 && is_plain_tree(from->document) &&
           (!from->baseline || is_plain_tree(from->baseline));
}

void lookahead_start(lookahead *self, const rule_runner *run, size_t threads)
{
    self->trials = NULL;
    if (threads < 2 || !is_worth_sharing(run))
        return;
    size_t step_count = policy_step_count(run->rules);
    *self = (lookahead){
        .unclaimed = (ptrdiff_t)step_count,
        .rules = run->rules,
        .inputs = run->inputs,
        .is_misshapen = run->is_misshapen,
        .document = *run->inputs.derived->document,
        .derived = derivation_of_view(run->inputs.derived, &self->document),
    };
    self->derived.pool = &self->pool;
    self->inputs.derived = &self->derived;
    self->trials = arena_zeroed(&self->pool, step_count, sizeof *self->trials);
    if (self->trials)
        errand_start(&self->thread, try_from_last, self);
}

bool lookahead_has_passed(lookahead *self, size_t step, finding_counts *counts)
{
    if (!self->trials || claim_step(self))
        return false;
    errand_await(&self->thread);
    if (self->trials[step].has_passed)
        counts->checked += self->trials[step].checked;
    return self->trials[step].has_passed;
}

void lookahead_finish(lookahead *self)
{
    if (!self->trials)
        return;
    self->unclaimed = 0;
    errand_await(&self->thread);
    arena_free(&self->pool);
}
