/* What `replay --json` prints. */
#include "gate/replay/report.h"

#include "formats/json_writer.h"

static const char *json_flag(bool flag)
{
    return flag ? "true" : "false";
}

static void add_json_input(buffer *out, const char *before, const char *key,
                           const replay_result *replayed, const replayed_input *source)
{
    buffer_printf(out, "%s\"%s\": {\"name\": ", before, key);
    json_add_safe_text(out, span_of(source->name.text));
    buffer_printf(out, ", \"sha256\": \"%s\", \"pinned\": %s}", source->sha256.hex,
                  json_flag(is_vouched_for(replayed, source)));
}

static void add_json_judgement(buffer *out, const replay_result *replayed,
                               const replayed_judgement *judged)
{
    buffer_add_string(out, ", \"options\": ");
    record_add_options(out, &judged->options);
    buffer_printf(out, ", \"waived\": %zu", judged->counts.waived);
    if (judged->options.baseline_format)
        add_json_input(out, ", ", "baseline", replayed, &judged->baseline);
    for (size_t i = 0; i < judged->options.reference_count; i++)
        add_json_input(out, i ? ", " : ", \"refs\": {", judged->options.references[i].name,
                       replayed, &judged->references[i]);
    buffer_add_string(out, judged->options.reference_count ? "}" : "");
    edition used = judged->bundled;
    if (used.of)
        buffer_printf(out, ", \"edition\": {\"name\": \"%s\", \"number\": %zu, \"newest\": %zu}",
                      used.of->name, used.number, used.of->edition_count);
    add_json_input(out, ", ", "policy", replayed, &judged->policy);
    add_json_input(out, ", ", "document", replayed, &judged->document);
}

static void add_json_name(buffer *out, const char *key, const shown *name)
{
    buffer_printf(out, "\"%s\": ", key);
    if (name->text[0])
        json_add_safe_text(out, span_of(name->text));
    else
        buffer_add_string(out, "null");
}

static void add_json_run(buffer *out, const replay_result *replayed)
{
    run_tally tally = replayed->tally;
    buffer_printf(out,
                  ", \"commands\": %zu, \"attempts\": %zu, \"denials\": %zu, \"connections\": %zu, "
                  "\"outputs\": [",
                  tally.commands, replayed->attempts, tally.denials, tally.connections);
    for (size_t i = 0; i < replayed->judgement_count; i++) {
        const replayed_judgement *judged = &replayed->judgements[i];
        buffer_add_string(out, i ? ", {" : "{");
        add_json_name(out, "file", &judged->file);
        buffer_printf(out, ", \"verdict\": \"%s\", ", verdict_name(judged->result));
        add_json_name(out, "release", &judged->release);
        add_json_judgement(out, replayed, judged);
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
    const replayed_judgement *change = replay_change(replayed);
    if (!change)
        return;
    buffer_printf(out, ", \"tests_pinned\": %s", json_flag(flag_that_pins_all(replayed) != NULL));
    if (change->commit.is_the_change)
        buffer_printf(out, ", \"commit\": \"%s\"", change->commit.id);
}

static void add_json_errata(buffer *out, const replay_result *replayed)
{
    replay_outcome found = replay_outcome_of(replayed);
    buffer_printf(out, ", \"superseded\": %s", json_flag(found == REPLAY_SUPERSEDED));
    if (found != REPLAY_DIVERGED)
        buffer_printf(out, ", \"recorded_verdict\": \"%s\"",
                      verdict_name(replayed->recorded_result));
    buffer_add_string(out, ", \"errata\": [");
    const erratum *met;
    for (size_t i = 0; (met = replay_erratum_at(replayed, i)); i++) {
        buffer_printf(out, "%s{\"name\": \"%s\", \"revision\": %zu, \"message\": ", i ? ", " : "",
                      met->name, met->revision);
        json_add_safe_text(out, span_of(met->sentence));
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

static void add_json_details(buffer *out, const replay_result *replayed)
{
    add_json_errata(out, replayed);
    buffer_printf(out, ", \"revision\": %zu, \"hash\": ", replayed->revision);
    json_add_safe_text(out, span_of(replayed->last_hash.hex));
    buffer_add_string(out, ", ");
    add_json_name(out, "signer", &replayed->signer);
    if (replayed->is_run)
        add_json_run(out, replayed);
    else
        add_json_judgement(out, replayed, &replayed->judgements[0]);
}

static void add_json(buffer *out, const replay_result *replayed)
{
    size_t problem_count =
        replayed->found.count ? replayed->found.count : !replay_is_sound(replayed);
    buffer_printf(out,
                  "{\"ok\": %s, \"chain_ok\": %s, \"match_ok\": %s, \"messages_verified\": %s, "
                  "\"verdict\": \"%s\", \"problem_count\": %zu, \"problems\": [",
                  json_flag(replay_is_sound(replayed)), json_flag(replay_is_chain_intact(replayed)),
                  json_flag(replay_do_results_match(replayed)),
                  json_flag(replay_are_messages_verified(replayed)), verdict_name(replayed->result),
                  problem_count);
    for (size_t i = 0; replay_problem_at(replayed, i); i++) {
        buffer_add_string(out, i ? ", " : "");
        json_add_safe_text(out, span_of(replay_problem_at(replayed, i)));
    }
    buffer_add_byte(out, ']');
    if (replayed->was_evaluated)
        add_json_details(out, replayed);
}

void replay_add_json(buffer *out, const replay_result *replayed, const fault *error)
{
    if (replayed) {
        add_json(out, replayed);
    } else {
        buffer_add_string(out, "{\"ok\": false, \"chain_ok\": false, \"match_ok\": false, "
                               "\"messages_verified\": false, \"verdict\": \"error\", "
                               "\"problem_count\": 0, \"problems\": [], \"error\": ");
        json_add_safe_text(out, span_of(error->message));
    }
    buffer_add_string(out, "}\n");
}
