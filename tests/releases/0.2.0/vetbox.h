/* vetbox: check what an agent produced against a policy, and keep a trace of it.
 *
 * The library never prints or exits, and has no global state. Text is UTF-8 and ends in a NUL.
 * The zero value of every decision is the unfavourable one. docs/c-library.md has an example. */
#ifndef VETBOX_H
#define VETBOX_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define VETBOX_API __attribute__((visibility("default")))
#else
#define VETBOX_API
#endif

/* The library's version, such as "0.2.0". */
VETBOX_API const char *vetbox_version_get(void);

/* Why a call failed, as "file:line:column: cause". Pass NULL for one if you do not need it. */
typedef struct {
    char message[2048];
} vetbox_error;

/* The checks and auditors that a policy may name. NULL stands for the built-in ones. */
typedef struct vetbox_registry vetbox_registry;

/* Policies */

typedef struct vetbox_policy vetbox_policy;

/* Reads and compiles the policy at `path`, or the bundled one that "builtin:NAME" names.
 * The caller frees the result with vetbox_policy_free().
 * Returns NULL and fills `error` if the file is unreadable or any rule is malformed.
 * A policy never changes after this call, so threads may share it. */
VETBOX_API vetbox_policy *vetbox_policy_load(const char *path, const vetbox_registry *registry,
                                             vetbox_error *error);

/* The same for TOML in memory, which is copied. `name` stands for the file in errors and traces. */
VETBOX_API vetbox_policy *vetbox_policy_parse(const char *name, const char *text, size_t length,
                                              const vetbox_registry *registry, vetbox_error *error);

/* Like every other function that frees, this accepts NULL. */
VETBOX_API void vetbox_policy_free(vetbox_policy *policy);

/* Reports */

typedef enum {
    VETBOX_VERDICT_ERROR,
    VETBOX_VERDICT_FAIL,
    VETBOX_VERDICT_PASS,
    VETBOX_VERDICT_NONE, /* only of the trace of a run that had nothing to judge */
} vetbox_verdict;

typedef enum { VETBOX_SEVERITY_FAIL, VETBOX_SEVERITY_WARN, VETBOX_SEVERITY_INFO } vetbox_severity;
typedef enum { VETBOX_OUTCOME_ERROR, VETBOX_OUTCOME_NOT_OK, VETBOX_OUTCOME_OK } vetbox_outcome;

/* Only the library makes these, so a later version may add members at the end. */
typedef struct {
    vetbox_outcome outcome;
    vetbox_severity severity;
    const char *rule_id; /* empty for an error of the whole document, such as a syntax error */
    const char *path;
    const char *message;
    size_t line, column; /* of the value to change, from 1; 0 if there is none */
    const char *place;   /* the cell or activity there, as in "Costs!C12"; empty if there is none */
    const char *status;  /* empty, or as in the JSON report: "waived", "not_assessed" and so on */
} vetbox_finding;

typedef struct vetbox_report vetbox_report;

/* Each stands for the flag of `vetbox validate` with that name, and takes the same values. */
typedef enum {
    VETBOX_OPTION_END,    /* ends a list of options */
    VETBOX_OPTION_FORMAT, /* --input-format */
    VETBOX_OPTION_ENCODING,
    VETBOX_OPTION_PROJECT,
    VETBOX_OPTION_BASELINE,
    VETBOX_OPTION_AS_OF,
} vetbox_option_kind;

typedef struct {
    vetbox_option_kind kind;
    const char *value;
} vetbox_option;

/* Judges the document at `path`. `options` is NULL, or a list that ends with {0}.
 * An unreadable or malformed document gives a report too, whose verdict is an error.
 * Returns NULL and fills `error` only if `policy` is NULL, an option is wrong or memory runs out.
 * The caller frees the result with vetbox_report_free(), and keeps `policy` until then. */
VETBOX_API vetbox_report *vetbox_file_validate(const vetbox_policy *policy, const char *path,
                                               const vetbox_option *options, vetbox_error *error);

/* The same for a document in memory, which is copied. `name` stands for the file's path. */
VETBOX_API vetbox_report *vetbox_text_validate(const vetbox_policy *policy, const char *name,
                                               const char *text, size_t length,
                                               const vetbox_option *options, vetbox_error *error);

