/* What a function of a workbook is. Each file named *_functions.c has a table of them. */
#pragma once

#include "gate/formula/conversion.h"
#include "gate/formula/digits.h"
#include "gate/formula/items.h"

#include <math.h>

typedef struct function_call function_call;

/* One function. `takes` has a letter for each argument, and those after a bar repeat for any
 * further arguments.
 *
 *   n t b  a number, text or a flag, to which the argument is converted
 *   k      a number that may not be given as TRUE or FALSE
 *   v      any single value
 *   e      the same, or an error; under the letters above, an error is the function's result
 *   d      the same, but deferred if the first argument is a single value
 *   r      anything, and a reference stays one
 *   a      the same, but computed as in an array formula
 *
 * Given an array for a single value, a function is applied to each of its items. */
typedef struct {
    const char *name;
    const char *takes;
    uint8_t least; /* how many arguments it needs */
    operand (*apply)(const function_call *call);
    int variant; /* it tells apart the functions that share an `apply` */
} function_spec;

/* One call of a function. Its arguments have been computed and converted as `takes` says. */
struct function_call {
    evaluation *run;
    const function_spec *spec;
    const operand *arguments;
    size_t count;
    uint32_t omitted; /* a bit for each of the first arguments that is left empty, as in F(1,,2) */
};

/* Whether the argument at `index` is given, and not left empty. */
static inline bool call_has(const function_call *call, size_t index)
{
    return index < call->count && !(index < 32 && call->omitted >> index & 1U);
}

/* The number or flag at `index`, or `absent` if the call ends before it. */
static inline double call_number_or(const function_call *call, size_t index, double absent)
{
    return index < call->count ? call->arguments[index].number : absent;
}

static inline double call_number(const function_call *call, size_t index)
{
    return call_number_or(call, index, 0);
}

/* The same without its fraction. It is kept within two billion of zero, which is more than any
 * count or index needs. */
static inline int64_t call_whole_or(const function_call *call, size_t index, double absent)
{
    return (int64_t)fmax(fmin(digits_kept(call_number_or(call, index, absent)), 2e9), -2e9);
}

static inline int64_t call_whole(const function_call *call, size_t index)
{
    return call_whole_or(call, index, 0);
}

static inline span call_text(const function_call *call, size_t index)
{
    return index < call->count ? operand_text(call->arguments[index]) : SPAN("");
}

/* Halts the attempt with a doubt, for a case of a known function that is not computed here. */
static inline operand call_refuse_case(const function_call *call)
{
    return evaluation_halt(call->run, DOUBT_UNSURE, span_of(call->spec->name));
}

/* Applies the function, once or for each item of its arrays. It may change `arguments`. */
operand function_apply(function_call call, operand *arguments);

/* The letter of `takes` for an argument, or NUL if the function takes fewer. */
char function_letter(const function_spec *spec, size_t index);

/* Numbers in the attempt's scratch space. `error` is the first error among the items that they were
 * taken from, or a blank. */
typedef struct {
    double *each;
    size_t count;
    operand error;
} number_list;

/* The numbers among the arguments from `first` to before `end`, in order. Text and flags count only
 * where they are given directly, and not inside a range. */
number_list call_gather_numbers(const function_call *call, size_t first, size_t end);

void number_list_sort(number_list list);

/* The tables of functions, each of which ends with a row that has no name. That of the operators
 * differs: it is indexed by formula_operator, and has no such row. */
extern const function_spec formula_array_functions[], formula_criteria_functions[],
    formula_date_functions[], formula_finance_functions[], formula_format_functions[],
    formula_logic_functions[], formula_lookup_functions[], formula_math_functions[],
    formula_operator_functions[], formula_reference_functions[], formula_statistic_functions[],
    formula_text_functions[], formula_workday_functions[];

/* Whether two values stand as a comparing operator says. */
bool operator_holds(formula_operator comparison, int order);

/* The operator ^, which is also the function POWER. */
operand operator_raise(const function_call *call);
