/* What a check is. A rule applies one to each node that its scope picks. */
#pragma once

#include "model/attachment.h"
#include "model/param.h"
#include "model/wording.h"

typedef struct check_spec check_spec;

/* One of the many items that a check's finding sums up, as the rule sees it. */
typedef struct blamed_item {
    struct blamed_item *next;
    const value *node;
    const value *parent; /* the nearest object above it, or NULL */
    bool is_nested;      /* `parent` is itself an item of a list */
} blamed_item;

/* What a check may use while it judges one node. */
typedef struct check_context {
    const check_spec *spec; /* the check's; a plugin's is the first member of a larger struct */
    const reading *document;
    const reading *plain; /* `document` under plain words, else NULL; see wording.h */
    const value *root, *node;
    const trail *where;
    bool allow_empty; /* the rule's setting of that name */

    buffer *message;     /* say here what is wrong; on a pass it replaces the description */
    const value *at;     /* the value to change; starts as the node */
    span absent;         /* if it has bytes, the key that `at` lacks, whose cell is blank */
    bool give_up;        /* set with an error that every later node would meet at the same cost */
    errata_set errata;   /* those met under this rule */
    bool quotes_source;  /* the message has the rule's expression or pattern in it */
    bool is_about_shape; /* as in a finding */

    /* What to take for `at` and `absent`, if neither the check nor the message blames a value. */
    const value *suspect;
    span suspect_lacks;

    /* For a check that sums up many items. Both must last until the finding is sent, as what is in
     * `scratch` does. The check need gather the items only if `wants_blamed`. */
    const finding_measure *measure;
    const blamed_item *blamed;
    bool wants_blamed;

    /* For a check with several findings on one node. It sends one finding, made of the members
     * above, and resets those. A check that has then no last finding to return sets
     * `is_reported`. */
    void (*report)(struct check_context *self, const trail *where, outcome result);
    bool is_reported;

    arena scratch; /* emptied after each node */
    arena kept;    /* emptied after each rule, and then `memo` is NULL again */
    void *memo;    /* the check's own, to keep between the nodes of one rule */
    plugin_memo *for_plugins;
    buffer work; /* scratch space */
    regex_matcher matcher;
    struct expr_run *expressions;
} check_context;

/* What a check may use while the policy loads. */
typedef struct check_setup {
    const selector *scope;
    arena *pool;
    attachment_set *files;
    fault *error;
    errata_set *errata;   /* where it notes those that it meets */
    const value *culprit; /* the value of the policy that the error is about, if one is */

    /* The name of the policy file in which a value stands, for attachment_name(). */
    const char *(*origin)(const struct check_setup *self, const value *given);
} check_setup;

/* A check. */
struct check_spec {
    const char *name;
    const char *summary;      /* a plugin may have none */
    const param_spec *params; /* NULL for a plugin, whose parameters are free */

    /* Optional. Refuses parameters that are each fine but make no sense together, and finishes
     * those that only the check understands. */
    bool (*prepare)(param *params, check_setup *setup);

    /* Says what holds of a node that passes. It is asked once, when the policy loads. A check that
     * always writes its own message may leave it out. */
    void (*describe)(const param *params, buffer *out);

    outcome (*run)(const value *node, const param *params, check_context *context);
};

/* These add to the message, point the finding at `at` unless that is NULL, and return the outcome
 * that they are named for. */
outcome check_not_ok(check_context *context, const value *at, const char *format, ...)
    PRINTF_LIKE(3);
outcome check_error(check_context *context, const value *at, const char *format, ...)
    PRINTF_LIKE(3);

/* Makes the finding an error, and stops the rule. */
outcome check_out_of_memory(check_context *context);

/* What to call a field of the node: its name, or in a sheet its heading. */
phrase check_field_name(const check_context *context, const selector *field);

/* The same for a field that the items of a list have. */
phrase check_column_name(const check_context *context, const selector *field);

/* The cell of a field of `holder`. It is unmapped unless a sheet is judged in plain words. */
sheet_field check_find_field(const check_context *context, const value *holder,
                             const selector *field);

/* Points at the cell that `holder` has left blank, or at `holder` if it is no row of a sheet. */
void check_blame_absent(check_context *context, const value *holder, const selector *field);

/* The cell of the context's `absent`. */
sheet_field check_absent_field(const check_context *context);

/* Returns "not ok", saying that `field` is absent from the node. */
outcome check_missing(check_context *context, const selector *field);

/* Returns "not ok", saying that `found` stands at `field` where a list should. */
outcome check_no_list(check_context *context, const selector *field, const value *found);

/* Returns "not ok", saying that `found` stands on the way to `field` where an object should. */
outcome check_no_object(check_context *context, const selector *field, const value *found);

/* Reads a number to compute with. If it cannot, it writes the message and the check returns
 * OUTCOME_ERROR. */
bool check_number(check_context *context, const char *name, const value *node, decimal *number);
