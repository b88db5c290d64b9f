/* The page for `validate`. */
#include "gate/report/export.h"

#include "gate/report/html_frame.h"
#include "gate/report/markup.h"

static void begin(report *self, const policy *rules, const input *document)
{
    html_page *page = export_state(self, sizeof *page);
    if (page) {
        page->is_brief = self->style.is_batch;
        page_begin(page, rules, document);
    }
}

static void take(report *self, const finding *item)
{
    if (self->state)
        page_take(self->state, item);
}

static void see_judged(report *self, const judged_document *judged)
{
    if (self->state)
        page_see_judged(self->state, judged);
}

static void end(report *self, const run_summary *summary)
{
    if (self->state)
        page_end(self->state, summary);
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
    for (const html_section *section = page->first; section; section = section->next)
        counts[section->result]++;
    verdict worst = VERDICT_ERROR;
    while (worst < VERDICT_PASS && !counts[worst])
        worst++;
    buffer subject = {0};
    buffer_printf(&subject, "%zu documents: %zu passed, %zu failed", page->count,
                  counts[VERDICT_PASS], counts[VERDICT_FAIL]);
    if (counts[VERDICT_ERROR])
        buffer_printf(&subject, ", %zu could not be checked", counts[VERDICT_ERROR]);
    frame_add_banner(out, worst, worst == VERDICT_PASS ? "All pass" : "Not all pass",
                     buffer_string(&subject));
    frame_add_facts_end(out);
    out->failed |= subject.failed;
    buffer_free(&subject);
}

/* Folded, the sections are the list of documents. One that alone needs attention is open. */
static void write_batch(output *out, const html_page *page)
{
    size_t troubled = 0;
    for (const html_section *section = page->first; section; section = section->next)
        troubled += section->result != VERDICT_PASS;
    add_batch_banner(&out->pending, page);
    for (verdict result = VERDICT_ERROR; result <= VERDICT_PASS; result++)
        for (const html_section *section = page->first; section; section = section->next)
            if (section->result == result) {
                frame_add_folded(&out->pending, section, result != VERDICT_PASS && troubled == 1);
                output_flush_if_full(out);
            }
}

static void finish(report *self)
{
    html_page *page = self->state;
    self->out->pending.failed |= page->failed;
    if (page->count == 1)
        add_only(&self->out->pending, page->first);
    else
        write_batch(self->out, page);
    frame_add_closing(&self->out->pending);
    page_free(page);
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
