/* What happened in a run, from the records that replay cannot recompute. Any of them may be forged,
 * so none is trusted to have its shape. */
#pragma once

#include "gate/report/html_page.h"

/* The part of the page that tells of a run, gathered as HTML. It starts zeroed. */
typedef struct {
    shown title;     /* empty until the plan has been seen */
    buffer setting;  /* facts from the plan */
    buffer steps;    /* each attempt, with its commands, denials and verdicts */
    size_t attempt;  /* the one under way, from 1 */
    bool was_judged; /* its outputs were judged, so the next command starts another */
    bool is_gated, has_given_up;
    /* The last command ran without the change, so its failure is not the agent's. */
    bool is_on_base;
} run_story;

void story_add_record(run_story *story, const value *record);
void story_add_judged(run_story *story, html_section *section);

void story_add_to(buffer *out, const run_story *story);
void story_free(run_story *story);