/* An error if `report` is NULL. */
VETBOX_API vetbox_verdict vetbox_report_get_verdict(const vetbox_report *report);

/* Findings and errors in the order of evaluation, passing ones included, and NULL past the last.
 * The result lasts as long as the report. */
VETBOX_API const vetbox_finding *vetbox_report_get_finding(const vetbox_report *report,
                                                           size_t index);

/* A trace's last hash in hexadecimal. It identifies the trace. */
typedef struct {
    char hex[65];
} vetbox_hash;

/* Puts the trace of `report` at `path` whole, and fills `hash` unless that is NULL.
 * Returns false and fills `error` if it cannot, or if `path` names the document or the policy. */
VETBOX_API bool vetbox_report_write_trace(const vetbox_report *report, const char *path,
                                          vetbox_hash *hash, vetbox_error *error);

VETBOX_API void vetbox_report_free(vetbox_report *report);

/* Replay */

/* A forger who swaps the policy or the document gets a consistent trace. Pins rule that out. */
typedef enum {
    VETBOX_PIN_END,      /* ends a list of pins */
    VETBOX_PIN_POLICY,   /* `value` is a path or "builtin:NAME" */
    VETBOX_PIN_DOCUMENT, /* `value` is a path */
    VETBOX_PIN_HASH,     /* `value` is the last hash */
    VETBOX_PIN_PASS,     /* the verdict must be a pass; there is no `value` */
    VETBOX_PIN_SIGNERS,  /* `value` is a file of allowed signers; this runs ssh-keygen */
    VETBOX_PIN_BASELINE, /* `value` is a path */
    VETBOX_PIN_AS_OF,    /* `value` is a date */
} vetbox_pin_kind;

typedef struct {
    vetbox_pin_kind kind;
    const char *value;
} vetbox_pin;

typedef enum {
    VETBOX_REPLAY_DIVERGED,
    VETBOX_REPLAY_RESULTS_ONLY, /* of an older revision: all is reproduced but the messages */
    VETBOX_REPLAY_REPRODUCED,
} vetbox_replay_status;

typedef struct vetbox_replay vetbox_replay;

/* Checks the chain of the trace at `path` and recomputes it. `pins` is NULL, or a list that holds
 * each kind at most once and ends with {0}. The caller frees the result with vetbox_replay_free().
 * Returns NULL and fills `error` if a file is unreadable, is no trace, or needs a newer vetbox. */
VETBOX_API vetbox_replay *vetbox_trace_replay(const char *path, const vetbox_pin *pins,
                                              const vetbox_registry *registry, vetbox_error *error);

/* Diverged if `replay` is NULL. */
VETBOX_API vetbox_replay_status vetbox_replay_get_status(const vetbox_replay *replay);

/* The verdict that was reproduced. An error if the trace diverged or `replay` is NULL. */
VETBOX_API vetbox_verdict vetbox_replay_get_verdict(const vetbox_replay *replay);

/* Who signed it. NULL unless VETBOX_PIN_SIGNERS was given and the trace holds. */
VETBOX_API const char *vetbox_replay_get_signer(const vetbox_replay *replay);

/* The first twenty ways in which the trace diverged, and NULL past the last.
 * The result lasts as long as the replay. */
VETBOX_API const char *vetbox_replay_get_problem(const vetbox_replay *replay, size_t index);

VETBOX_API void vetbox_replay_free(vetbox_replay *replay);

/* Plugins */

/* A part of a document or of a rule's parameters. It lasts for one call of a plugin. NULL stands
 * for what is absent, and all these functions accept it. */
typedef struct vetbox_value vetbox_value;

typedef enum {
    VETBOX_KIND_ABSENT,
    VETBOX_KIND_NULL,
    VETBOX_KIND_FALSE,
    VETBOX_KIND_TRUE,
    VETBOX_KIND_NUMBER,
    VETBOX_KIND_TEXT,
    VETBOX_KIND_LIST,
    VETBOX_KIND_OBJECT,
} vetbox_kind;

VETBOX_API vetbox_kind vetbox_value_get_kind(const vetbox_value *value);

/* Text, or a number as JSON spells it; otherwise NULL. The result does not end in a NUL. */
VETBOX_API const char *vetbox_value_get_text(const vetbox_value *value, size_t *length);

