/* Expressions: a subset of CEL with exact numbers. docs/reference/expressions.md describes the
 * language. Start with this header, which is all that a caller needs. Inside the folder:
 *
 * - lexer.c, parser.c and names.c turn text into the nodes of tree.h, and optimise.c marks the
 *   parts whose results can be reused.
 * - evaluate.c walks those nodes, with one file for each group of operators. It computes with the
 *   values of datum.h, and pays from the allowance of steps that run.h keeps.
 * - Each *_functions.c has a table of the functions that an expression may call.
 * - explain.c, locate.c and template.c make the message and the position of a finding. */
#pragma once

#include "base/date.h"
#include "base/decimal.h"
#include "base/hash_map.h"
#include "base/names.h"
#include "base/regex.h"
#include "model/derived.h"

/* A compiled expression, and a compiled template. Both live in the compiler's pool, point into
 * their source text and never change. */
typedef struct expr expr;
typedef struct expr_template expr_template;

/* What expressions are compiled with, and what they were found to read. One compiler serves any
 * number of them. The caller sets the members above `error_offset`, and zeroes the rest. */
typedef struct expr_compiler {
    const value *vars;                  /* the policy's [vars] table, or NULL */
    const derived_spec *const *derived; /* the values that expressions may name; ends with NULL */
    const struct expr_function *more_functions; /* from the layers above this one, or NULL */
    const value *refs;                          /* the policy's [refs] table, or NULL */
    bool notes_vars;                            /* whether to fill `vars_read` */
    bool hides_source; /* an error of evaluation names a field, and quotes no expression */
    arena *pool;
    fault *error;

    size_t error_offset; /* after an error: its place in the source text */

    /* What the expressions compiled so far read. */
    bool uses_as_of, uses_baseline;
    name_list vars_read, refs_read;
    size_t whole_refs_read; /* how often `refs` stood with no name after it */
} expr_compiler;

/* Compile an expression, or a template, which is text with expressions in braces. Both return NULL
 * on an error. */
const expr *expr_compile(expr_compiler *compiler, span text);
const expr_template *expr_compile_template(expr_compiler *compiler, span text);

/* Adds the expression as it was written, escaped and on one line. */
void expr_add_source(buffer *out, const expr *compiled);

/* What the names other than `self` and `parent` stand for. */
typedef struct {
    derivation *derived; /* NULL while a document is being read; its values are then all null */
    moment as_of;
    const char *format; /* the name of the document's format; NULL stands for JSON */
    size_t size;        /* the bytes of both documents, with which the allowance of steps grows */
} expr_inputs;

/* For how long a computed result stays true: for the whole run, until `parent` changes, until
 * `self` changes, or only for one item of a loop. */
typedef enum { EXPR_FOR_RUN, EXPR_FOR_PARENT, EXPR_FOR_SELF, EXPR_FOR_ITEM } expr_lifetime;

/* A run: a series of evaluations that share their inputs, one allowance of steps, and the results
 * of the parts that do not depend on `self`. */
typedef struct expr_run {
    fault error;       /* why the last evaluation failed */
    const value *at;   /* the value of the document that is to blame, or NULL */
    bool cannot_go_on; /* the steps or the memory are spent */
    errata_set errata; /* the errata that any of the evaluations met */

    bool shows_whole; /* set it to have a template show lists and objects whole, as JSON */

    /* The rest is private. */
    expr_inputs inputs;
    uint64_t steps_left;
    size_t suggestion_tries;
    const value *self, *parent;
    const value *first_shown;                         /* see run_note_shown() */
    const struct datum *items[LIMIT_EXPR_LOOP_DEPTH]; /* the variable of each open loop */
    arena pools[EXPR_FOR_ITEM];                       /* one for each lifetime */
    size_t epochs[EXPR_FOR_ITEM];                     /* each goes up when its pool is emptied */
    expr_lifetime building_for;                       /* the pool that run_alloc() takes from */
    hash_map memos, patterns;
    regex_matcher matcher;
} expr_run;

/* Starts a run, which must not be moved in memory until expr_run_free(). */
void expr_run_start(expr_run *run, expr_inputs inputs);
void expr_run_free(expr_run *run);

/* In each function below, `where` is the trail to `self`, and gives `parent`. It may be NULL. */

/* Evaluates a condition: OUTCOME_OK for true, OUTCOME_NOT_OK for false. Any other value is an
 * error. */
outcome expr_test(const expr *condition, const value *self, const trail *where, expr_run *run);

/* Whether a condition starts with a part that is false whatever `self` is, as `format == 'csv' &&`
 * is in a JSON document. */
bool expr_is_false_everywhere(const expr *condition, const value *root, expr_run *run);

/* Evaluates an expression that must give a number. */
bool expr_number(const expr *compiled, const value *self, const trail *where, expr_run *run,
                 decimal *number);

/* A value of the document, or a key that an object of the document lacks. */
typedef struct {
    const value *node; /* the value, or the object that lacks the key, or NULL */
    span absent;       /* the missing key, if it has bytes; it lasts until `self` changes */
} expr_spot;

/* Adds why a condition that has just been tested was false, with the values that it compared.
 * `run->at` is then the first of those values that is in the document. For the case that all were
 * computed, `suspect` is the first field of `self` that went into them. */
bool expr_explain(const expr *condition, expr_run *run, buffer *out, expr_spot *suspect);

/* Finds what an expression such as `self.total` names. One that cannot be evaluated names nothing.
 * Returns false only when memory runs out. */
bool expr_locate(const expr *compiled, const value *self, const trail *where, expr_run *run,
                 expr_spot *spot);

/* Adds the whole of a value that is no list or object, as string() gives it. It is not escaped. */
bool expr_add_value(const expr *compiled, const value *self, const trail *where, expr_run *run,
                    buffer *out);

/* Adds the items of a list as "a, b and 3 more", escaped and cut short, after `lead`. An empty list
 * adds nothing, and any other value is an error. */
bool expr_add_listing(const expr *compiled, const value *self, const trail *where, expr_run *run,
                      const char *lead, buffer *out);

/* Gives the items of a list, each of which must be a value of some tree and not one that the
 * expression made. The array lives in `pool`. If all are in the document, `run->at` is then the
 * first. */
bool expr_entries(const expr *compiled, const value *self, const trail *where, expr_run *run,
                  arena *pool, const value ***entries, size_t *count);

/* Adds the template with its values filled in, escaped and cut short. `run->at` is then the first
 * of those values that is in the document. */
bool expr_fill(const expr_template *template, const value *self, const trail *where, expr_run *run,
               buffer *out);
