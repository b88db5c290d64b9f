#include "gate/replay/html_replay.h"

#include "gate/replay/html_run.h"
#include "gate/replay/report.h"
#include "gate/report/html_frame.h"
#include "gate/report/markup.h"

static void take(finding_sink *sink, const finding *item)
{
    page_take(&((replay_page *)sink)->page, item);
}

static void see_judged(finding_sink *sink, const judged_document *judged)
{
    page_see_judged(&((replay_page *)sink)->page, judged);
}

static void begin(replay_observer *observer, const policy *rules, const input *document)
{
    replay_page *self = (replay_page *)observer;
    self->page.is_brief = self->story.title.text[0] != '\0';
    page_begin(&self->page, rules, document);
}

static void add_edition(buffer *out, edition used)
{
    buffer_printf(out, "<dt>Edition</dt><dd>" BUNDLED_PREFIX "%s@%zu<small>", used.of->name,
                  used.number);
    if (edition_is_newest(used))
        buffer_add_string(out, "This is the newest edition.");
    else
        buffer_printf(out, "The newest is edition %zu, which may find more.",
                      used.of->edition_count);
    buffer_add_string(out, "</small></dd>");
}

static void end(replay_observer *observer, const replayed_judgement *judged)
{
    replay_page *self = (replay_page *)observer;
    html_section *section = page_end(
        &self->page, &(run_summary){.result = judged->result, .as_of = judged->options.as_of});
    if (section && judged->bundled.of)
        add_edition(&section->facts, judged->bundled);
    if (section && self->page.is_brief) {
        section->name = judged->file;
        story_add_judged(&self->story, section);
    }
}

static void see_record(replay_observer *observer, const value *record)
{
    story_add_record(&((replay_page *)observer)->story, record);
}

void replay_page_start(replay_page *self)
{
    *self = (replay_page){
        .observer = {{take, .wants_passes = true, .see_judged = see_judged,
                      .wants_offenders = true},
                     begin,
                     end,
                     see_record},
    };
}

void replay_page_free(replay_page *self)
{
    page_free(&self->page);
    story_free(&self->story);
}

/* Adds the body of the page for a trace that diverged or could not be read. */
static void add_unsound(buffer *out, const char *trace_path, const replay_result *replayed,
                        const fault *error)
{
    const divergences *found = error ? NULL : &replayed->found;
    frame_add_banner(out, error ? VERDICT_ERROR : VERDICT_FAIL,
                     error ? "The trace could not be checked" : "The trace does not hold",
                     frame_name(trace_path).text);
    frame_add_facts_end(out);
    buffer_add_string(out,
                      "<article class=\"fail\"><header><h2>Do not rely on it</h2></header><ul>");
    if (error)
        markup_wrap(out, "<li>", span_of(error->message), "</li>");
    for (size_t i = 0; !error && i < divergences_shown(found); i++)
        markup_wrap(out, "<li>", span_of(found->shown[i].message), "</li>");
    if (!error && found->count > divergences_shown(found))
        buffer_printf(out, "<li>and %zu more</li>", found->count - divergences_shown(found));
    buffer_add_string(out, "</ul></article>\n");
}

static void add_errata(buffer *out, const replay_result *replayed)
{
    if (!replay_erratum_at(replayed, 0))
        return;
    buffer_printf(out,
                  "<dt>Errata</dt><dd>vetbox has been corrected since this trace was written. "
                  "It was recorded as %s, and is %s %s.",
                  verdict_name(replayed->recorded_result),
                  replay_is_sound(replayed) ? "still" : "now", verdict_name(replayed->result));
    const erratum *met;
    for (size_t i = 0; (met = replay_erratum_at(replayed, i)); i++)
        markup_wrap(out, "<small>", span_of(met->sentence), "</small>");
    buffer_add_string(out, "</dd>");
}

/* A superseded trace is never shown in the colour of a pass, even if it would now get one. */
static void add_superseded_banner(buffer *out, const replay_result *replayed, const char *subject)
{
    frame_add_superseded_banner(out, replayed->recorded_result, replayed->result, subject);
}

/* Anyone can make a sound trace from inputs of their own, so the page says what was pinned. */
static void add_assurance(buffer *out, const replay_result *replayed)
{
    bool has_policy = false;
    bool has_document = false;
    for (size_t i = 0; i < replayed->judgement_count; i++) {
        has_policy |= replayed->judgements[i].policy.is_pinned;
        has_document |= replayed->judgements[i].document.is_pinned;
    }
    add_errata(out, replayed);
    buffer_printf(out, "<dt>Replay</dt><dd>The trace is intact, and %s.",
                  replayed->result == VERDICT_NONE ? "has no verdict to recompute"
                                                   : "its verdict was recomputed");
    if (!replay_are_messages_verified(replayed))
        buffer_add_string(out, "<small>It is of an older revision, so the messages here are "
                               "today's, not the recorded ones.</small>");
    markup_wrap(out, "<small>Signed by ", span_of(replayed->signer.text), ".</small>");
    const replayed_judgement *change = replay_change(replayed);
    if (change && change->commit.is_the_change)
        buffer_printf(out, "<small>The commit %s is this change.</small>", change->commit.id);
    if (change)
        buffer_add_string(out, "<small>The tests were not run again.</small>");
    if (replayed->is_hash_pinned)
        buffer_add_string(out, "<small>Its hash is the expected one.</small>");
    else if (!replayed->signer.text[0] && !has_policy && !has_document)
        buffer_add_string(out, "<small>Nothing vouched for it: compare its hash with one that you "
                               "trust.</small>");
    else if (!replayed->signer.text[0])
        buffer_printf(out, "<small>It holds the expected %s; nothing vouched for the rest.</small>",
                      has_policy && has_document ? "policy and document"
                      : has_policy               ? "policy"
                                                 : "document");
    buffer_add_string(out, "</dd>");
}

