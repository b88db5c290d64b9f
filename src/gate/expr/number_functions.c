/* The functions that give a number: abs(), round(), int() and number(). */
#include "gate/expr/evaluate.h"

static bool call_abs(expr_run *run, const expr *node, const datum *given, datum *out)
{
    (void)run;
    (void)node;
    return datum_set_number(out, decimal_abs(given->number));
}

static bool call_round(expr_run *run, const expr *node, const datum *given, datum *out)
{
    int64_t places;
    if (!decimal_to_whole(given[1].number, &places) || places > LIMIT_NUMBER_DIGITS ||
        places < -LIMIT_NUMBER_DIGITS)
        return wrong_kind(run, node->operands[1], &given[1], "a whole number from -38 to 38");
    return datum_set_number(out, decimal_rounded(given[0].number, places));
}

/* Whether `text` is an optional minus and digits, with one point between digits if that is
 * allowed. */
static bool is_plain_number(span text, bool may_have_point)
{
    size_t first = text.length && text.bytes[0] == '-';
    for (size_t i = first; i < text.length; i++) {
        if (text.bytes[i] == '.' && may_have_point && i > first && i + 1 < text.length)
            may_have_point = false;
        else if (!ascii_is_digit(text.bytes[i]))
            return false;
    }
    return text.length > first;
}

static bool to_number(expr_run *run, const expr *node, const datum *given, bool may_have_point,
                      decimal *number)
{
    if (given->kind == DATUM_NUMBER) {
        *number = given->number;
        return true;
    }
    if (given->kind != DATUM_TEXT || !is_plain_number(given->text, may_have_point))
        return wrong_kind(run, node->operands[0], given,
                          may_have_point ? "a number, or text that holds one"
                                         : "a number, or text that holds a whole one");
    return run_scan(run, given->text.length) &&
           (decimal_parse(given->text, number) ||
            run_fail(run, given, TOO_MANY_DIGITS("%s"), expr_show(node).text));
}

static bool call_int(expr_run *run, const expr *node, const datum *given, datum *out)
{
    decimal number = {0};
    return to_number(run, node, given, false, &number) &&
           datum_set_number(out, decimal_truncated(number));
}

static bool call_number(expr_run *run, const expr *node, const datum *given, datum *out)
{
    decimal number = {0};
    return to_number(run, node, given, true, &number) && datum_set_number(out, number);
}

const expr_function number_functions[] = {
    {"abs", "abs(x)", 1, {DATUM_NUMBER}, .call = call_abs},
    {"round", "round(x, places)", 2, {DATUM_NUMBER, DATUM_NUMBER}, .call = call_round},
    {"int", "int(x)", 1, {ANY_KIND}, .call = call_int},
    {"number", "number(text)", 1, {ANY_KIND}, .call = call_number},
    {0},
};
