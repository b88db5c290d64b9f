/* The tables of the functions that an expression may call. Each may be written f(a, b) or
 * a.f(b). */
#pragma once

#include "gate/expr/datum.h"

enum { MOST_ARGUMENTS = 3 };

/* In `takes`, an argument whose kind the function checks itself. No function demands null, so that
 * value is free for this. */
#define ANY_KIND DATUM_NULL

/* Ten thousand years, in microseconds. The sum of two such durations cannot overflow. */
#define LONGEST_DURATION (3652500 * MOMENT_DAY)

/* One function. A table of them ends with {0}. */
typedef struct expr_function {
    const char *name;
    const char *usage; /* an example of a call, for errors */
    size_t count;      /* of its arguments, with the receiver */
    datum_kind takes[MOST_ARGUMENTS];
    /* `node` is the call, and `given` has its evaluated arguments. */
    bool (*call)(expr_run *run, const expr *node, const datum *given, datum *out);

    /* Checks the last argument at load, if that is text which is known by then. It may be NULL. */
    bool (*check_text)(expr *node, span text, expr_compiler *compiler);

    bool last_is_optional; /* `node->count` then tells how many were given */
    bool gives_words;      /* its result is escaped and short, so a template takes it whole */
} expr_function;

extern const expr_function list_functions[];
extern const expr_function number_functions[];
extern const expr_function text_functions[];
extern const expr_function time_functions[];
extern const expr_function wording_functions[];
