/* Choices, truth, and questions about the kind of a value. */
#include "gate/formula/functions.h"

static operand choose_by_flag(const function_call *call)
{
    size_t index = call_number(call, 0) != 0 ? 1 : 2;
    if (index >= call->count)
        return operand_of_flag(false);
    return call_has(call, index) ? call->arguments[index] : operand_of_number(0);
}

static bool is_absent(operand single)
{
    return operand_is_error(single) && span_is(operand_text(single), "#N/A");
}

static operand replace_error(const function_call *call)
{
    operand tried = call->arguments[0];
    return (call->spec->variant ? is_absent(tried) : operand_is_error(tried)) ? call->arguments[1]
                                                                              : tried;
}

static operand choose_by_number(const function_call *call)
{
    int64_t index = call_whole(call, 0);
    return index >= 1 && (size_t)index < call->count ? call->arguments[index] : ERROR_VALUE;
}

static operand choose_first_true(const function_call *call)
{
    for (size_t i = 0; i + 1 < call->count; i += 2) {
        operand flag = convert_to_flag(call->arguments[i]);
        if (operand_is_error(flag) || flag.number != 0)
            return operand_is_error(flag) ? flag : call->arguments[i + 1];
    }
    return ERROR_ABSENT;
}

static operand choose_first_equal(const function_call *call)
{
    size_t i = 1;
    for (; i + 1 < call->count; i += 2) {
        if (operand_is_error(call->arguments[i]))
            return call->arguments[i];
        if (operand_compare(call->arguments[0], call->arguments[i]) == 0)
            return call->arguments[i + 1];
    }
    return i < call->count ? call->arguments[i] : ERROR_ABSENT;
}

enum { ALL_TRUE, ANY_TRUE, ODD_TRUE };

static operand combine_flags(const function_call *call)
{
    uint64_t counts[2] = {0};
    for (size_t i = 0; i < call->count; i++) {
        operand given = call->arguments[i];
        operand item;
        if (given.kind == OPERAND_TEXT && operand_is_error(convert_to_flag(given)))
            return call_refuse_case(call);
        given = operand_has_items(given) ? given : convert_to_flag(given);
        for (item_walk walk = items_walk(call->run, given); items_next(&walk, &item);) {
            if (operand_is_error(item))
                return item;
            if (item.kind != OPERAND_TEXT)
                counts[item.number != 0] += walk.times;
        }
    }
    const bool results[] = {
        [ALL_TRUE] = counts[0] == 0, [ANY_TRUE] = counts[1] > 0, [ODD_TRUE] = counts[1] % 2};
    return counts[0] + counts[1] ? operand_of_flag(results[call->spec->variant]) : ERROR_VALUE;
}

static operand negate(const function_call *call)
{
    return operand_of_flag(call_number(call, 0) == 0);
}

static operand give_flag(const function_call *call)
{
    return operand_of_flag(call->spec->variant);
}

static operand give_absent(const function_call *call)
{
    (void)call;
    return ERROR_ABSENT;
}

/* ISBLANK and its kin. The variant has a bit for each kind of operand that answers yes. */
static operand is_of_kind(const function_call *call)
{
    return operand_of_flag((unsigned)call->spec->variant >> call->arguments[0].kind & 1U);
}

static operand is_error_of_sort(const function_call *call)
{
    operand single = call->arguments[0];
    return operand_of_flag(operand_is_error(single) && is_absent(single) == call->spec->variant);
}

static operand has_parity(const function_call *call)
{
    return operand_of_flag(fabs(fmod(trunc(call_number(call, 0)), 2)) == call->spec->variant);
}

static operand number_of_error(const function_call *call)
{
    operand error = call->arguments[0];
    span name = operand_is_error(error) ? operand_text(error) : SPAN("");
    size_t number = operand_take_error(&name, &error);
    return number ? operand_of_number((double)number) : ERROR_ABSENT;
}

/* N and T. Each passes on a value of its own kind, and makes 0 or "" of most others. */
static operand keep_kind(const function_call *call)
{
    operand single = item_at(call->run, call->arguments[0], 0, 0);
    if (call->spec->variant == OPERAND_TEXT)
        return single.kind == OPERAND_TEXT || operand_is_error(single) ? single
                                                                       : operand_of_text(SPAN(""));
    return single.kind == OPERAND_TEXT ? operand_of_number(0)
                                       : convert_to_number(call->run, single);
}

const function_spec formula_logic_functions[] = {
    {"IF", "bdd", 2, choose_by_flag, 0},
    {"IFERROR", "ed", 2, replace_error, 0},
    {"IFNA", "ed", 2, replace_error, 1},
    {"CHOOSE", "n|d", 2, choose_by_number, 0},
    {"IFS", "|e", 2, choose_first_true, 0},
    {"SWITCH", "v|e", 3, choose_first_equal, 0},
    {"AND", "|r", 1, combine_flags, ALL_TRUE},
    {"OR", "|r", 1, combine_flags, ANY_TRUE},
    {"XOR", "|r", 1, combine_flags, ODD_TRUE},
    {"NOT", "b", 1, negate, 0},
    {"TRUE", "", 0, give_flag, 1},
    {"FALSE", "", 0, give_flag, 0},
    {"NA", "", 0, give_absent, 0},
    {"ISBLANK", "e", 1, is_of_kind, 1 << OPERAND_BLANK},
    {"ISNUMBER", "e", 1, is_of_kind, 1 << OPERAND_NUMBER},
    {"ISTEXT", "e", 1, is_of_kind, 1 << OPERAND_TEXT},
    {"ISNONTEXT", "e", 1, is_of_kind, ~(1 << OPERAND_TEXT)},
    {"ISLOGICAL", "e", 1, is_of_kind, 1 << OPERAND_FLAG},
    {"ISERROR", "e", 1, is_of_kind, 1 << OPERAND_ERROR},
    {"ISREF", "r", 1, is_of_kind, 1 << OPERAND_AREA},
    {"ISNA", "e", 1, is_error_of_sort, 1},
    {"ISERR", "e", 1, is_error_of_sort, 0},
    {"ISEVEN", "k", 1, has_parity, 0},
    {"ISODD", "k", 1, has_parity, 1},
    {"ERROR.TYPE", "e", 1, number_of_error, 0},
    {"N", "r", 1, keep_kind, OPERAND_NUMBER},
    {"T", "r", 1, keep_kind, OPERAND_TEXT},
    {0},
};
