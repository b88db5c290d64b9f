/* The probe: it takes a document that passes, damages it in one place at a time, and lists the
 * damage that still passes. That shows a policy's author what the policy cannot see.
 *
 * Start at probe.c. A specimen (specimen.h) has the places, the census (census.h) chooses among
 * them, damage.c says what is done to each, and report.c words the result. */
#pragma once

#include "gate/validate/validate.h"

/* Damage that still passes. */
typedef struct {
    size_t group; /* its place among the result's groups */
    damage_kind kind;
    const char *path, *change;
    position at;
    const char *place;    /* the cell or the activity, or "" */
    changed_line changed; /* in a diff; `at` is then as a finding's */
    bool drew_warning;
} survivor;

/* The damage to all places whose paths differ only in their indexes. */
typedef struct {
    const char *path; /* as in `tasks[].start`; NULL if nothing was tried there */
    size_t tried, survived;
} probe_group;

typedef struct {
    span policy_name;
    const input *document;
    size_t tried; /* each was caught, or is a survivor */
    size_t free;  /* what the policy declares free is not tried */
    size_t places, places_chosen;
    probe_group *groups;
    size_t group_count;
    const survivor *survivors; /* in the order of the document */
    size_t survivor_count;

    const input *at_fault; /* after a failure: the input that the error is about */
    arena pool;
    buffer kept;
} probe_result;

/* Fails if the document cannot be read or does not pass. With `tries_free`, the policy's [probe]
 * table is ignored. Whatever this returns, the caller ends with probe_result_free(), and keeps the
 * policy and the inputs until then. */
bool probe_document(const loaded_policy *loaded, submission work, bool tries_free,
                    probe_result *result, fault *error);

void probe_result_free(probe_result *result);

/* These list no more than `most` paths, and `most` survivors. The JSON has no line end. */
void probe_add_text(buffer *out, const probe_result *result, size_t most);
void probe_add_json(buffer *out, const probe_result *result, size_t most);
