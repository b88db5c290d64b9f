/* The format `html`: the page for `validate`. A page of several documents opens with their
 * portfolio. */
#include "gate/report/formats.h"

#include "base/system/file.h"
#include "gate/report/html_frame.h"
#include "gate/report/markup.h"
#include "gate/report/portfolio.h"

typedef struct {
    html_page page;
    portfolio table; /* only in a batch */
    const policy *rules;
    shown baseline; /* the name of the file that was given for all the documents */
} html_report;

static void begin(report *self, const policy *rules, const input *document)
{
    html_report *state = report_lasting_state(self, sizeof *state);
    if (!state)
        return;
    state->rules = rules;
    state->page.is_brief = self->style.is_batch;
    page_begin(&state->page, rules, document);
    if (self->style.is_batch)
        portfolio_begin(&state->table, rules, document);
}

static void take(report *self, const finding *item)
{
    html_report *state = self->state;
    if (state)
        page_take(&state->page, item);
    if (state && self->style.is_batch)
        portfolio_take(&state->table, item);
}

static void see_judged(report *self, const judged_document *judged)
{
    html_report *state = self->state;
    if (state)
        page_see_judged(&state->page, judged);
    if (state && self->style.is_batch)
        portfolio_see_judged(&state->table, judged);
    if (state && judged->baseline)
        state->baseline = frame_name(file_base_name(input_label(judged->baseline)));
}

static void end(report *self, const run_summary *summary)
{
    html_report *state = self->state;
    if (state)
        page_end(&state->page, summary);
    if (state && self->style.is_batch)
        portfolio_end(&state->table, summary);
}

static void add_only(buffer *out, const html_section *only)
{
    frame_add_document_banner(out, only);
    buffer_add(out, buffer_span(&only->facts));
    frame_add_facts_end(out);
    buffer_add(out, buffer_span(&only->body));
    frame_add_hashes(out, only->trace_hash.hex, buffer_span(&only->hashes));
}

static void add_batch_banner(buffer *out, const html_page *page)
{
    size_t counts[VERDICT_NONE + 1] = {0};
    size_t reserved = 0;
    for (const html_section *section = page->first; section; section = section->next) {
        counts[section->result]++;
        reserved += section->reservation != NULL;
    }
    verdict worst = VERDICT_ERROR;
    while (worst < VERDICT_PASS && !counts[worst])
        worst++;
    buffer subject = {0};
    markup_add_count(&subject, page->count, "document");
    buffer_printf(&subject, ": %zu passed, %zu failed", counts[VERDICT_PASS], counts[VERDICT_FAIL]);
    if (counts[VERDICT_ERROR])
        buffer_printf(&subject, ", %zu could not be checked", counts[VERDICT_ERROR]);
    if (reserved)
        buffer_printf(&subject, ". Of those that passed, %zu need%s a look.", reserved,
                      reserved == 1 ? "s" : "");
    const char *passing = reserved ? "All pass, with reservations" : "All pass";
    frame_add_batch_banner(out, worst, reserved > 0,
                           (page_top){.headline = worst == VERDICT_PASS ? passing : "Not all pass",
                                      .subject = buffer_string(&subject),
                                      .style = portfolio_style});
    out->failed |= subject.failed;
    buffer_free(&subject);
}

/* Writes each document's section, folded, the worst first. If only one did not pass, it starts
 * open. */
static void write_sections(output *out, const html_page *page)
{
    size_t troubled = 0;
    for (const html_section *section = page->first; section; section = section->next)
        troubled += section->result != VERDICT_PASS;
    buffer_add_string(&out->pending, "<h2>Each document</h2>\n");
    for (verdict result = VERDICT_ERROR; result <= VERDICT_PASS; result++)
        for (const html_section *section = page->first; section; section = section->next)
            if (section->result == result) {
                frame_add_folded(&out->pending, section, result != VERDICT_PASS && troubled == 1);
                output_flush_if_full(out);
            }
}

static void write_batch(report *self, const html_report *state)
{
    buffer *out = &self->out->pending;
    const policy *rules = state->rules;
    add_batch_banner(out, &state->page);
    if (rules)
        frame_add_fact(out, "Policy", rules->description.length ? rules->description : rules->name);
    frame_add_fact(out, "Baseline", span_of(state->baseline.text));
    frame_add_fact(out, "Not checked", self->style.left_out);
    frame_add_facts_end(out);
    portfolio_write_html(self->out, &state->table, state->page.first);
    write_sections(self->out, &state->page);
}

static void finish(report *self)
{
    html_report *state = self->state;
    self->out->pending.failed |= state->page.failed || state->table.failed;
    if (self->style.is_batch)
        write_batch(self, state);
    else if (state->page.first)
        add_only(&self->out->pending, state->page.first);
    frame_add_closing(&self->out->pending);
    page_free(&state->page);
    portfolio_free(&state->table);
}

const report_format html_report_format = {
    .always_wants_passes = true,
    .wants_offenders = true,
    .begin = begin,
    .take = take,
    .see_judged = see_judged,
    .end = end,
    .finish = finish,
};
