/* What `replay` prints for people. */
#include "gate/replay/report.h"

/* Adds an input's name and hash, and what vouches for it. `role` is also the flag that pins it. A
 * reference has a `key`; for any other input that is "". */
static void add_input(buffer *out, const char *role, const char *key, const replay_result *replayed,
                      const replayed_input *source)
{
    /* A name with spaces could pass for the rest of this line. */
    bool shows_name = source->name.text[0] && !strpbrk(source->name.text, " (");
    buffer_printf(out, "%s %s%s%s%s", role, key, *key ? ": " : "",
                  shows_name ? source->name.text : "", shows_name ? " " : "");
    if (source->sha256.hex[0])
        buffer_printf(out, "sha256:%s", source->sha256.hex);
    else
        buffer_add_string(out, "unreadable");
    if (is_vouched_for(replayed, source))
        buffer_printf(out, " (pinned by --%s)",
                      source->is_pinned ? role : flag_that_pins_all(replayed));
    else
        buffer_printf(out, " (nothing vouched for it; pin it with --%s)", role);
}

static void add_options(buffer *out, const replay_result *replayed,
                        const replayed_judgement *judged)
{
    const judging_options *used = &judged->options;
    buffer_printf(out, "options: input_format=%s", used->document_format->name);
    if (*used->encoding)
        buffer_printf(out, " encoding=%s", text_show(span_of(used->encoding)).text);
    if (*used->project)
        buffer_printf(out, " project=%s", text_quote(span_of(used->project)).text);
    if (*used->sheet)
        buffer_printf(out, " sheet=%s", text_quote(span_of(used->sheet)).text);
    for (size_t i = 0; i < used->column_count; i++)
        buffer_printf(out, " column=%s", text_quote(span_of(used->columns[i])).text);
    if (used->baseline_format)
        buffer_printf(out, " baseline_format=%s", used->baseline_format->name);
    if (*used->baseline_project)
        buffer_printf(out, " baseline_project=%s",
                      text_quote(span_of(used->baseline_project)).text);
    if (used->as_of.is_valid)
        buffer_printf(out, " as_of=%s (%s)", moment_show(used->as_of).text,
                      judged->is_date_pinned || flag_that_pins_all(replayed)
                          ? "pinned"
                          : "nothing vouched for the date; pin it with --as-of");
    buffer_add_byte(out, '\n');
    if (judged->counts.waived)
        buffer_printf(out, "waivers: %zu waived, of %s\n", judged->counts.waived,
                      judged->waived_rules.text);
}

static void add_edition(buffer *out, edition used)
{
    buffer_printf(out, "edition: " BUNDLED_PREFIX "%s@%zu", used.of->name, used.number);
    if (edition_is_newest(used))
        buffer_add_string(out, " (the newest)\n");
    else
        buffer_printf(out, " (the newest is edition %zu)\n", used.of->edition_count);
}

static void add_change(buffer *out, const replay_result *replayed, const replayed_judgement *judged)
{
    buffer_printf(out, "change: %s; ", verdict_name(judged->result));
    if (judged->commit.is_the_change)
        buffer_printf(out, "commit %s is this change on its recorded base (pinned by --commit)\n",
                      judged->commit.id);
    else
        buffer_add_string(out, "no commit was checked (pin one with --commit)\n");
    buffer_add_string(out, "tests: not run again; their results are as recorded ");
    if (flag_that_pins_all(replayed))
        buffer_printf(out, "(pinned by --%s)\n", flag_that_pins_all(replayed));
    else
        buffer_add_string(out, "(nothing vouched for them; pin them with --expect or --signers)\n");
}

