#include "gate/report/html_page.h"

#include "base/pieces.h"
#include "base/system/file.h"
#include "gate/report/charts.h"
#include "gate/report/html_change.h"
#include "gate/report/html_frame.h"
#include "gate/report/html_prose.h"
#include "gate/report/html_rules.h"
#include "gate/report/html_summary.h"
#include "gate/report/html_values.h"
#include "gate/report/markup.h"
#include "model/derived.h"
#include "model/reference.h"
#include "model/show.h"

#include <stdio.h>

static void clear_judged(html_page *page)
{
    page->has_raw_amounts = page->has_overdue = false;
    buffer_clear(&page->figures);
    buffer_clear(&page->charts);
    buffer_clear(&page->title);
}

/* The page of one document may keep more findings than usual. That of a diff may not, since it
 * shows each finding twice and is long enough already. */
void page_begin(html_page *page, const policy *rules, const input *document)
{
    page->document = document;
    page->is_sheet = input_format_of(document)->family == FAMILY_SHEET;
    page->is_export = false;
    tally_start(&page->tally, rules);
    if (!page->is_brief && !input_format_of(document)->holds_diff) {
        page->tally.spare_findings = LIMIT_PAGE_FINDINGS;
        page->tally.spare_offenders = LIMIT_PAGE_OFFENDERS;
    }
    clear_judged(page);
    buffer_clear(&page->grounds);
    buffer_clear(&page->ground_hashes);
}

/* Rewords a message that quotes its rule's expression or pattern. Those mean nothing to a reviewer,
 * who has the rule's description above the finding. A waiver's reason follows the message, and is
 * kept. */
static span plain_message(html_page *page, const finding *item)
{
    buffer *words = &page->message;
    buffer_clear(words);
    bool has_value = item->culprit && !value_is_container(item->culprit);
    if (item->result == OUTCOME_ERROR && has_value)
        buffer_printf(words, "this rule cannot work with %s", value_describe(item->culprit).text);
    else if (item->result == OUTCOME_ERROR)
        buffer_add_string(words, "this rule could not be applied to what is here");
    else if (item->status == STATUS_NOT_ASSESSED)
        buffer_add_string(words, "not assessed: the document lacks what this rule needs");
    else if (has_value)
        buffer_printf(words, "the value %s does not meet this rule",
                      value_show(item->culprit).text);
    else
        buffer_add_string(words, "this does not meet the rule");
    buffer_add(words, span_after(item->message, item->quoting_length));
    page->failed |= words->failed;
    return buffer_span(words);
}