/* An item of a list or a member of an object, and the key of that member. NULL past the last. */
VETBOX_API const vetbox_value *vetbox_value_get_item(const vetbox_value *value, size_t index);
VETBOX_API const vetbox_value *vetbox_value_get_key(const vetbox_value *value, size_t index);

VETBOX_API const vetbox_value *vetbox_value_get_member(const vetbox_value *value, const char *key);

/* One call of a plugin, through which it answers. Both functions copy their texts. */
typedef struct vetbox_call vetbox_call;

/* What a check says of its node, or why an auditor failed. */
VETBOX_API void vetbox_call_set_message(vetbox_call *call, const char *message);

/* For auditors only. `path` is spelt as in "$.tasks[0]". */
VETBOX_API void vetbox_call_add_finding(vetbox_call *call, const char *rule_id,
                                        vetbox_severity severity, vetbox_outcome outcome,
                                        const char *path, const char *message);

/* A check judges each node that a rule's scope picks. An auditor sees each document of its domain,
 * with the [auditor] table, and returns false if it could not do its work. Both must give the same
 * answer for the same values, or traces will not replay, and may be called from several threads. */
typedef vetbox_outcome (*vetbox_check)(const vetbox_value *node, const vetbox_value *params,
                                       const vetbox_value *document, vetbox_call *call, void *data);
typedef bool (*vetbox_auditor)(const vetbox_value *document, const vetbox_value *params,
                               vetbox_call *call, void *data);

/* Starts with the built-in checks and auditors. Returns NULL if memory runs out. The caller frees
 * the result with vetbox_registry_free(), after every policy that was loaded with it. */
VETBOX_API vetbox_registry *vetbox_registry_new(void);

/* Names the code that is added next, for traces and for a policy's `requires`. Replay notices a
 * change to `file`, which may be NULL. These three return false and fill `error` if they cannot. */
VETBOX_API bool vetbox_registry_add_plugin(vetbox_registry *registry, const char *name,
                                           const char *file, vetbox_error *error);

/* A check's name can be taken once. `data` is passed to each call. */
VETBOX_API bool vetbox_registry_add_check(vetbox_registry *registry, const char *name,
                                          vetbox_check check, void *data, vetbox_error *error);
VETBOX_API bool vetbox_registry_add_auditor(vetbox_registry *registry, const char *name,
                                            const char *domain, vetbox_auditor auditor, void *data,
                                            vetbox_error *error);

VETBOX_API void vetbox_registry_free(vetbox_registry *registry);

/* Zones */

typedef struct vetbox_sandbox vetbox_sandbox;

/* Reads the vetbox.toml at `path`, or if that is NULL the one at or above the current folder.
 * The caller frees the result with vetbox_sandbox_free().
 * Returns NULL and fills `error` if it is unreadable or cannot hold together.
 * A sandbox never changes after this call, so threads may share it. */
VETBOX_API vetbox_sandbox *vetbox_sandbox_load(const char *path, vetbox_error *error);

typedef enum { VETBOX_ZONE_SYSTEM, VETBOX_ZONE_PROJECT, VETBOX_ZONE_FRAMEWORK } vetbox_zone;
typedef enum { VETBOX_ACCESS_READ = 1, VETBOX_ACCESS_WRITE } vetbox_access;

typedef struct {
    bool allowed;
    vetbox_zone zone;
    char reason[512];
} vetbox_decision;

/* Return whether `agent` may do this, and fill `decision` unless it is NULL. An unknown agent or
 * access, and whatever cannot be decided, is refused. The path need not exist, and a relative one
 * starts at the current folder. These only answer: `vetbox run` is what confines. */
VETBOX_API bool vetbox_sandbox_check_path(const vetbox_sandbox *sandbox, const char *agent,
                                          const char *path, vetbox_access access,
                                          vetbox_decision *decision);
VETBOX_API bool vetbox_sandbox_check_command(const vetbox_sandbox *sandbox, const char *agent,
                                             const char *line, vetbox_decision *decision);

VETBOX_API void vetbox_sandbox_free(vetbox_sandbox *sandbox);

#ifdef __cplusplus
}
#endif

#endif
