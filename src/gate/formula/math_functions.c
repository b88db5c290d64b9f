/* Rounding, and functions of one or two numbers. */
#include "gate/formula/functions.h"

#define PI 3.14159265358979323846

static double sign_of(double number)
{
    return (number > 0) - (number < 0);
}

static double radians_of(double degrees)
{
    return degrees * (PI / 180);
}

static double degrees_of(double radians)
{
    return radians * (180 / PI);
}

static double even_of(double number)
{
    return 2 * digits_round(number / 2, 0, ROUND_AWAY);
}

static double odd_of(double number)
{
    double odd = even_of(fabs(number) + 1) - 1;
    return number < 0 ? -odd : odd;
}

enum {
    ABS,
    SIGN,
    INT,
    EVEN,
    ODD,
    SQRT,
    EXP,
    LN,
    LOG10,
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    RADIANS,
    DEGREES
};

/* The functions of one number. Outside its domain each gives NaN or infinity, which become
 * #NUM!. */
static operand of_one_number(const function_call *call)
{
    static double (*const functions[])(double) = {
        [ABS] = fabs,          [SIGN] = sign_of, [INT] = digits_floor, [EVEN] = even_of,
        [ODD] = odd_of,        [SQRT] = sqrt,    [EXP] = exp,          [LN] = log,
        [LOG10] = log10,       [SIN] = sin,      [COS] = cos,          [TAN] = tan,
        [ASIN] = asin,         [ACOS] = acos,    [ATAN] = atan,        [RADIANS] = radians_of,
        [DEGREES] = degrees_of};
    return operand_of_number(functions[call->spec->variant](call_number(call, 0)));
}

static operand give_pi(const function_call *call)
{
    (void)call;
    return operand_of_number(PI);
}

static operand angle_of_point(const function_call *call)
{
    double across = call_number(call, 0);
    double up = call_number(call, 1);
    return across == 0 && up == 0 ? ERROR_DIVISION : operand_of_number(atan2(up, across));
}

static operand logarithm(const function_call *call)
{
    double number = call_number(call, 0);
    double base = call_number_or(call, 1, 10);
    if (number <= 0 || base <= 0)
        return ERROR_NUMBER;
    return base == 1 ? ERROR_DIVISION : operand_of_number(log10(number) / log10(base));
}

/* MOD, whose result has the sign of the divisor. */
static operand remainder_of(const function_call *call)
{
    double divisor = call_number(call, 1);
    if (divisor == 0)
        return ERROR_DIVISION;
    double rest = fmod(call_number(call, 0), divisor);
    /* Programs differ on MOD(0.3, 0.1), whose binary numbers leave nearly a whole divisor. */
    call->run->now.may_differ |= divisor != floor(divisor);
    return operand_of_number(rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest);
}

static operand quotient_of(const function_call *call)
{
    double divisor = call_number(call, 1);
    return divisor == 0 ? ERROR_DIVISION : operand_of_number(trunc(call_number(call, 0) / divisor));
}

static operand round_to_places(const function_call *call)
{
    return operand_of_number(
        digits_round(call_number(call, 0), call_number(call, 1), (rounding)call->spec->variant));
}

static operand multiple_of(double number, double step, rounding way)
{
    return operand_of_number(step == 0 ? 0 : digits_round(number / step, 0, way) * step);
}

static operand round_to_nearest_multiple(const function_call *call)
{
    double number = call_number(call, 0);
    double step = call_number(call, 1);
    /* Excel itself goes either way halfway between two multiples of a fraction. */
    call->run->now.may_differ |= step != floor(step);
    return number * step < 0 ? ERROR_NUMBER : multiple_of(number, step, ROUND_NEAREST);
}

static operand round_toward(double number, double step, bool goes_up, bool goes_by_size)
{
    bool goes_away = goes_up == (number >= 0 || goes_by_size);
    return multiple_of(number, fabs(step), goes_away ? ROUND_AWAY : ROUND_TOWARD_ZERO);
}

/* CEILING and FLOOR. A negative step rounds a negative number by its size. */
static operand round_by_step(const function_call *call)
{
    double number = call_number(call, 0);
    double step = call_number(call, 1);
    if (number > 0 && step < 0)
        return ERROR_NUMBER;
    if (step == 0 && number != 0 && !call->spec->variant)
        return ERROR_DIVISION;
    return round_toward(number, step, call->spec->variant, step < 0);
}

/* CEILING.MATH and its kin. Here a third argument, and not the sign of the step, says that a
 * negative number is rounded by its size. */
static operand round_by_mode(const function_call *call)
{
    return round_toward(call_number(call, 0), call_has(call, 1) ? call_number(call, 1) : 1,
                        call->spec->variant, call_number(call, 2) != 0);
}

const function_spec formula_math_functions[] = {
    {"ABS", "n", 1, of_one_number, ABS},
    {"SIGN", "n", 1, of_one_number, SIGN},
    {"INT", "n", 1, of_one_number, INT},
    {"EVEN", "n", 1, of_one_number, EVEN},
    {"ODD", "n", 1, of_one_number, ODD},
    {"SQRT", "n", 1, of_one_number, SQRT},
    {"EXP", "n", 1, of_one_number, EXP},
    {"LN", "n", 1, of_one_number, LN},
    {"LOG10", "n", 1, of_one_number, LOG10},
    {"SIN", "n", 1, of_one_number, SIN},
    {"COS", "n", 1, of_one_number, COS},
    {"TAN", "n", 1, of_one_number, TAN},
    {"ASIN", "n", 1, of_one_number, ASIN},
    {"ACOS", "n", 1, of_one_number, ACOS},
    {"ATAN", "n", 1, of_one_number, ATAN},
    {"RADIANS", "n", 1, of_one_number, RADIANS},
    {"DEGREES", "n", 1, of_one_number, DEGREES},
    {"PI", "", 0, give_pi, 0},
    {"ATAN2", "nn", 2, angle_of_point, 0},
    {"LOG", "nn", 1, logarithm, 0},
    {"POWER", "nn", 2, operator_raise, 0},
    {"MOD", "nn", 2, remainder_of, 0},
    {"QUOTIENT", "kk", 2, quotient_of, 0},
    {"ROUND", "nn", 2, round_to_places, ROUND_NEAREST},
    {"ROUNDUP", "nn", 2, round_to_places, ROUND_AWAY},
    {"ROUNDDOWN", "nn", 2, round_to_places, ROUND_TOWARD_ZERO},
    {"TRUNC", "nn", 1, round_to_places, ROUND_TOWARD_ZERO},
    {"MROUND", "kk", 2, round_to_nearest_multiple, 0},
    {"CEILING", "nn", 2, round_by_step, 1},
    {"FLOOR", "nn", 2, round_by_step, 0},
    {"CEILING.MATH", "nnn", 1, round_by_mode, 1},
    {"FLOOR.MATH", "nnn", 1, round_by_mode, 0},
    {"CEILING.PRECISE", "nn", 1, round_by_mode, 1},
    {"ISO.CEILING", "nn", 1, round_by_mode, 1},
    {"FLOOR.PRECISE", "nn", 1, round_by_mode, 0},
    {0},
};
