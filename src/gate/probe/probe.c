#include "gate/probe/probe.h"

#include "gate/policy/evaluate.h"
#include "gate/probe/census.h"
#include "gate/validate/document.h"
#include "gate/validate/judging.h"

/* One judgement, which stops at the first finding that blocks. */
typedef struct {
    finding_sink sink;
    finding_stream stream;
    gate_mode gate;
    bool is_blocked;
    fault cause; /* the finding that blocked */
} trial;

/* The state of one probe. */
typedef struct {
    judging job; /* without its stream */
    bool tries_free;
    const specimen *subject;
    size_t warnings; /* of the undamaged document */
    census counted;
    locator positions;
    arena damages, damaged; /* emptied after each place, and after each trial */
    buffer words;
    probe_result *result;
    fault *error;
} prober;

static void stop_if_blocked(finding_sink *sink, const finding *item)
{
    trial *self = (trial *)sink;
    if (gate_decide(self->gate, self->stream.counts) == VERDICT_PASS)
        return;
    self->is_blocked = self->stream.is_full = true;
    if (span_is(item->message, OUT_OF_MEMORY))
        fault_out_of_memory(&self->cause);
    else
        fault_at(&self->cause, item->at,
                 "only a document that passes can be probed, and this one does not: %.*s%s%.*s",
                 (int)item->rule_id.length, item->rule_id.bytes, item->rule_id.length ? ": " : "",
                 (int)item->message.length, item->message.bytes);
}

/* Judges a document, and returns whether it passes. */
static bool try_document(const prober *p, reading *document, arena *pool, trial *attempt)
{
    *attempt = (trial){.sink.take = stop_if_blocked, .gate = p->job.rules->gate};
    judging job = p->job;
    job.stream = &attempt->stream;
    stream_add_sink(job.stream, &attempt->sink);
    stream_set_document(job.stream, job.work.document);
    waivers_start(&job.waivers, job.rules, job.stream);
    judge_document(&job, document, pool);
    waivers_finish(&job.waivers);
    stream_free(job.stream);
    return !attempt->is_blocked;
}

/* Judges the specimen with some damage, or with none if `place` is NULL, and returns whether it
 * passes. */
static bool try_damage(prober *p, const probe_place *place, const damage *done, trial *attempt)
{
    reading damaged;
    arena_reset(&p->damaged);
    return p->subject->read_damaged(p->subject, place, done, &p->damaged, &damaged,
                                    &attempt->cause) &&
           try_document(p, &damaged, &p->damaged, attempt);
}

/* Moves the text in `p->words` to the result's pool. */
static const char *keep_words(prober *p)
{
    const char *kept = arena_string(&p->result->pool, buffer_span(&p->words));
    buffer_clear(&p->words);
    p->words.failed |= !kept;
    return kept;
}

static void keep_survivor(prober *p, const probe_place *place, const damage *done, survivor kept)
{
    const value_source *source = &p->subject->document->source;
    value_place found = source_locate(source, &p->positions, place->node->offset, &p->words);
    kept.at = found.at;
    kept.place = keep_words(p);
    kept.changed = found.changed;
    if (source->changes) {
        buffer_add(&p->words, kept.changed.file);
        kept.changed.file.bytes = keep_words(p);
    }
    trail_add_path(&p->words, place->where);
    kept.path = keep_words(p);
    damage_describe(&p->words, place, done);
    kept.change = keep_words(p);
    buffer_add(&p->result->kept, (span){(const char *)&kept, sizeof kept});
}

/* Whether the `where` of an entry of [probe] holds at a place. One that cannot be evaluated does
 * not. */
static bool meets_condition(prober *p, const free_damage *entry, const probe_place *place)
{
    if (!entry->where)
        return true;
    expr_run run;
    expr_run_start(&run, (expr_inputs){.size = p->subject->document->size});
    outcome result = expr_test(entry->where, place->node, place->where, &run);
    p->words.failed |= result == OUTCOME_ERROR && run.error.kind == FAULT_OUT_OF_MEMORY;
    expr_run_free(&run);
    return result == OUTCOME_OK;
}

static damage_set free_kinds_at(prober *p, const probe_place *place)
{
    const probe_settings *declared = &p->job.rules->probing;
    damage_set kinds = 0;
    for (size_t i = 0; !p->tries_free && i < declared->free_count; i++) {
        damage_set more = free_damage_at(&declared->free[i], place->where);
        kinds |= more && meets_condition(p, &declared->free[i], place) ? more : 0;
    }
    return kinds;
}

/* Tries one damage, and keeps it if it survives. Returns false when memory runs out, which must not
 * be taken for a policy that caught something. */
