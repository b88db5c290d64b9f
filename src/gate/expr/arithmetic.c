/* Evaluates + - * / and % on numbers and, where they make sense, on text, lists, dates and
 * durations. */
#include "gate/expr/evaluate.h"

#include "base/stack.h"

enum { STEPS_PER_DIVISION = 30 };

/* The bound on a computed exponent, which is twice that on a written one. It keeps every sum of two
 * exponents in range. */
#define LARGEST_EXPONENT INT64_C(2000000000)

OWN_FRAME static bool too_many_digits(expr_run *run, const expr *node)
{
    return run_fail(run, NULL, TOO_MANY_DIGITS("%s") ", or divide last", expr_show(node).text);
}

OWN_FRAME static bool too_long_an_exponent(expr_run *run, const expr *node)
{
    return run_fail(run, NULL, "the exponent of %s is longer than the limit of %d digits",
                    expr_show(node).text, LIMIT_EXPONENT_DIGITS);
}

OWN_FRAME static bool division_by_zero(expr_run *run, const expr *node, const datum *divisor)
{
    return run_fail(run, divisor, "division by zero in %s", expr_show(node).text);
}

static bool set_result(expr_run *run, const expr *node, bool fits, const decimal *result,
                       datum *out)
{
    if (!fits)
        return too_many_digits(run, node);
    if (result->exponent > LARGEST_EXPONENT || result->exponent < -LARGEST_EXPONENT)
        return too_long_an_exponent(run, node);
    return datum_set_number(out, *result);
}

bool add_numbers(expr_run *run, const expr *node, decimal a, decimal b, datum *out)
{
    decimal sum;
    return set_result(run, node, decimal_add(a, b, &sum), &sum, out);
}

static bool on_numbers(expr_run *run, const expr *node, const datum *a, const datum *b, datum *out)
{
    decimal result;
    if (node->kind == EXPR_ADD || node->kind == EXPR_SUBTRACT)
        return add_numbers(run, node, a->number,
                           node->kind == EXPR_ADD ? b->number : decimal_negated(b->number), out);
    if (node->kind == EXPR_MULTIPLY)
        return set_result(run, node, decimal_multiply(a->number, b->number, &result), &result, out);
    if (b->number.coefficient == 0)
        return division_by_zero(run, node, b);
    result = (node->kind == EXPR_DIVIDE ? decimal_divide : decimal_remainder)(a->number, b->number);
    return run_spend(run, STEPS_PER_DIVISION) && set_result(run, node, true, &result, out);
}

static bool join_texts(expr_run *run, span a, span b, datum *out)
{
    char *joined = run_alloc(run, a.length + b.length);
    if (!joined)
        return false;
    memcpy(joined, a.bytes, a.length);
    memcpy(joined + a.length, b.bytes, b.length);
    return datum_set_text(out, (span){joined, a.length + b.length});
}

static bool join_lists(expr_run *run, const datum *a, const datum *b, datum *out)
{
    datum_list joined = {0};
    return datum_list_reserve(run, &joined, a->count + b->count) &&
           datum_list_add_all(run, &joined, a) && datum_list_add_all(run, &joined, b) &&
           datum_set_list(out, &joined);
}

/* Moves `start`, a date or a duration, by so many nanoseconds. */
OWN_FRAME static bool shift(expr_run *run, const expr *node, const datum *start,
                            nanosecond_count by, datum *out)
{
    bool fits;
    if (start->kind == DATUM_DATE) {
        datum_set_date(out, instant_shifted(datum_instant(start), by));
        fits = out->date.is_valid;
    } else {
        datum_set_duration(out, start->duration + by);
        nanosecond_count longest = (nanosecond_count)LONGEST_DURATION * NANOSECONDS_PER_MICROSECOND;
        fits = out->duration <= longest && out->duration >= -longest;
    }
    return fits ||
           run_fail(run, NULL, "%s is out of the range of 9999 years", expr_show(node).text);
}

static bool is_time(const datum *operand)
{
    return operand->kind == DATUM_DATE || operand->kind == DATUM_DURATION;
}

/* Fails for operands whose kinds the operator does not take. */
OWN_FRAME static bool mismatch(expr_run *run, const expr *node, const datum *a, const datum *b)
{
    if (a->kind == DATUM_NUMBER && !is_time(b))
        return wrong_kind(run, node->operands[1], b, "a number");
    if (b->kind == DATUM_NUMBER && !is_time(a))
        return wrong_kind(run, node->operands[0], a, "a number");
    return run_fail(run, a, "%s cannot be worked out from %s and %s%s", expr_show(node).text,
                    datum_describe(a).text, datum_describe(b).text,
                    is_time(a) || is_time(b) || node->kind == EXPR_SUBTRACT
                        ? "; for dates, see days_between(), date() and duration()"
                        : "");
}

bool evaluate_arithmetic(expr_run *run, const expr *node, datum *out)
{
    datum a;
    datum b;
    if (!evaluate(run, node->operands[0], &a) || !evaluate(run, node->operands[1], &b))
        return false;
    bool adds = node->kind == EXPR_ADD;
    bool subtracts = node->kind == EXPR_SUBTRACT;
    if (a.kind == DATUM_NUMBER && b.kind == DATUM_NUMBER)
        return on_numbers(run, node, &a, &b, out);
    if (adds && a.kind == DATUM_TEXT && b.kind == DATUM_TEXT)
        return join_texts(run, a.text, b.text, out);
    if (adds && a.kind == DATUM_LIST && b.kind == DATUM_LIST)
        return join_lists(run, &a, &b, out);
    if ((adds || subtracts) && is_time(&a) && b.kind == DATUM_DURATION)
        return shift(run, node, &a, adds ? b.duration : -b.duration, out);
    if (adds && a.kind == DATUM_DURATION && b.kind == DATUM_DATE)
        return shift(run, node, &b, a.duration, out);
    if (!subtracts || a.kind != DATUM_DATE || b.kind != DATUM_DATE)
        return mismatch(run, node, &a, &b);
    datum_set_duration(out, instant_since(datum_instant(&a), datum_instant(&b)));
    return datum_check_zones(run, a.date, b.date);
}

bool evaluate_negation(expr_run *run, const expr *node, datum *out)
{
    datum operand;
    if (!evaluate(run, node->operands[0], &operand))
        return false;
    if (operand.kind == DATUM_NUMBER)
        return datum_set_number(out, decimal_negated(operand.number));
    if (operand.kind != DATUM_DURATION)
        return wrong_kind(run, node->operands[0], &operand, "a number");
    return datum_set_duration(out, -operand.duration);
}
