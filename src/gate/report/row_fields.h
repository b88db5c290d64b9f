/* A row as a finding shows it: its name, and its fields with the one at fault marked. */
#pragma once

#include "gate/report/tally.h"
#include "model/reading.h"

/* What is remembered of a finding's culprit, which may itself be gone or be a copy. */
typedef struct {
    const value *address;
    bool is_container;
} blamed_value;

static inline blamed_value blamed_value_of(const finding *item)
{
    return (blamed_value){item->culprit, value_is_container(item->culprit)};
}

/* Adds a row's id and name, as HTML. */
void row_add_name(buffer *out, const value *row);

/* The length of "'F-02' (Dry cutting): " or "A1060 'Roof': " at the start of a message about the
 * row, or 0. A page that names the row already leaves that out. `document` may be NULL. */
size_t row_length_of_naming(const reading *document, const value *row, span message);

/* These fill in `kept`'s `row_name` and `row_fields`: the first for a finding in a row, and the
 * second for one on a field outside any row, such as a total. */
void describe_row(rule_tally *tally, const reading *document, blamed_value blamed, const value *row,
                  kept_finding *kept);
void describe_field(rule_tally *tally, const reading *document, const value *key,
                    const value *member, kept_finding *kept);
