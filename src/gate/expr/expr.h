/* Expressions: a subset of CEL with exact numbers. docs/reference/expressions.md describes the
 * language. */
#pragma once

#include "base/date.h"
#include "base/decimal.h"
#include "base/hash_map.h"
#include "base/names.h"
#include "base/regex.h"
#include "model/derived.h"

/* Both live in the compiler's pool, point into their text and never change. */
typedef struct expr expr;
typedef struct expr_template expr_template;

/* One compiler serves any number of expressions. The caller sets all that stands above
 * `error_offset`. */
typedef struct expr_compiler {
    const value *vars;                  /* the policy's [vars] table, or NULL */
    const derived_spec *const *derived; /* the values that expressions may name; ends with NULL */
    const struct expr_function *more_functions; /* from the layers above this one, or NULL */
    const value *refs;                          /* the policy's [refs] table, or NULL */
    bool notes_vars;                            /* whether to fill `vars_read` */
    bool hides_source; /* an error of evaluation names a field, and quotes no expression */
    arena *pool;
    fault *error;

    size_t error_offset; /* into the text that was refused */

    /* What the expressions so far have read. The last has a count of the times that `refs` stood
     * without a name after it. */
    bool uses_as_of, uses_baseline;
    name_list vars_read, refs_read;
    size_t whole_refs_read;
} expr_compiler;

/* These return NULL on an error. A template is text with expressions in braces. */
const expr *expr_compile(expr_compiler *compiler, span text);
const expr_template *expr_compile_template(expr_compiler *compiler, span text);

/* Adds the expression as it was written, escaped and on one line. */
void expr_add_source(buffer *out, const expr *compiled);

/* What the names other than `self` and `parent` stand for. */
typedef struct {
    derivation *derived; /* NULL while a document is being read; its values are then all null */
    moment as_of;
    const char *format; /* its name */
    size_t size;        /* the bytes of both documents, with which the allowance of steps grows */
} expr_inputs;

/* For how long a result that was worked out once stays true. */
typedef enum { EXPR_FOR_RUN, EXPR_FOR_PARENT, EXPR_FOR_SELF, EXPR_FOR_ITEM } expr_lifetime;

/* Evaluations that share their inputs, one allowance, and the parts that do not depend on `self`.
 */
typedef struct expr_run {
    fault error;       /* after OUTCOME_ERROR or false */
    const value *at;   /* the value of the document that is to blame, or NULL */
    bool cannot_go_on; /* the steps or the memory are spent */
    errata_set errata; /* those met by any of the evaluations */

    bool shows_whole; /* set it to have a template show lists and objects whole, as JSON */

    /* The rest is private. */
    expr_inputs inputs;
    uint64_t steps_left;
    size_t suggestion_tries;
    const value *self, *parent, *first_shown;
    const struct datum *items[LIMIT_EXPR_LOOP_DEPTH];
    arena pools[EXPR_FOR_ITEM];
    size_t epochs[EXPR_FOR_ITEM];
    expr_lifetime building_for;
    hash_map memos, patterns;
    regex_matcher matcher;
} expr_run;

/* The run must stay where it is until expr_run_free(). */
void expr_run_start(expr_run *run, expr_inputs inputs);
void expr_run_free(expr_run *run);

/* In each of these, `where` leads to `self` and gives `parent`. It may be NULL. */

/* OUTCOME_OK for true and OUTCOME_NOT_OK for false. Any other value is an error. */
outcome expr_test(const expr *condition, const value *self, const trail *where, expr_run *run);

/* Whether a condition starts with a part that is false whatever `self` is, as `format == 'csv' &&`
 * is in a JSON document. */
bool expr_is_false_everywhere(const expr *condition, const value *root, expr_run *run);

/* Any value but a number is an error. */
bool expr_number(const expr *compiled, const value *self, const trail *where, expr_run *run,
                 decimal *number);

/* A value of the document, or a key that an object of the document lacks. */
typedef struct {
    const value *node; /* NULL if there is neither */
    span absent;       /* if it has bytes, `node` is the object. It lasts until `self` changes. */
} expr_spot;

/* Says why a condition that has just been tested was false, with the values that it compared. The
 * run is then at the first of those that is the document's own. If they were all computed, the
 * `suspect` is the first field of `self` that went into them. */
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
 * expression made. The array lives in `pool`. The run is then at the first, if all of them are
 * the document's own. */
bool expr_entries(const expr *compiled, const value *self, const trail *where, expr_run *run,
                  arena *pool, const value ***entries, size_t *count);

/* Adds the template with its values, which are escaped and cut short. The run is then at the
 * first that is the document's own. */
bool expr_fill(const expr_template *template, const value *self, const trail *where, expr_run *run,
               buffer *out);
