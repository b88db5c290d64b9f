/* Many documents as one table. Under a policy with DCMA's points, each project has a row with its
 * figures, its finish and its slip. Under any other, each document has one with what fails. */
#pragma once

#include "gate/report/html_scorecard.h"
#include "gate/report/timeline.h"

/* One point of one project. The zero value is a point that had nothing to count. */
typedef struct {
    bool is_assessed, has_measure;
    bool is_of_file; /* it was found once for several projects, as the critical path test is */
    grade level;
    finding_measure measure; /* without its group */
} point_score;

typedef struct portfolio_project {
    struct portfolio_project *next;
    timeline_project schedule; /* its name and its finishes */
    point_score points[DCMA_POINTS];
} portfolio_project;

/* A rule with an error, a failure or a warning. */
typedef struct unmet_rule {
    struct unmet_rule *next;
    span id, description;
    grade level;
    size_t count;
    bool is_point;
} unmet_rule;

typedef struct portfolio_document {
    struct portfolio_document *next;
    span path;
    verdict result;
    size_t counts[GRADE_COUNT];
    span error;                  /* the first, if there is any */
    portfolio_project *projects; /* there is at least one */
    unmet_rule *unmet;           /* the worst first */
} portfolio_document;

/* The documents so far, and the work on the current one. It starts zeroed. */
typedef struct {
    portfolio_document *first, *last;
    bool has_points;
    point_score limits[DCMA_POINTS]; /* any measure of each point, for its limits */
    arena pool;
    bool failed; /* memory ran out */

    /* For the current document. */
    const input *document;
    rule_tally tally;
    span error;
    hash_map by_name;
    portfolio_project *projects, *last_project;
    point_score shared[DCMA_POINTS]; /* from findings that are about no one project */
    bool has_one_project;
} portfolio;

/* These take a document as a report_format does, and need its passing findings too. */
void portfolio_begin(portfolio *self, const policy *rules, const input *document);
void portfolio_take(portfolio *self, const finding *item);
void portfolio_see_judged(portfolio *self, const judged_document *judged);
void portfolio_end(portfolio *self, const run_summary *summary);

void portfolio_free(portfolio *self);

static inline bool point_is_missed(const point_score *score)
{
    return score->is_assessed && score->level != GRADE_PASS;
}

/* Adds the figure; or "met" or "missed" for a point that has none; or nothing if not assessed.
 * A star marks what is of the whole file. */
void point_add_figure(buffer *out, const point_score *score);

/* Writes the table for a page whose `sections` are those of the same documents. */
struct html_section;
void portfolio_write_html(output *out, const portfolio *self, const struct html_section *sections);

/* portfolio_style.css, compiled in by scripts/embed_text.py. */
extern const unsigned char portfolio_style[];
