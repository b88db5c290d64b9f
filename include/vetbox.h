/* vetbox: check what an agent produced against a policy, and keep a trace of it.
 *
 * The library never exits, prints only in vetbox_command_run(), and has no global state. Text is
 * UTF-8 and ends in a NUL.
 * The zero value of every decision is the unfavourable one. docs/reference/c-library.md has an
 * example. */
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

/* The version of this header. The number grows with each release: 1.2.3 is 10203. */
#define VETBOX_VERSION "0.3.0"
#define VETBOX_VERSION_MAJOR 0
#define VETBOX_VERSION_MINOR 3
#define VETBOX_VERSION_PATCH 0
#define VETBOX_VERSION_NUMBER                                                                      \
    (VETBOX_VERSION_MAJOR * 10000 + VETBOX_VERSION_MINOR * 100 + VETBOX_VERSION_PATCH)

/* A document with more levels of lists and objects, or more bytes, gets the verdict of an error. */
#define VETBOX_LIMIT_DEPTH 256
#define VETBOX_LIMIT_DOCUMENT_BYTES (1 << 30)

/* The most references that one document can be judged with. */
#define VETBOX_LIMIT_REFERENCES 16

/* The most stack that one call uses, whatever its input, besides what plugins use. A main thread
 * usually has more. Give any other thread that calls the library this much on top of its own
 * needs. */
#define VETBOX_STACK_BYTES (3 << 20)

/* The version of the library that is running, which may be later than the header's. */
VETBOX_API const char *vetbox_version_get(void);

/* Why a call failed, as "file:line:column: cause". Pass NULL for one if you do not need it. */
typedef struct {
    char message[2048];
} vetbox_error;

/* The cause that ends an error's message when memory ran out. */
#define VETBOX_OUT_OF_MEMORY "out of memory"

/* A file, on disk or in memory. Each function copies what it needs to keep. In a list of
 * `files`, and for vetbox_policy_assemble(), only bytes count: nothing is read from disk. */
typedef struct {
    const char *name;  /* the path; or what errors and traces call the bytes */
    const char *bytes; /* NULL to read the file; they need not end in a NUL */
    size_t length;
} vetbox_input;

/* A result that the caller owns, and ends with vetbox_bytes_free(). A NUL follows the last byte.
 * A function that fails leaves it zeroed. */
typedef struct {
    char *bytes;
    size_t length;
} vetbox_bytes;

VETBOX_API void vetbox_bytes_free(vetbox_bytes *result);

/* The checks and auditors that a policy may name. NULL stands for the built-in ones. */
typedef struct vetbox_registry vetbox_registry;

/* Policies */

typedef struct vetbox_policy vetbox_policy;

/* Reads and compiles the policy at `path`, or the bundled one that "builtin:NAME" names.
 * That is its newest edition, and "builtin:NAME@1" is its first.
 * The caller frees the result with vetbox_policy_free().
 * Returns NULL and fills `error` if the file is unreadable or any rule is malformed.
 * A policy never changes after this call, so threads may share it. */
VETBOX_API vetbox_policy *vetbox_policy_load(const char *path, const vetbox_registry *registry,
                                             vetbox_error *error);

/* The same for TOML in memory, which is copied. `name` stands for the file in errors and traces. */
VETBOX_API vetbox_policy *vetbox_policy_parse(const char *name, const char *text, size_t length,
                                              const vetbox_registry *registry, vetbox_error *error);

/* The same with no use of the disk. `files` are the parents and schemas that `source` names, each
 * called as it would be from the folder of `source`. The list ends with {0}, and may be NULL. */
VETBOX_API vetbox_policy *vetbox_policy_assemble(const vetbox_input *source,
                                                 const vetbox_input *files,
                                                 const vetbox_registry *registry,
                                                 vetbox_error *error);

/* What the policy was made from, as vetbox_policy_assemble() takes it: its own file at index 0, and
 * then those that it names. Past the last it has no name. It lasts as long as the policy. */
VETBOX_API vetbox_input vetbox_policy_get_input(const vetbox_policy *policy, size_t index);

