/* Derived values: what is worked out from a document between reading it and judging it.
 *
 * Each has a name by which expressions see it. It is computed when it is first asked for, so a
 * policy that never names one pays nothing for it. gate/policy/derived_values.c lists them. */
#pragma once

#include "base/limits.h"
#include "model/reading.h"

typedef struct derivation derivation;

/* Whether a derived value is one of the forms that a document may have. A rule that sees such a
 * value does not apply to a document of another form, and fails one of no form at all. A brief
 * describes the usual form. */
typedef enum { FORM_NONE, FORM_USUAL, FORM_OTHER } document_form;

/* One derived value: its name, and how it is computed. */
typedef struct {
    const char *name;

    /* Sets `*result`, to NULL if there is nothing to give. It may ask for other derived values. */
    bool (*compute)(derivation *from, const value **result, fault *error);

    bool has_document_offsets; /* so a finding may point at one of its values */
    const char *when_absent;   /* what to tell a rule that looks inside a NULL; may be NULL */
    bool reads_baseline;       /* so a policy that names it uses a baseline */

    document_form form;
} derived_spec;

/* The derived value whose members are the further documents that a policy declares. */
#define DERIVED_REFS_NAME "refs"

/* A derived value that has been asked for. */
typedef struct {
    const derived_spec *spec;
    const value *result;
    const fault *failure; /* NULL unless computing it failed */
} derived_slot;

/* What one document's values are derived from, and the values computed so far. */
struct derivation {
    reading *document;
    const reading *baseline;                  /* may be NULL */
    arena *pool;                              /* the document's own, in which the values live */
    const value *refs;                        /* an object with each further document, or NULL */
    const value *vars;                        /* the policy's [vars] table, or NULL */
    errata_set errata;                        /* those met while deriving */
    derived_slot slots[LIMIT_DERIVED_VALUES]; /* these start zeroed */
};

/* Starts the values of another view of the same document. */
static inline derivation derivation_of_view(const derivation *whole, reading *view)
{
    return (derivation){view, whole->baseline, .pool = whole->pool, .refs = whole->refs,
                        .vars = whole->vars};
}

/* Gives a derived value, and computes it at the first call. Each later call gives the same answer,
 * even if that is an error. */
bool derived_get(derivation *from, const derived_spec *spec, const value **result, fault *error);
