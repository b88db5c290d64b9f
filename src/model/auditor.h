/* What an auditor is. It knows one domain's shape and looks at the whole document. */
#pragma once

#include "model/param.h"
#include "model/wording.h"

typedef struct auditor_spec auditor_spec;

/* What an auditor may use during one audit. */
typedef struct {
    const auditor_spec *spec; /* the auditor's; a plugin's is the first member of a larger struct */
    const reading *document;
    const reading *plain; /* `document` under plain words, else NULL; see wording.h */
    const value *root;
    finding_stream *stream;
    errata_set errata; /* the errata met in this audit */
    arena scratch;     /* freed when the audit ends */
    buffer work;       /* scratch space; if it fails, the audit is an error */
} audit;

/* An auditor. A plugin leaves out `id_prefix`, `all_clear` and `params`: it spells its findings
 * itself, gets no finding 000, and its parameters are free. */
struct auditor_spec {
    const char *name;
    const char *domain;
    const char *summary;   /* a plugin may have none */
    const char *id_prefix; /* "AUD-SCH", to which findings add their number */
    const char *all_clear; /* the message of finding 000, given when there is no other */
    const param_spec *params;

    /* For briefs: a document in JSON with the keys that the auditor reads. Each list at its root is
     * taken to be required. A plugin has none. */
    const char *example;

    /* Audits the document. Returns false only when memory runs out. */
    bool (*run)(const value *root, const param *params, audit *context);
};

/* A node, and the way to it. */
typedef struct {
    const value *node;
    const trail *where;
} audit_place;

/* One kind of finding. */
typedef struct {
    int number;
    severity_level severity;
} audit_rule;

/* Send a finding that is not ok, and an error. `at` is the value to change, or NULL for the place's
 * own node. */
void audit_report(audit *context, audit_rule rule, audit_place place, const value *at,
                  const char *format, ...) PRINTF_LIKE(5);
void audit_error(audit *context, audit_rule rule, audit_place place, const value *at,
                 const char *format, ...) PRINTF_LIKE(5);

/* Like audit_report(), about the member `key` of the place's node. If a sheet has left that blank,
 * the finding points at the blank cell; and if the sheet lacks the column, plain words end by
 * saying so. */
void audit_report_field(audit *context, audit_rule rule, audit_place place, const char *key,
                        const char *format, ...) PRINTF_LIKE(5);

/* What to call an item in a message: its `id`, which may be NULL, and in plain words its name too.
 */
phrase audit_name(const audit *context, const value *item, const value *id);

/* Sends a plugin's finding. Only the result, severity, id, path and message of `item` are read. The
 * finding gets a position, and a waiver gets its `self`, if the path leads to a node. */
void audit_emit(audit *context, const finding *item);

/* Sends the error of a plugin that could not do its work, with the auditor's name for its rule. */
void audit_fail(audit *context, const char *format, ...) PRINTF_LIKE(2);

/* Sends finding 900, which fails: `found`, called `name`, is not `expected` and cannot be
 * audited. */
void audit_wrong_type(audit *context, audit_place place, const char *name, const value *found,
                      const char *expected);

/* The list under `key` of the root. Gives finding 900 and returns NULL if there is none. */
const value *audit_list(audit *context, const value *root, const char *key);

/* Runs an auditor, and gives finding 000 if it reported nothing. */
void auditor_run(const auditor_spec *auditor, const reading *document, const param *params,
                 bool has_plain_words, finding_stream *stream);
