/* This folder compiles a policy, and judges documents with it. Start with this file, which is the
 * compiled policy. Everything that can be wrong with a policy is found while it is compiled, before
 * any document is read.
 *
 * policy.c drives the compilation. inherit.c and overlay.c first merge the policy with those that
 * it extends. Then one file compiles each section: rules.c, auditors.c, waivers_compile.c, tests.c
 * and so on. For judging, read evaluate.h, and then rule_runner.h, which applies one rule at a
 * time. The derived_*.c files list the values that are worked out from a document for rules to
 * see. */
#pragma once

#include "gate/expr/expr.h"
#include "gate/policy/input_settings.h"
#include "gate/policy/probe_settings.h"
#include "gate/readers/readers.h"
#include "gate/shape/shape.h"
#include "model/registry.h"

/* Whether a warning fails the document, as it does under GATE_STRICT. */
typedef enum { GATE_STRICT, GATE_NO_FAIL } gate_mode;

const char *gate_name(gate_mode gate);

/* One [[rule]] table. */
typedef struct {
    span id;
    span description;
    severity_level severity;
    selector scope;
    bool allow_empty;
    bool null_is_absent;
    bool is_unbriefed;            /* a brief leaves it out */
    bool has_plain_words;         /* its messages are for people, and quote none of its code */
    const derived_spec *sees;     /* what it judges in place of the document; may be NULL */
    const expr *where, *needs;    /* conditions on each node and on the document, or NULL */
    const expr_template *message; /* replaces the check's message; may be NULL */
    const expr *points_at;        /* the value that a finding blames; NULL for the check's choice */
    const expr_template *brief;   /* how a brief words it; NULL for its description */
    const expr *offenders;        /* the items that a finding sums up; NULL for the check's own */
    const expr_template *showing; /* what is at fault in each of those; may be NULL */
    span needs_message;           /* what `needs` asks for, in words; may be empty */
    const check_spec *check;
    const param *params;
    const value *written; /* its table, with what it inherits */
    span when_ok;         /* the message of a passing finding */

    /* The policies that first gave it and last changed it. "" is the one that was loaded. */
    const char *origin, *changed_in;
} policy_rule;

typedef struct {
    const auditor_spec *spec;
    const param *params;
} policy_auditor;

/* One [[waiver]] table. */
typedef struct {
    span rule_id;
    const expr *where; /* NULL for every finding of the rule */
    span reason, owner;
    moment expires; /* the last day on which it holds */
} policy_waiver;

/* A further document, which rules see under its name. */
typedef struct {
    const char *name;
    span description;
    input_settings input;
    bool is_optional, is_read;
} policy_reference;

/* A document, a baseline or a reference of a test. At most one of `tree`, `text` and `file` is
 * set. */
typedef struct {
    const value *tree;
    const value *text;
    const char *file;           /* named as an attachment is, but not read until the test runs */
    const input_format *format; /* of `text`; NULL for JSON */
} test_input;

/* One [[test]] table. */
typedef struct {
    span name;
    test_input document, baseline;
    const test_input *references;  /* one for each of the policy's, or NULL */
    const value *vars;             /* to lay over the policy's, or NULL */
    moment as_of;                  /* not valid if the test gives none */
    verdict expected;              /* VERDICT_NONE if it gives none */
    const value *failing, *waived; /* lists of ids, or NULL */
    bool is_inherited;
} policy_test;

/* A compiled policy. It never changes, so threads may share it. */
typedef struct {
    span name, domain, version, description;
    span guidance, cannot_know; /* of [brief]; each may be empty */
    gate_mode gate;
    const policy_rule *rules;
    size_t rule_count;
    const policy_auditor *auditors;
    size_t auditor_count;
    const policy_waiver *waivers;
    size_t waiver_count;
    const policy_test *tests;
    size_t test_count;
    const policy_reference *references;
    size_t reference_count;
    const shape_table *shape; /* may be NULL */
    input_settings input;
    probe_settings probing;

    const value *tree;    /* the whole policy, with what it inherits */
    const value *vars;    /* may be NULL */
    bool awaits_plugins;  /* its plugins are not loaded yet, so it cannot be evaluated */
    bool reads_baseline;  /* by name, or through a value that is derived from it */
    bool has_plain_words; /* for its auditors; each rule has its own setting */
    bool needs_as_of;
    bool is_as_of_today;
    moment as_of;      /* valid only if the policy gives a date */
    errata_set errata; /* those met while loading; it is set even if that failed */
} policy;

/* Compiles the policy in `source`. The files that it names are read through `files`, and added to
 * that. The result lives in `pool`, and points into `source` and `files`. */
bool policy_compile(const input *source, attachment_set *files, const registry *known, arena *pool,
                    policy *result, fault *error);

/* The same with a table of `vars`, from an earlier compilation, laid over the policy's own. */
bool policy_compile_with_vars(const input *source, attachment_set *files, const registry *known,
                              const value *vars, arena *pool, policy *result, fault *error);