static bool try_and_count(prober *p, const place_group *group, const probe_place *place,
                          const damage *done)
{
    trial attempt;
    probe_group *counts = &p->result->groups[group->number];
    counts->path = group->path;
    counts->tried++;
    p->result->tried++;
    if (!try_damage(p, place, done, &attempt))
        return attempt.cause.kind != FAULT_OUT_OF_MEMORY;
    counts->survived++;
    keep_survivor(p, place, done,
                  (survivor){group->number, done->kind,
                             .drew_warning = attempt.stream.counts.warned > p->warnings});
    return !p->words.failed && !p->result->kept.failed;
}

static bool probe_place_if_chosen(const probe_place *place, void *context)
{
    prober *p = context;
    place_group *group = census_group_of(&p->counted, place);
    if (!group || !census_chooses_next(&p->counted, group))
        return group != NULL;
    p->result->places_chosen++;
    arena_reset(&p->damages);
    damage_list list;
    damage_set free_kinds = free_kinds_at(p, place);
    bool ok = damage_list_for(place, census_id_hint(&p->counted, group, place), &p->damages, &list);
    for (const damage *done = list.each; ok && done < list.each + list.count; done++) {
        bool is_free = free_kinds & damage_set_of(done->kind);
        p->result->free += is_free;
        ok = is_free || try_and_count(p, group, place, done);
    }
    return ok && !p->counted.work.failed && !p->words.failed;
}

/* Makes the specimen. The document must pass both as it was read and as an undamaged copy. If
 * copying alone made it fail, all damage would seem to be caught. */
static bool prepare(prober *p, reading *document, arena *pool)
{
    trial attempt;
    if (try_document(p, document, pool, &attempt)) {
        p->subject = document->family == FAMILY_SHEET
                         ? specimen_of_sheet(document, p->job.work.document,
                                             &p->job.rules->input.table, pool, p->error)
                         : specimen_of_tree(document, pool, p->error);
        if (!p->subject)
            return false;
        if (try_damage(p, NULL, NULL, &attempt)) {
            p->warnings = attempt.stream.counts.warned;
            return true;
        }
    }
    *p->error = attempt.cause;
    return false;
}

static bool probe_reading(prober *p, reading *document, arena *pool)
{
    probe_result *result = p->result;
    p->positions.source = document->source.text;
    if (!prepare(p, document, pool) ||
        !census_take(&p->counted, p->subject, &result->pool, p->error))
        return false;
    result->places = p->counted.places;
    result->group_count = p->counted.group_count;
    result->groups = arena_zeroed(&result->pool, result->group_count, sizeof *result->groups);
    if (!result->groups || !p->subject->walk(p->subject, probe_place_if_chosen, p))
        return fault_out_of_memory(p->error);
    result->survivors = (const survivor *)result->kept.bytes;
    result->survivor_count = result->kept.length / sizeof(survivor);
    return true;
}

static bool read_and_probe(prober *p)
{
    submission work = p->job.work;
    const input_settings *settings = &p->job.rules->input;
    document_reader documents = document_reader_of(work.document, work.baseline, settings);
    document_reader baselines = document_reader_of_baseline(work.document, work.baseline, settings);
    documents.as_of = baselines.as_of = work.as_of;
    reading document;
    reading baseline;
    p->job.baseline = baselines.source ? &baseline : NULL;
    bool ok = !baselines.source || document_reader_only(&baselines, &baseline, p->error);
    p->result->at_fault = ok ? work.document : baselines.source;
    ok = ok && document_reader_only(&documents, &document, p->error) &&
         probe_reading(p, &document, &documents.pool);
    p->job.baseline = NULL;
    document_reader_free(&documents);
    document_reader_free(&baselines);
    return ok;
}

bool probe_document(const loaded_policy *loaded, submission work, bool tries_free,
                    probe_result *result, fault *error)
{
    *result = (probe_result){.document = work.document, .at_fault = &loaded->source};
    work.as_of = loaded_policy_settle_date(loaded, work.as_of);
    if (!loaded->is_valid)
        *error = loaded->error;
    if (!loaded->is_valid || !policy_is_ready(&loaded->rules, work.as_of, error))
        return false;
    result->policy_name = loaded->rules.name;
    read_references further = {0};
    prober p = {
        .job = {&loaded->rules, work, .can_judge = true, .format = input_format_of(work.document),
                .references = &further},
        .tries_free = tries_free,
        .result = result,
        .error = error,
    };
    bool ok = references_read(&further, loaded, work.references, &result->at_fault, error) &&
              read_and_probe(&p);
    read_references_free(&further);
    census_free(&p.counted);
    locator_free(&p.positions);
    arena_free(&p.damages);
    arena_free(&p.damaged);
    buffer_free(&p.words);
    return ok;
}

void probe_result_free(probe_result *result)
{
    arena_free(&result->pool);
    buffer_free(&result->kept);
}
