/* The functions, as data. Each may be written f(a, b) or a.f(b). */
#pragma once

#include "gate/expr/datum.h"

enum { MOST_ARGUMENTS = 3 };

/* No function demands null, so it can stand for "the function looks for itself". */
#define ANY_KIND DATUM_NULL

/* Ten thousand years. The sum of two such durations cannot overflow. */
#define LONGEST_DURATION (3652500 * MOMENT_DAY)

/* A list of these ends with {0}. */
typedef struct expr_function {
    const char *name;
    const char *usage;
    size_t count;
    datum_kind takes[MOST_ARGUMENTS];
    bool (*call)(expr_run *run, const expr *node, const datum *given, datum *out);

    /* Optional. Sees the last argument at load, if that is text which is known by then. */
    bool (*check_text)(expr *node, span text, expr_compiler *compiler);

    bool last_is_optional; /* the node then tells how many arguments were given */
    bool gives_words; /* text that is escaped and short already, so a template takes it whole */
} expr_function;

extern const expr_function list_functions[];
extern const expr_function number_functions[];
extern const expr_function text_functions[];
extern const expr_function time_functions[];
extern const expr_function wording_functions[];
