/* The operators, as functions of two arguments, so that they apply to arrays as functions do. */
#include "gate/formula/functions.h"

bool operator_holds(formula_operator comparison, int order)
{
    switch (comparison) {
    case OPERATOR_NOT_EQUAL:
        return order != 0;
    case OPERATOR_AT_MOST:
        return order <= 0;
    case OPERATOR_AT_LEAST:
        return order >= 0;
    case OPERATOR_LESS:
        return order < 0;
    case OPERATOR_MORE:
        return order > 0;
    default:
        return order == 0;
    }
}

/* The comparing operators. The order of texts follows the region's alphabet, so a stored result may
 * differ, except for = and <>. */
static operand compare(const function_call *call)
{
    formula_operator which = (formula_operator)call->spec->variant;
    const operand *sides = call->arguments;
    call->run->now.may_differ |= sides[0].kind == OPERAND_TEXT && sides[1].kind == OPERAND_TEXT &&
                                 which != OPERATOR_EQUAL && which != OPERATOR_NOT_EQUAL;
    return operand_of_flag(operator_holds(which, operand_compare(sides[0], sides[1])));
}

static operand join(const function_call *call)
{
    buffer_add(&call->run->text, call_text(call, 0));
    buffer_add(&call->run->text, call_text(call, 1));
    return evaluation_take_text(call->run);
}

operand operator_raise(const function_call *call)
{
    double base = call_number(call, 0);
    double power = call_number(call, 1);
    if (base == 0 && power <= 0)
        return power == 0 ? ERROR_NUMBER : ERROR_DIVISION;
    /* Excel takes an odd root of a negative number. */
    if (base < 0 && fabs(power) < 1 && fabs(fmod(digits_kept(1 / power), 2)) == 1)
        return operand_of_number(-pow(-base, power));
    return operand_of_number(pow(base, power));
}

static operand do_arithmetic(const function_call *call)
{
    double left = call_number(call, 0);
    double right = call_number(call, 1);
    switch (call->spec->variant) {
    case OPERATOR_ADD:
        return operand_of_number(left + right);
    case OPERATOR_SUBTRACT:
        return operand_of_number(left - right);
    case OPERATOR_MULTIPLY:
        return operand_of_number(left * right);
    default:
        return right == 0 ? ERROR_DIVISION : operand_of_number(left / right);
    }
}

/* Returns a blank if both sides are references, and otherwise an error. */
static operand check_references(const function_call *call)
{
    for (size_t i = 0; i < 2; i++)
        if (call->arguments[i].kind != OPERAND_AREA)
            return operand_is_error(call->arguments[i]) ? call->arguments[i] : ERROR_VALUE;
    return (operand){0};
}

static operand unite(const function_call *call)
{
    operand result = check_references(call);
    if (operand_is_error(result))
        return result;
    const area **link = &result.area;
    for (const area *each = call->arguments[0].area; each; each = each->next) {
        area *copy = evaluation_allocate(call->run, sizeof *copy);
        if (!copy)
            return ERROR_VALUE;
        *copy = *each;
        *link = copy;
        link = &copy->next;
    }
    *link = call->arguments[1].area;
    result.kind = OPERAND_AREA;
    return result;
}

static uint32_t pick(uint32_t a, uint32_t b, bool takes_greater)
{
    return (a > b) == takes_greater ? a : b;
}

/* The space operator, which gives the rectangle that both sides share, and the colon, which gives
 * the least that holds them both. */
static operand combine(const function_call *call)
{
    operand refusal = check_references(call);
    if (operand_is_error(refusal))
        return refusal;
    const area *a = call->arguments[0].area;
    const area *b = call->arguments[1].area;
    if (a->next || b->next)
        return call_refuse_case(call);
    bool shares = call->spec->variant == OPERATOR_INTERSECT;
    area made = {.sheet = a->sheet,
                 pick(a->top, b->top, shares),
                 pick(a->bottom, b->bottom, !shares),
                 pick(a->left, b->left, shares),
                 pick(a->right, b->right, !shares)};
    if (a->sheet != b->sheet)
        return ERROR_VALUE;
    return made.top > made.bottom || made.left > made.right ? ERROR_NULL
                                                            : evaluation_new_area(call->run, made);
}

const function_spec formula_operator_functions[] = {
    [OPERATOR_NOT_EQUAL] = {"<>", "vv", 2, compare, OPERATOR_NOT_EQUAL},
    [OPERATOR_AT_MOST] = {"<=", "vv", 2, compare, OPERATOR_AT_MOST},
    [OPERATOR_AT_LEAST] = {">=", "vv", 2, compare, OPERATOR_AT_LEAST},
    [OPERATOR_EQUAL] = {"=", "vv", 2, compare, OPERATOR_EQUAL},
    [OPERATOR_LESS] = {"<", "vv", 2, compare, OPERATOR_LESS},
    [OPERATOR_MORE] = {">", "vv", 2, compare, OPERATOR_MORE},
    [OPERATOR_JOIN] = {"&", "tt", 2, join, 0},
    [OPERATOR_ADD] = {"+", "nn", 2, do_arithmetic, OPERATOR_ADD},
    [OPERATOR_SUBTRACT] = {"-", "nn", 2, do_arithmetic, OPERATOR_SUBTRACT},
    [OPERATOR_MULTIPLY] = {"*", "nn", 2, do_arithmetic, OPERATOR_MULTIPLY},
    [OPERATOR_DIVIDE] = {"/", "nn", 2, do_arithmetic, OPERATOR_DIVIDE},
    [OPERATOR_POWER] = {"^", "nn", 2, operator_raise, 0},
    [OPERATOR_UNION] = {"a union of ranges", "rr", 2, unite, 0},
    [OPERATOR_INTERSECT] = {"an intersection of unions", "rr", 2, combine, OPERATOR_INTERSECT},
    [OPERATOR_RANGE] = {"a range between unions", "rr", 2, combine, OPERATOR_RANGE},
};
