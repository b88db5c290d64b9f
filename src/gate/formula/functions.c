#include "gate/formula/functions.h"

#include <stdlib.h>

char function_letter(const function_spec *spec, size_t index)
{
    size_t fixed = 0;
    while (fixed <= index && spec->takes[fixed] && spec->takes[fixed] != '|')
        fixed++;
    if (index < fixed || !spec->takes[fixed])
        return spec->takes[index < fixed ? index : fixed];
    const char *repeated = spec->takes + fixed + 1;
    return repeated[(index - fixed) % strlen(repeated)];
}

static bool takes_single(char letter)
{
    return letter != 'r' && letter != 'a';
}

static operand convert(evaluation *run, char letter, operand single)
{
    if (letter == 'k' && single.kind == OPERAND_FLAG)
        return ERROR_VALUE;
    if (letter == 'n' || letter == 'k')
        return convert_to_number(run, single);
    if (letter == 't')
        return convert_to_text(run, single);
    return letter == 'b' ? convert_to_flag(single) : single;
}

static operand apply_once(function_call call, operand *arguments)
{
    for (size_t i = 0; i < call.count; i++) {
        char letter = function_letter(call.spec, i);
        arguments[i] = convert(call.run, letter, arguments[i]);
        if (operand_is_error(arguments[i]) && strchr("nktbv", letter))
            return arguments[i];
    }
    call.arguments = arguments;
    return evaluation_spend(call.run, 1 + call.count) ? call.spec->apply(&call) : ERROR_VALUE;
}

/* The size of the result when two arrays are taken item by item. If their heights differ, every row
 * is kept, unless one has a single row, which only repeats. */
static extent joint_extent(extent a, extent b)
{
    extent joint = {a.rows > b.rows ? a.rows : b.rows,
                    a.columns > b.columns ? a.columns : b.columns,
                    a.kept_rows > b.kept_rows ? a.kept_rows : b.kept_rows};
    if (a.rows != b.rows && a.rows > 1 && b.rows > 1)
        joint.kept_rows = joint.rows;
    return joint;
}

/* Applies a function to each item of the arrays that it was given for single values. */
static operand apply_to_items(function_call call, const operand *arguments, extent size)
{
    evaluation *run = call.run;
    matrix *made = evaluation_new_matrix(run, size);
    operand *items = evaluation_allocate(run, call.count * sizeof *items);
    size_t count = (size_t)size.kept_rows * size.columns;
    for (size_t at = 0; made && items && at < count && !run->now.is_halted; at++) {
        for (size_t i = 0; i < call.count; i++)
            items[i] = takes_single(function_letter(call.spec, i))
                           ? item_spread(run, arguments[i], (uint32_t)(at / size.columns),
                                         (uint32_t)(at % size.columns))
                           : arguments[i];
        operand result = apply_once(call, items);
        /* Excel keeps whole references in an array here, which only some functions can read. */
        if (result.kind == OPERAND_DEFERRED ||
            (result.kind == OPERAND_AREA && !extent_is_single(items_extent(run, result))))
            return call_refuse_case(&call);
        made->items[at] = item_at(run, result, 0, 0);
    }
    return operand_of_matrix(made);
}

operand function_apply(function_call call, operand *arguments)
{
    extent size = {1, 1, 1};
    for (size_t i = 0; i < call.count; i++)
        if (arguments[i].kind == OPERAND_MATRIX && takes_single(function_letter(call.spec, i)))
            size = joint_extent(size, arguments[i].matrix->size);
    if (!extent_is_single(size))
        return apply_to_items(call, arguments, size);
    for (size_t i = 0; i < call.count; i++)
        if (arguments[i].kind == OPERAND_MATRIX && takes_single(function_letter(call.spec, i)))
            arguments[i] = arguments[i].matrix->items[0];
    return apply_once(call, arguments);
}

/* Returns how many numbers an argument holds, and adds them to `list` if that has room. A few whole
 * columns hold more than a size_t of 32 bits can count. */
static uint64_t gather(const function_call *call, operand argument, number_list *list)
{
    uint64_t count = 0;
    operand item;
    if (!operand_has_items(argument))
        argument = convert_to_number(call->run, argument);
    for (item_walk walk = items_walk(call->run, argument); items_next(&walk, &item);) {
        if (operand_is_error(item) && !operand_is_error(list->error))
            list->error = item;
        if (item.kind != OPERAND_NUMBER)
            continue;
        count += walk.times;
        for (size_t i = 0; list->each && i < walk.times; i++)
            list->each[list->count++] = item.number;
    }
    return count;
}

number_list call_gather_numbers(const function_call *call, size_t first, size_t end)
{
    uint64_t count = 0;
    for (size_t i = first; i < end; i++)
        count += gather(call, call->arguments[i], &(number_list){0});
    number_list list = {.each = evaluation_allocate(call->run, (count + 1) * sizeof(double))};
    for (size_t i = first; list.each && i < end; i++)
        gather(call, call->arguments[i], &list);
    return call->run->now.is_halted ? (number_list){.error = ERROR_VALUE} : list;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void number_list_sort(number_list list)
{
    qsort(list.each, list.count, sizeof *list.each, compare_numbers);
}