/* A JSON object with the policy's `name`, `domain`, `version` and `gate`; its `rules`, each with
 * `id`, `description`, `severity`, `check` and `params`; and all its `tables`. What it inherits is
 * included. Returns false and fills `error` if `policy` is NULL or memory runs out. */
VETBOX_API bool vetbox_policy_describe(const vetbox_policy *policy, vetbox_bytes *json,
                                       vetbox_error *error);

/* Spells a policy that a program has built as a JSON object, as the TOML that the other functions
 * take and that a trace holds. {"$date": "2027-03-31"} stands for one of TOML's dates or times.
 * Returns false and fills `error` if it is no object or holds null. */
VETBOX_API bool vetbox_policy_spell(const char *json, size_t length, vetbox_bytes *toml,
                                    vetbox_error *error);

/* What `vetbox brief` prints. `format` is "text", "schema" or "strict-schema"; NULL is the first.
 * Returns false and fills `error` if it is unknown, or the policy has no strict schema. */
VETBOX_API bool vetbox_policy_brief(const vetbox_policy *policy, const char *format,
                                    vetbox_bytes *brief, vetbox_error *error);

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

/* The figure that a rule has held against its limits. The numbers are exact, so they are text, as
 * JSON spells them. */
typedef struct {
    bool is_share;            /* `value` and the limits are percentages; otherwise an index */
    const char *value;        /* rounded, as in the message */
    const char *part, *whole; /* 7 of 120; or the two terms of the index */
    const char *min, *max;    /* each is empty if there is no such limit */
    const char *group;        /* the project, or what else a share's `per` gives; may be empty */
} vetbox_measure;

/* One of the items that a finding sums up. Each text may be empty. */
typedef struct {
    const char *id, *name; /* of the item, or of the task that holds it if it is a link */
    const char *part;      /* the id that such a link names */
    const char *value;     /* what is at fault, as in "float 61 days" */
    size_t line, column;   /* 0 if the document lacks the item, as it does a deleted task */
    const char *place;
} vetbox_offender;

/* One rule's result on one part of a document, or an error. Only the library makes these, so a
 * later version may add members at the end. */
typedef struct {
    vetbox_outcome outcome;
    vetbox_severity severity;
    const char *rule_id; /* empty for an error of the whole document, such as a syntax error */
    const char *path;
    const char *message;
    size_t line, column; /* of the value to change, from 1; 0 if there is none */
    const char *place;   /* the cell or activity there, as in "Costs!C12"; empty if there is none */
    const char *status;  /* empty, or as in the JSON report: "waived", "not_assessed" and so on */
    const char *file;    /* in a diff, the changed file that `line` is in; otherwise empty */
    size_t removed_line; /* in a diff, the number that the line had before it was removed; or 0 */
    const vetbox_measure *measure;           /* NULL unless the rule is a share or a ratio */
    const vetbox_offender *const *offenders; /* all that the finding sums up; NULL ends them */
} vetbox_finding;

typedef struct vetbox_report vetbox_report;

/* The options of a judgement. Most stand for the flag of `vetbox validate` with that name, and take
 * the same values. */