/* A finding that was not assessed loses its place, which is only the start of the file. */
void page_take(html_page *page, const finding *item)
{
    finding plain = *item;
    if (item->quoting_length)
        plain.message = plain_message(page, item);
    if (item->status == STATUS_NOT_ASSESSED && span_is(item->path, "$")) {
        plain.at = (position){0};
        plain.place = SPAN("");
        plain.culprit = NULL;
    }
    kept_finding *kept = tally_take(&page->tally, &plain);
    if (kept && item->quoting_length && item->result == OUTCOME_ERROR)
        kept->for_author = tally_copy(&page->tally, item->message);
    rows_note(&page->rows, &page->tally, &plain, kept);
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

/* Names a baseline or a reference, and leaves the `dd` open. It gives only the file's name, as a
 * trace does, so that the page of a replay is the same. */
static void add_ground(html_page *page, const char *name, const input *file)
{
    buffer_printf(&page->grounds, "<dt>%s</dt><dd>", name);
    markup_add_string(&page->grounds, frame_name(file_base_name(input_label(file))).text);
    buffer_printf(&page->ground_hashes, "<dt>%s SHA-256</dt><dd><code>%s</code></dd>", name,
                  digest_of(input_bytes(file)).hex);
}

static void keep_baseline(html_page *page, const input *file)
{
    const char *project = page->document->baseline_project;
    if (file)
        add_ground(page, "Baseline", file);
    else if (project)
        buffer_add_string(&page->grounds, "<dt>Baseline</dt><dd>This file");
    markup_wrap(&page->grounds, ", project ", span_of(project ? project : ""), "");
    buffer_add_string(&page->grounds, file || project ? "</dd>" : "");
}

/* The name of a reference is a word of an expression, so it holds no markup. */
static void keep_grounds(html_page *page, const judged_document *judged)
{
    keep_baseline(page, judged->baseline);
    for (size_t i = 0; judged->references && i < judged->references->count; i++) {
        const reference *each = &judged->references->each[i];
        char name[sizeof "Reference " + sizeof each->name];
        snprintf(name, sizeof name, "Reference %s", each->name);
        add_ground(page, name, &each->source);
        buffer_add_string(&page->grounds, "</dd>");
    }
}

static void keep_charts(html_page *page, const judged_document *judged)
{
    arena scratch = {0};
    chart_source source = {
        judged,   judged->derived->document, &page->tally, &page->rows, page->is_brief,
        &scratch, .figures = &page->figures};
    chart_add_schedule(&page->charts, &source);
    chart_add_budget(&page->charts, &source);
    size_t before_register = page->charts.length;
    chart_add_audit(&page->charts, &source);
    figures_add_totals(&source);
    page->chart_name = !before_register ? "register" : "chart";
    page->has_raw_amounts = source.has_amounts && source.document->family == FAMILY_TREE;
    page->has_overdue = source.has_overdue;
    if (source.has_own_baseline)
        frame_add_fact(&page->grounds, "Baseline", SPAN("The baseline dates in this file"));
    arena_free(&scratch);
}

/* Only a file of one document gets charts, since several have no one picture. */
void page_see_judged(html_page *page, const judged_document *judged)
{
    const reading *document = judged->derived->document;
    bool is_first = !page->tally.was_evaluated;
    page->tally.was_evaluated = true;
    page->is_sheet = document->family == FAMILY_SHEET;
    page->is_export = document->family == FAMILY_SCHEDULE;
    clear_judged(page);
    if (is_first)
        keep_grounds(page, judged);
    rows_settle(&page->rows, &page->tally, document);
    if (input_format_of(page->document)->holds_diff) {
        page->chart_name = "change";
        html_add_verify(&page->charts, judged->root);
        html_add_diff(&page->charts, judged->root, &page->tally);
    } else if (is_first && !input_format_has_lines(input_format_of(page->document))) {
        keep_charts(page, judged);
        keep_title(page, judged->root);
    }
    rows_clear(&page->rows);
}

static void add_policy_fact(buffer *out, const policy *rules)
{
    buffer_add_string(out, "<dt>Policy</dt><dd>");
    markup_wrap(out, "", rules->description, " ");
    buffer_add_string(out, rules->description.length ? "(" : "");
    markup_add(out, rules->name);
    markup_wrap(out, ", version ", rules->version, "");
    buffer_add_string(out, rules->description.length ? ")" : "");
    if (rules->gate == GATE_STRICT)
        buffer_add_string(out, "<small>It is strict: a warning counts as a failure.</small>");
    buffer_add_string(out, "</dd>");
}

static void add_facts(buffer *out, const html_page *page, const run_summary *summary)
{
    frame_add_fact(out, "Subject", buffer_span(&page->title));
    if (page->tally.rules)
        add_policy_fact(out, page->tally.rules);
    buffer_add(out, buffer_span(&page->grounds));
    if (summary->as_of.is_valid) {
        buffer_add_string(out, "<dt>As of</dt><dd>");
        html_add_prose(out, span_of(moment_show(summary->as_of).text), false);
        buffer_add_string(out, "</dd>");
    }
}

static void add_hashes(buffer *out, const html_page *page)
{
    if (!page->document->unreadable)
        frame_add_hash(out, "Document SHA-256", digest_of(input_bytes(page->document)).hex);
    buffer_add(out, buffer_span(&page->ground_hashes));
}

/* Many findings would bury the chart, so a page of one document has links. */
static void add_body(buffer *out, const html_page *page)
{
    section_source source = {&page->tally,    page->count + 1,       page->is_sheet,
                             page->is_export, page->has_raw_amounts, page->is_brief};
    bool has_links = !page->is_brief && page->charts.length;
    html_add_summary(out, &source, buffer_span(&page->figures));
    if (has_links)
        buffer_printf(out,
                      "<nav aria-label=\"This report\"><a href=\"#chart\">Go to the %s</a>"
                      "<a href=\"#rules\">Go to every rule</a></nav>\n",
                      page->chart_name);
    html_add_findings(out, &source);
    buffer_add_string(out, has_links ? "<div id=\"chart\"></div>" : "");
    buffer_add(out, buffer_span(&page->charts));
    buffer_add_string(out, has_links ? "<div id=\"rules\"></div>" : "");
    html_add_every_rule(out, &source);
}

/* Names the sheet or project that was picked, so that nobody takes the verdict for one on the whole
 * file. */
static void add_chosen_part(buffer *out, const input *document)
{
    if (document->sheet)
        markup_wrap(out, "Only the sheet ", span_of(document->sheet), " was checked. ");
    if (document->project)
        markup_wrap(out, "Only the project ", span_of(document->project), " was checked. ");
}

html_section *page_end(html_page *page, const run_summary *summary)
{
    html_section *section = arena_zeroed(&page->pool, 1, sizeof *section);
    rows_clear(&page->rows);
    page->failed |= !section || page->tally.failed || page->figures.failed || page->charts.failed ||
                    page->title.failed || page->grounds.failed || page->ground_hashes.failed;
    if (!section)
        return NULL;
    const char *label = input_label(page->document);
    section->name = frame_name(page->is_brief ? label : file_base_name(label));
    section->result = summary->result;
    if (summary->result == VERDICT_PASS)
        section->reservation = summary_reservation(&page->tally, page->has_overdue);
    memcpy(section->counts, page->tally.counts, sizeof section->counts);
    if (summary->trace_hash)
        memcpy(section->trace_hash.hex, summary->trace_hash, DIGEST_LENGTH);
    if (summary->result != VERDICT_ERROR)
        add_chosen_part(&section->reason, page->document);
    summary_add_reason(&section->reason, &page->tally, section->reservation != NULL);
    add_facts(&section->facts, page, summary);
    add_hashes(&section->hashes, page);
    add_body(&section->body, page);
    page->failed |= section->reason.failed || section->facts.failed || section->hashes.failed ||
                    section->body.failed;
    *(page->last ? &page->last->next : &page->first) = section;
    section->number = ++page->count;
    return page->last = section;
}

void page_free(html_page *page)
{
    for (html_section *section = page->first; section; section = section->next) {
        buffer_free(&section->reason);
        buffer_free(&section->facts);
        buffer_free(&section->hashes);
        buffer_free(&section->body);
    }
    tally_free(&page->tally);
    rows_clear(&page->rows);
    buffer_free(&page->figures);
    buffer_free(&page->charts);
    buffer_free(&page->title);
    buffer_free(&page->grounds);
    buffer_free(&page->ground_hashes);
    buffer_free(&page->message);
    arena_free(&page->pool);
}
