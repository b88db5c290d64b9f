/* Gathers one section of a page for each document. The page is one file that needs no network and
 * runs no script. Its verdict comes first but is known last, so each section is kept until the page
 * is written. */
#pragma once

#include "base/digest.h"
#include "gate/report/rows.h"

typedef struct html_section {
    struct html_section *next;
    shown name;
    verdict result;
    size_t counts[GRADE_COUNT];
    const char *reservation; /* the headline of a pass that needs a look; otherwise NULL */
    size_t number;           /* on the page, from 1 */
    size_t attempt;          /* in a run */
    digest trace_hash;       /* empty if there is none */

    /* These hold HTML: the banner's sentences, the list of facts under the banner, the list of
     * hashes at the foot, and all that lies between the two lists. */
    buffer reason, facts, hashes, body;
} html_section;

/* The sections so far, and the work on the current one. It starts zeroed. */
typedef struct {
    html_section *first, *last;
    size_t count;
    bool is_brief; /* there will be several sections */
    arena pool;
    bool failed;

    /* For the current document. */
    const input *document;
    rule_tally tally;
    row_index rows;
    buffer figures, charts, title;
    buffer grounds, ground_hashes; /* the baseline and the references */
    buffer message;                /* of the finding in hand, if it had to be reworded */
    const char *chart_name;        /* for the link to `charts` */
    bool is_sheet, is_export, has_raw_amounts, has_overdue;
} html_page;

/* These take a document as a report_format does. page_end() returns the new section, or NULL when
 * memory runs out. */
void page_begin(html_page *page, const policy *rules, const input *document);
void page_take(html_page *page, const finding *item);
void page_see_judged(html_page *page, const judged_document *judged);
html_section *page_end(html_page *page, const run_summary *summary);

void page_free(html_page *page);
