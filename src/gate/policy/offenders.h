/* Describes the items that one finding sums up, for a report that lists them all.
 *
 * Only some reports ask for this, and the verdict must be the same for every report. So the
 * expressions here have an allowance of their own, and one that fails spoils only the words. */
#pragma once

#include "gate/policy/policy.h"
#include "model/nulls.h"

/* Lists the offenders of the findings on one document. Set `stream` and `document`, and zero the
 * rest. */
typedef struct {
    finding_stream *stream;
    const policy_rule *rule;
    const value *document;      /* the tree that reports will see */
    null_free_tree *nulls_left; /* the copy of it that the rule sees, or NULL */
    expr_run expressions;
    hash_map rows_by_offset; /* made when it is first needed */
    arena kept;              /* holds `rows_by_offset` */
    arena texts;             /* holds the last list */
    buffer words;
} offender_lister;

/* Call these around each rule. `nulls_left` may be NULL. */
void lister_start_rule(offender_lister *self, const policy_rule *rule, expr_inputs inputs,
                       null_free_tree *nulls_left);
void lister_end_rule(offender_lister *self);

/* Lists the items that the rule's `offenders` gives for the node in hand, or else those that its
 * check has blamed. The list lasts until the next call. Returns false when memory runs out. */
bool lister_list(offender_lister *self, const check_context *judged, offender_list *listed);

/* The same for the rows that a note of the reader sums up. It needs no rule. */
bool lister_list_note(offender_lister *self, const reading_note *note, offender_list *listed);

void lister_free(offender_lister *self);