static void add_judgement(buffer *out, const replay_result *replayed,
                          const replayed_judgement *judged)
{
    if (judged->is_change)
        add_change(out, replayed, judged);
    else if (replayed->is_run)
        buffer_printf(out, "output %s: %s, %s%s\n", judged->file.text, verdict_name(judged->result),
                      judged->release.text[0] ? "released to " : "not released",
                      judged->release.text);
    add_input(out, "policy", "", replayed, &judged->policy);
    buffer_add_string(out, ", ");
    if (judged->is_change)
        buffer_printf(out, "change %s%s", judged->document.sha256.hex[0] ? "sha256:" : "unreadable",
                      judged->document.sha256.hex);
    else
        add_input(out, "document", "", replayed, &judged->document);
    if (judged->options.baseline_format) {
        buffer_add_byte(out, '\n');
        add_input(out, "baseline", "", replayed, &judged->baseline);
    }
    for (size_t i = 0; i < judged->options.reference_count; i++) {
        buffer_add_byte(out, '\n');
        add_input(out, "ref", judged->options.references[i].name, replayed, &judged->references[i]);
    }
    buffer_add_byte(out, '\n');
    add_options(out, replayed, judged);
    if (judged->bundled.of)
        add_edition(out, judged->bundled);
}

static void add_run(buffer *out, const replay_result *replayed)
{
    run_tally tally = replayed->tally;
    buffer_printf(out, "run: commands %zu, attempts judged %zu, denials %zu, connections %zu; ",
                  tally.commands, replayed->attempts, tally.denials, tally.connections);
    if (flag_that_pins_all(replayed))
        buffer_printf(out, "as recorded (pinned by --%s)\n", flag_that_pins_all(replayed));
    else
        buffer_add_string(out, "as recorded (nothing vouched for that; pin it with --expect)\n");
}

static void add_headline(buffer *out, const replay_result *replayed)
{
    const char *result = verdict_name(replayed->result);
    replay_outcome found = replay_outcome_of(replayed);
    if (found == REPLAY_SUPERSEDED)
        buffer_printf(out, "%s\n", replayed->superseded.text);
    else if (found == REPLAY_CORRECTED)
        buffer_printf(out,
                      "replay OK: chain intact, verdict '%s' reproduced; errata have changed "
                      "some of its findings\n",
                      result);
    else if (replayed->result == VERDICT_NONE)
        buffer_add_string(
            out, "replay OK: chain intact, verdict 'none': the run had no outputs to judge\n");
    else if (found == REPLAY_IDENTICAL)
        buffer_printf(out, "replay OK: chain intact, verdict '%s' reproduced deterministically\n",
                      result);
    else
        buffer_printf(out,
                      "replay of revision %zu%s: chain intact, verdict '%s' reproduced; messages "
                      "were not verified\n",
                      replayed->revision, replayed->is_legacy ? " (vetbox 0.1.0)" : "", result);
}

static void add_intact(buffer *out, const replay_result *replayed)
{
    add_headline(out, replayed);
    const erratum *met;
    for (size_t i = 0; (met = replay_erratum_at(replayed, i)); i++)
        buffer_printf(out, "erratum %s (revision %zu): %s\n", met->name, met->revision,
                      met->sentence);
    if (replayed->is_run)
        add_run(out, replayed);
    for (size_t i = 0; i < replayed->judgement_count; i++)
        add_judgement(out, replayed, &replayed->judgements[i]);
    if (replayed->signer.text[0])
        buffer_printf(out, "signed by: %s\n", replayed->signer.text);
    buffer_printf(out, "hash: %s\n", replayed->last_hash.hex);
}

/* What changed between 0.1.0 and the first revision has no errata. */
static bool rules_may_have_changed(const replay_result *replayed)
{
    return replayed->is_legacy && replayed->found.has[DIVERGED_RESULT] &&
           !replayed->found.has[DIVERGED_CHAIN];
}

static void add_diverged(buffer *out, const replay_result *replayed)
{
    const divergences *found = &replayed->found;
    for (size_t i = 0; i < divergences_shown(found); i++) {
        buffer_add_string(out, "DIVERGED ");
        text_add_escaped(out, span_of(found->shown[i].message));
        buffer_add_byte(out, '\n');
    }
    if (found->count > divergences_shown(found))
        buffer_printf(out, "DIVERGED in %zu more ways\n", found->count - divergences_shown(found));
    if (rules_may_have_changed(replayed))
        buffer_printf(out,
                      "note: the trace is of revision %zu, and the rules have changed since, so it "
                      "may have been right when it was written\n",
                      replayed->revision);
}

void replay_add_text(buffer *out, const replay_result *replayed)
{
    (replay_outcome_of(replayed) == REPLAY_DIVERGED ? add_diverged : add_intact)(out, replayed);
}
