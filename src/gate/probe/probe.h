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
    changed_line changed; /* for a diff: the file and the line, which `at` then names too */
    bool drew_warning;
} survivor;

/* The damage to all places whose paths differ only in their indexes. */
typedef struct {
    const char *path; /* as in `tasks[].start`; NULL if nothing was tried there */
    size_t tried, survived;
} probe_group;

/* What a probe found. */
typedef struct {
    span policy_name;
    const input *document;
    size_t tried;                 /* each was caught, or is a survivor */
    size_t free;                  /* the damage that the policy declares free, which is not tried */
    size_t places, places_chosen; /* in the document, and in the sample */
    probe_group *groups;
    size_t group_count;
    const survivor *survivors; /* in the order of the document */
    size_t survivor_count;

    const input *at_fault; /* after a failure: the input that the error is about */
    arena pool;
    buffer kept; /* holds the survivors */
} probe_result;

/* Probes the document of `work`. Fails if the document cannot be read or does not pass. With
 * `tries_free`, the policy's [probe] table is ignored. Whatever this returns, the caller ends with
 * probe_result_free(), and keeps the policy and the inputs until then. */
bool probe_document(const loaded_policy *loaded, submission work, bool tries_free,
                    probe_result *result, fault *error);

void probe_result_free(probe_result *result);

/* Add the result, with no more than `most` paths in the text and `most` survivors in the JSON. The
 * JSON has no line end. */
void probe_add_text(buffer *out, const probe_result *result, size_t most);
void probe_add_json(buffer *out, const probe_result *result, size_t most);
