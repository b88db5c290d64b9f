#include "gate/report/html_page.h"

#include "base/system/file.h"
#include "gate/report/charts.h"
#include "gate/report/html_change.h"
#include "gate/report/html_findings.h"
#include "gate/report/html_frame.h"
#include "gate/report/markup.h"
#include "model/show.h"

void page_begin(html_page *page, const policy *rules, const input *document)
{
    page->document = document;
    tally_start(&page->tally, rules);
    buffer_clear(&page->charts);
    buffer_clear(&page->title);
}

void page_take(html_page *page, const finding *item)
{
    rows_note(&page->rows, &page->tally, item, tally_take(&page->tally, item));
}

static void keep_title(html_page *page, const value *root)
{
    static const char *const keys[] = {"project", "site"};
    for (size_t i = 0; i < COUNT_OF(keys) && !page->title.length; i++) {
        const value *title = value_get(root, span_of(keys[i]));
        if (value_is(title, VALUE_TEXT))
            buffer_add_string(&page->title, value_show_bare(title).text);
    }
}

/* A file of several documents has no one picture. */
void page_see_judged(html_page *page, const judged_document *judged)
{
    const value *root = judged->root;
    bool is_first = !page->tally.was_evaluated;
    page->tally.was_evaluated = true;
    buffer_clear(&page->charts);
    buffer_clear(&page->title);
    rows_settle(&page->rows, &page->tally, root);
    if (input_format_of(page->document)->holds_diff) {
        html_add_verify(&page->charts, root);
        html_add_diff(&page->charts, root, &page->tally);
    } else if (is_first && !input_format_has_lines(input_format_of(page->document))) {
        arena scratch = {0};
        chart_source source = {root, &page->rows, page->is_brief, &scratch};
        chart_add_schedule(&page->charts, &source);
        chart_add_budget(&page->charts, &source);
        chart_add_audit(&page->charts, &source);
        keep_title(page, root);
        arena_free(&scratch);
    }
    rows_clear(&page->rows);
}

static void add_policy_fact(buffer *out, const policy *rules)
{
    buffer_add_string(out, "<dt>Policy</dt><dd>");
    markup_add(out, rules->name);
    markup_wrap(out, ", version ", rules->version, "");
    markup_wrap(out, "<small>", rules->description, "</small>");
    if (rules->gate == GATE_STRICT)
        buffer_add_string(out, "<small>It is strict: a warning counts as a failure.</small>");
    buffer_add_string(out, "</dd>");
}

static void add_facts(buffer *out, const html_page *page, const run_summary *summary)
{
    const input *document = page->document;
    frame_add_fact(out, "Subject", buffer_span(&page->title));
    if (page->tally.rules)
        add_policy_fact(out, page->tally.rules);
    if (summary->as_of.is_valid)
        frame_add_fact(out, "As of", span_of(moment_show(summary->as_of).text));
    if (!document->unreadable)
        frame_add_hash(out, "Document SHA-256", digest_of(input_bytes(document)).hex);
}

/* Many findings would bury the chart, so a page of one document has links. */
static void add_body(buffer *out, const html_page *page)
{
    bool has_links = !page->is_brief && page->charts.length;
    html_add_tiles(out, page->tally.counts);
    if (has_links)
        buffer_printf(out,
                      "<nav><a href=\"#chart\">Go to the %s</a>"
                      "<a href=\"#rules\">Go to every rule</a></nav>\n",
                      input_format_of(page->document)->holds_diff ? "change" : "chart");
    html_add_findings(out, &page->tally);
    buffer_add_string(out, has_links ? "<div id=\"chart\"></div>" : "");
    buffer_add(out, buffer_span(&page->charts));
    buffer_add_string(out, has_links ? "<div id=\"rules\"></div>" : "");
    html_add_scorecard(out, &page->tally);
}

html_section *page_end(html_page *page, const run_summary *summary)
{
    html_section *section = arena_zeroed(&page->pool, 1, sizeof *section);
    rows_clear(&page->rows);
    page->failed |= !section || page->tally.failed || page->charts.failed || page->title.failed;
    if (!section)
        return NULL;
    const char *label = input_label(page->document);
    section->name = frame_name(page->is_brief ? label : file_base_name(label));
    section->result = summary->result;
    memcpy(section->counts, page->tally.counts, sizeof section->counts);
    if (summary->trace_hash)
        memcpy(section->trace_hash.hex, summary->trace_hash, DIGEST_LENGTH);
    add_facts(&section->facts, page, summary);
    add_body(&section->body, page);
    page->failed |= section->facts.failed || section->body.failed;
    *(page->last ? &page->last->next : &page->first) = section;
    page->count++;
    return page->last = section;
}

void page_free(html_page *page)
{
    for (html_section *section = page->first; section; section = section->next) {
        buffer_free(&section->facts);
        buffer_free(&section->body);
    }
    tally_free(&page->tally);
    rows_clear(&page->rows);
    buffer_free(&page->charts);
    buffer_free(&page->title);
    arena_free(&page->pool);
}