static void add_validation(buffer *out, const html_section *only, const replay_result *replayed)
{
    if (replay_is_sound(replayed))
        frame_add_document_banner(out, only);
    else
        add_superseded_banner(out, replayed, only->name.text);
    add_assurance(out, replayed);
    buffer_add(out, buffer_span(&only->facts));
    frame_add_facts_end(out);
    buffer_add(out, buffer_span(&only->body));
    frame_add_hashes(out, replayed->last_hash.hex, buffer_span(&only->hashes));
}

static bool has_release(const replay_result *replayed)
{
    for (size_t i = 0; i < replayed->judgement_count; i++)
        if (replayed->judgements[i].release.text[0])
            return true;
    return false;
}

static void add_releases(buffer *out, const replay_result *replayed)
{
    for (size_t i = 0; i < replayed->judgement_count; i++)
        if (replayed->judgements[i].release.text[0])
            markup_wrap(out, "<dt>Released</dt><dd>", span_of(replayed->judgements[i].release.text),
                        "</dd>");
}

static const char *run_headline(const run_story *story, const replay_result *replayed)
{
    if (replayed->result == VERDICT_PASS)
        return has_release(replayed) ? "Passed and released" : "Passed";
    if (replayed->result == VERDICT_NONE)
        return "Ran with no outputs to check";
    if (story->has_given_up)
        return "The agent gave up: nothing was released";
    return replayed->result == VERDICT_FAIL ? "Refused: nothing was released"
                                            : "Could not be checked: nothing was released";
}

/* Writes each attempt's documents, folded. The last attempt decides, so it comes first and is
 * unfolded. If the agent gave up in it, the last that was judged is unfolded instead. */
static void write_drafts(output *out, const replay_page *self)
{
    size_t last = self->story.attempt;
    bool shows_earlier = self->story.has_given_up && self->page.last;
    size_t opened = shows_earlier ? self->page.last->attempt : last;
    for (size_t attempt = last; attempt; attempt--) {
        bool has_heading = false;
        for (const html_section *each = self->page.first; each; each = each->next) {
            if (each->attempt != attempt)
                continue;
            if (!has_heading)
                buffer_printf(&out->pending, "<h2>%s of attempt %zu</h2>",
                              attempt == last ? "The outputs" : "The drafts", attempt);
            has_heading = true;
            frame_add_folded(&out->pending, each, attempt == opened);
            output_flush_if_full(out);
        }
    }
}

static void add_run_banner(buffer *out, const replay_page *self, const replay_result *replayed)
{
    const char *subject = self->story.title.text;
    bool needs_a_look = false;
    for (const html_section *each = self->page.first; each; each = each->next)
        needs_a_look |= each->attempt == self->story.attempt && each->reservation;
    if (!replay_is_sound(replayed))
        add_superseded_banner(out, replayed, subject);
    else if (replayed->result == VERDICT_PASS && needs_a_look)
        frame_add_reserved_banner(out,
                                  has_release(replayed) ? "Passed and released, but needs a look"
                                                        : "Passed, but needs a look",
                                  subject);
    else
        frame_add_banner(out, replayed->result, run_headline(&self->story, replayed), subject);
}

static void write_run(output *out, const replay_page *self, const replay_result *replayed)
{
    buffer *text = &out->pending;
    add_run_banner(text, self, replayed);
    add_assurance(text, replayed);
    add_releases(text, replayed);
    buffer_add(text, buffer_span(&self->story.setting));
    frame_add_facts_end(text);
    story_add_to(text, &self->story);
    write_drafts(out, self);
    frame_add_hashes(text, replayed->last_hash.hex, SPAN(""));
}

void replay_page_write(replay_page *self, const char *trace_path, const replay_result *replayed,
                       const fault *error, output *out)
{
    out->pending.failed |= self->page.failed;
    if (error || replay_outcome_of(replayed) == REPLAY_DIVERGED)
        add_unsound(&out->pending, trace_path, replayed, error);
    else if (replayed->is_run)
        write_run(out, self, replayed);
    else if (self->page.first)
        add_validation(&out->pending, self->page.first, replayed);
    frame_add_closing(&out->pending);
}