typedef enum {
    VETBOX_OPTION_END,    /* ends a list of options */
    VETBOX_OPTION_FORMAT, /* --input-format */
    VETBOX_OPTION_ENCODING,
    VETBOX_OPTION_PROJECT,
    VETBOX_OPTION_BASELINE,
    VETBOX_OPTION_AS_OF,

    /* What the report keeps besides its verdict and counts: "findings", which is the default;
     * "nothing", which is the quickest; or a format of vetbox_report_render(). Only with the first
     * does vetbox_report_get_finding() give any. */
    VETBOX_OPTION_KEEP,

    /* "none" leaves lines and columns out, for a document that was never a file. */
    VETBOX_OPTION_POSITIONS,

    /* For a probe, "all" also tries the damage that the policy declares free. */
    VETBOX_OPTION_DAMAGE,

    /* --baseline-project. Without a baseline, the project is taken from the document itself. */
    VETBOX_OPTION_BASELINE_PROJECT,
    VETBOX_OPTION_SHEET,
    VETBOX_OPTION_COLUMN, /* FIELD=HEADING; give one for each column */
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

/* The same for a document and a baseline that may each be in memory. `baseline` may be NULL. */
VETBOX_API vetbox_report *vetbox_input_validate(const vetbox_policy *policy,
                                                const vetbox_input *document,
                                                const vetbox_input *baseline,
                                                const vetbox_option *options, vetbox_error *error);

/* A further document, as --ref gives one. A list of these ends with {0}, and may be NULL. */
typedef struct {
    const char *name;
    vetbox_input file;
} vetbox_reference;

/* The same with the references that the policy declares. */
VETBOX_API vetbox_report *
vetbox_input_validate_with(const vetbox_policy *policy, const vetbox_input *document,
                           const vetbox_input *baseline, const vetbox_reference *references,
                           const vetbox_option *options, vetbox_error *error);

/* The report's verdict, or an error if `report` is NULL. */
VETBOX_API vetbox_verdict vetbox_report_get_verdict(const vetbox_report *report);

/* Findings and errors in the order of evaluation, passing ones included, and NULL past the last.
 * The result lasts as long as the report. */
VETBOX_API const vetbox_finding *vetbox_report_get_finding(const vetbox_report *report,
                                                           size_t index);

typedef struct {
    size_t checked; /* every finding, passing ones too */
    size_t failed, warned, waived, errors;
} vetbox_counts;

/* The report's counts, or a count of one error if `report` is NULL. */
VETBOX_API vetbox_counts vetbox_report_get_counts(const vetbox_report *report);

/* These serve a program that adds findings of its own to a report's. vetbox_counts_add() counts
 * one; `status` may be NULL, and an unknown outcome or severity counts as an error.
 * vetbox_counts_decide() gives the verdict under a policy's `gate`, where anything but "no_fail" is
 * strict. */
VETBOX_API void vetbox_counts_add(vetbox_counts *counts, vetbox_outcome outcome,
                                  vetbox_severity severity, const char *status);
VETBOX_API vetbox_verdict vetbox_counts_decide(vetbox_counts counts, const char *gate);

/* The report in a format that --format takes: "text", "json", "sarif", "junit", "github", "html",
 * "csv", "portfolio", or "feedback", which is what to send back to a model. JSON is one line.
 * Unless the report has kept that format, this judges the document again. Returns false and fills
 * `error` if the format is unknown, memory runs out, or a plugin now gives another result. */
VETBOX_API bool vetbox_report_render(const vetbox_report *report, const char *format,
                                     vetbox_bytes *rendered, vetbox_error *error);

/* A trace's last hash in hexadecimal. It identifies the trace. */
typedef struct {
    char hex[65];
} vetbox_hash;

/* Puts the trace of `report` at `path` whole, and fills `hash` unless that is NULL.
 * Returns false and fills `error` if it cannot, or if `path` names the document or the policy. */
VETBOX_API bool vetbox_report_write_trace(const vetbox_report *report, const char *path,
                                          vetbox_hash *hash, vetbox_error *error);

/* The same into `folder`, which is made if need be, under the name HASH.jsonl. */
VETBOX_API bool vetbox_report_store_trace(const vetbox_report *report, const char *folder,
                                          vetbox_hash *hash, vetbox_error *error);

/* The same into memory. */
VETBOX_API bool vetbox_report_render_trace(const vetbox_report *report, vetbox_bytes *trace,
                                           vetbox_hash *hash, vetbox_error *error);

VETBOX_API void vetbox_report_free(vetbox_report *report);

/* Describes a file as JSON, for a program that helps its user to choose a policy and to point at a
 * sheet's columns. It judges nothing. It looks for the columns of `policy`, or if that is NULL for
 * those of the likeliest pack. Of the options, the format, the encoding and the sheet count.
 * Returns false, leaves `json` zeroed and fills `error` if the file cannot be read. */
VETBOX_API bool vetbox_input_glance(const vetbox_policy *policy, const vetbox_input *document,
                                    const vetbox_option *options, vetbox_bytes *json,
                                    vetbox_error *error);

/* Probes */

/* What `vetbox probe` finds. The caller ends both reports with vetbox_bytes_free(). */
typedef struct {
    bool is_clean; /* no damage passes, but for what the policy declares free */
    vetbox_bytes text, json;
} vetbox_probe;

/* Damages a document that passes in one place at a time, and reports the damage that still passes.
 * The first four arguments are those of vetbox_input_validate(). Returns false, leaves `result`
 * zeroed and fills `error` if the document does not pass, or cannot be read or probed. */
VETBOX_API bool vetbox_input_probe(const vetbox_policy *policy, const vetbox_input *document,
                                   const vetbox_input *baseline, const vetbox_option *options,
                                   vetbox_probe *result, vetbox_error *error);

/* The same with the references that the policy declares. */
VETBOX_API bool vetbox_input_probe_with(const vetbox_policy *policy, const vetbox_input *document,
                                        const vetbox_input *baseline,
                                        const vetbox_reference *references,
                                        const vetbox_option *options, vetbox_probe *result,
                                        vetbox_error *error);

/* Schedules */

/* What `vetbox schedule --all` or `vetbox compare --all` prints, without and with --json. The
 * caller ends both reports with vetbox_bytes_free(). */
typedef struct {
    bool agrees; /* every stored figure is the recomputed one; a comparison always has true */
    vetbox_bytes text, json;
} vetbox_review;

/* Recomputes an export of P6 or MS Project. Of the options, the format, the encoding and the
 * project count. Returns false, leaves `result` zeroed and fills `error` if it cannot. */
VETBOX_API bool vetbox_input_schedule(const vetbox_input *document, const vetbox_option *options,
                                      vetbox_review *result, vetbox_error *error);

/* Lists what changed between two updates, and fails in the same way. The baseline's project is that
 * of `earlier`. `policy` only says how to read a sheet, and may be NULL. */
VETBOX_API bool vetbox_input_compare(const vetbox_policy *policy, const vetbox_input *earlier,
                                     const vetbox_input *later, const vetbox_option *options,
                                     vetbox_review *result, vetbox_error *error);

/* The same as one report, in a format that `vetbox compare --format` takes: "text", "json" or
 * "html". Returns false, leaves `rendered` zeroed and fills `error` if it cannot. */
VETBOX_API bool vetbox_input_render_comparison(const vetbox_policy *policy,
                                               const vetbox_input *earlier,
                                               const vetbox_input *later,
                                               const vetbox_option *options, const char *format,
                                               vetbox_bytes *rendered, vetbox_error *error);

/* What `vetbox schedule --fill` prints: a draft with the dates that its logic gives, as JSON.
 * `contract` is NULL for builtin:schedule_draft. Of the options, the format and the encoding count.
 * Returns false, leaves `filled` zeroed and fills `error` if the dates cannot be worked out. */
VETBOX_API bool vetbox_input_fill(const vetbox_policy *contract, const vetbox_input *draft,
                                  const vetbox_option *options, vetbox_bytes *filled,
                                  vetbox_error *error);

/* Replay */

/* A pin is what the caller knows from elsewhere, and demands of a trace. Without pins, a forger who
 * swaps the policy or the document gets a consistent trace. */
typedef enum {
    VETBOX_PIN_END,      /* ends a list of pins */
    VETBOX_PIN_POLICY,   /* `value` is a path, or "builtin:NAME" for any of its editions */
    VETBOX_PIN_DOCUMENT, /* `value` is a path */
    VETBOX_PIN_HASH,     /* `value` is the last hash */
    VETBOX_PIN_PASS,     /* the verdict must be a pass; there is no `value` */
    VETBOX_PIN_SIGNERS,  /* `value` is a file of allowed signers; this runs ssh-keygen */
    VETBOX_PIN_BASELINE, /* `value` is a path */
    VETBOX_PIN_AS_OF,    /* `value` is a date */
    VETBOX_PIN_FORMAT,   /* `value` is the format in which the document was read */

    VETBOX_PIN_BASELINE_PROJECT, /* `value` is the name of the project that was the baseline */
    VETBOX_PIN_REFERENCE,        /* `value` is NAME=PATH; there may be one for each name */

    /* `value` is a revision in the repository of the current folder, which must be the change that
     * passed; this runs git. */
    VETBOX_PIN_COMMIT,
} vetbox_pin_kind;

typedef struct {
    vetbox_pin_kind kind;
    const char *value;
} vetbox_pin;

/* Whether the recorded verdict may be relied on. vetbox_replay_outcome tells more. */
typedef enum {
    VETBOX_REPLAY_DIVERGED,     /* it may not: the trace has diverged or is superseded */
    VETBOX_REPLAY_RESULTS_ONLY, /* it may, but the trace is older and not the same to the byte */
    VETBOX_REPLAY_REPRODUCED,
} vetbox_replay_status;

/* How a trace compares with what is recomputed. Replay judges again with today's code. An erratum
 * is a correction that was made after the trace was written, and whose case the trace's inputs
 * hold. */
typedef enum {
    VETBOX_TRACE_DIVERGED,
    VETBOX_TRACE_SUPERSEDED, /* errata explain each difference, and the verdict is now another */
    VETBOX_TRACE_CORRECTED,  /* errata explain each difference, and the verdict stands */
    VETBOX_TRACE_REWORDED,   /* it is of an older revision, and only messages differ */
    VETBOX_TRACE_IDENTICAL,
} vetbox_replay_outcome;

typedef struct {
    const char *name;
    size_t revision; /* of the traces that were first written with the correction */
    const char *message;
} vetbox_erratum;

typedef struct {
    const char *name;      /* of a bundled policy, without "builtin:" */
    size_t number, newest; /* from 1 */
} vetbox_edition;

typedef struct vetbox_replay vetbox_replay;

/* Checks the chain of the trace at `path` and recomputes it. `pins` is NULL, or a list that ends
 * with {0} and holds each kind but VETBOX_PIN_REFERENCE at most once. The caller frees the result
 * with vetbox_replay_free(). Returns NULL and fills `error` if a file is unreadable, is no trace,
 * or needs a newer vetbox. */
VETBOX_API vetbox_replay *vetbox_trace_replay(const char *path, const vetbox_pin *pins,
                                              const vetbox_registry *registry, vetbox_error *error);

/* The same for a trace that may be in memory; one that is cannot have its signature checked.
 * Unless `files` is NULL, the files that pins name are looked for in that list, which ends with
 * {0}, and not on disk. Unless `format` is NULL, the replay keeps a report: "text", "json" or
 * "html". */
VETBOX_API vetbox_replay *vetbox_input_replay(const vetbox_input *trace, const vetbox_pin *pins,
                                              const vetbox_input *files, const char *format,
                                              const vetbox_registry *registry, vetbox_error *error);

/* The report that vetbox_input_replay() kept, or NULL if none was asked for. It lasts as long as
 * the replay. */
VETBOX_API const char *vetbox_replay_get_report(const vetbox_replay *replay);

/* Whether the trace holds, in short and in full. Both say diverged if `replay` is NULL. */
VETBOX_API vetbox_replay_status vetbox_replay_get_status(const vetbox_replay *replay);
VETBOX_API vetbox_replay_outcome vetbox_replay_get_outcome(const vetbox_replay *replay);

/* The verdict that was reproduced. An error if the status is diverged. */
VETBOX_API vetbox_verdict vetbox_replay_get_verdict(const vetbox_replay *replay);

/* The verdict as the trace has it, and by today's code. They differ only if it is superseded, and
 * then neither may be taken for a pass. Both are an error if the outcome is diverged. */
VETBOX_API vetbox_verdict vetbox_replay_get_recorded_verdict(const vetbox_replay *replay);
VETBOX_API vetbox_verdict vetbox_replay_get_current_verdict(const vetbox_replay *replay);

/* The errata that explain the trace's differences. Past the last, the result has no name. */
VETBOX_API vetbox_erratum vetbox_replay_get_erratum(const vetbox_replay *replay, size_t index);

/* The edition that the trace's policy is or extends. `index` is 0, or in a run that of an output.
 * The result has no name if there is none, or if the outcome is diverged. */
VETBOX_API vetbox_edition vetbox_replay_get_edition(const vetbox_replay *replay, size_t index);

/* Who signed it. NULL unless VETBOX_PIN_SIGNERS was given and the trace holds. */
VETBOX_API const char *vetbox_replay_get_signer(const vetbox_replay *replay);

/* The first twenty ways in which the trace diverged, or that it is superseded; NULL past the last.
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

/* Adds a finding. Only an auditor may call this. `path` is spelt as in "$.tasks[0]". */
VETBOX_API void vetbox_call_add_finding(vetbox_call *call, const char *rule_id,
                                        vetbox_severity severity, vetbox_outcome outcome,
                                        const char *path, const char *message);

/* The same two for a binding, whose texts may hold a NUL and need not end in one. */
typedef struct {
    const char *bytes;
    size_t length;
} vetbox_text;

VETBOX_API void vetbox_call_set_sized_message(vetbox_call *call, vetbox_text message);
VETBOX_API void vetbox_call_add_sized_finding(vetbox_call *call, vetbox_text rule_id,
                                              vetbox_severity severity, vetbox_outcome outcome,
                                              vetbox_text path, vetbox_text message);

/* Stops the rule at this node. A check calls it with an error that every later node would meet
 * too. */
VETBOX_API void vetbox_call_give_up(vetbox_call *call);

/* One pointer that all plugins share while one document is judged, such as a copy of it in another
 * language's form. It starts as NULL. `release`, unless that is NULL, gets it when it is replaced
 * or the document is done. */
VETBOX_API void *vetbox_call_get_memo(const vetbox_call *call);
VETBOX_API void vetbox_call_set_memo(vetbox_call *call, void *memo, void (*release)(void *memo));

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
 * change to `file`, which may be NULL. This and each function that adds to a registry
 * returns false and fills `error` if it cannot. */
VETBOX_API bool vetbox_registry_add_plugin(vetbox_registry *registry, const char *name,
                                           const char *file, vetbox_error *error);

/* The same for a binding, which knows the `sha256` of the code itself; that may be NULL. A plugin
 * that the policy does not use may be kept out of traces, so that replay does not need it. */
VETBOX_API bool vetbox_registry_declare_plugin(vetbox_registry *registry, const char *name,
                                               const char *sha256, bool is_traced,
                                               vetbox_error *error);

/* Lets a policy load although it names plugins that are not there yet. Any policy that is loaded
 * with this registry is only for vetbox_policy_describe() and vetbox_policy_get_input(): it judges
 * every document an error. */
VETBOX_API void vetbox_registry_await_plugins(vetbox_registry *registry);

/* These add a check under a name that is not taken, and an auditor for a domain. `data` is passed
 * to each call. */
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

/* The same for settings that a program made, as a JSON object. Its `tables` are those of such a
 * file, with an absolute project root. It may list the absolute paths of files that no agent may
 * change under `frozen`, and of the binding's own code under `packages`. */
VETBOX_API vetbox_sandbox *vetbox_sandbox_parse(const char *json, vetbox_error *error);

/* The absolute path of the agent's own folder, or NULL if there is no such agent. */
VETBOX_API const char *vetbox_sandbox_get_territory(const vetbox_sandbox *sandbox,
                                                    const char *agent);

/* Whether no agent can change what this absolute path leads to. Load a plugin only from there. */
VETBOX_API bool vetbox_sandbox_is_beyond_agents(const vetbox_sandbox *sandbox, const char *path);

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

/* The command */

/* Does what the `vetbox` command does, with the plugins of `registry`, and returns its exit code.
 * `words` lack the program's name and end with NULL. `out` and `err` are descriptors. */
VETBOX_API int vetbox_command_run(char **words, const vetbox_registry *registry, int out, int err);

/* Loads the zones that such a command line would use, so that a binding can ask
 * vetbox_sandbox_is_beyond_agents() before it loads plugins. If no vetbox.toml loads, the current
 * folder counts as an agent's. The caller frees the result with vetbox_sandbox_free(). Returns NULL
 * and fills `error` if memory runs out. */
VETBOX_API vetbox_sandbox *vetbox_command_load_sandbox(char **words, vetbox_error *error);

#ifdef __cplusplus
}
#endif

#endif
