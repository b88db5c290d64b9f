/* Functions that build an array from others. */
#include "gate/formula/functions.h"

/* A matrix that keeps all its rows, where most keep only the first. See `extent`. */
static matrix *new_full_matrix(evaluation *run, uint32_t rows, uint32_t columns)
{
    return evaluation_new_matrix(run, (extent){rows, columns, rows});
}

static operand transpose(const function_call *call)
{
    operand source = items_as_values(call->run, call->arguments[0]);
    extent size = items_extent(call->run, source);
    matrix *made = new_full_matrix(call->run, size.columns, size.rows);
    for (uint32_t column = 0; made && column < size.columns; column++)
        for (uint32_t row = 0; row < size.rows; row++)
            made->items[(size_t)column * size.rows + row] = item_at(call->run, source, row, column);
    return operand_of_matrix(made);
}

static operand sequence(const function_call *call)
{
    int64_t rows = call_has(call, 0) ? call_whole(call, 0) : 1;
    int64_t columns = call_has(call, 1) ? call_whole(call, 1) : 1;
    double start = call_has(call, 2) ? call_number(call, 2) : 1;
    double step = call_has(call, 3) ? call_number(call, 3) : 1;
    if (rows < 1 || columns < 1 || rows > GRID_ROWS || columns > GRID_COLUMNS)
        return rows == 0 || columns == 0 ? ERROR_EMPTY_ARRAY : ERROR_VALUE;
    matrix *made = new_full_matrix(call->run, (uint32_t)rows, (uint32_t)columns);
    for (int64_t i = 0; made && i < rows * columns; i++)
        made->items[i] = operand_of_number(start + step * (double)i);
    return operand_of_matrix(made);
}

/* Some rows of an array, in a new order. */
typedef struct {
    evaluation *run;
    operand source;
    extent size;
    uint32_t *rows; /* with room for all that are kept; NULL after a halt */
    uint32_t count;
} row_choice;

static row_choice start_choice(evaluation *run, operand source, uint32_t room)
{
    source = items_as_values(run, source);
    extent size = items_extent(run, source);
    room = room > size.kept_rows ? room : size.kept_rows;
    return (row_choice){run, source, size, evaluation_allocate(run, room * sizeof(uint32_t)), 0};
}

static operand finish_choice(const row_choice *choice)
{
    uint32_t columns = choice->size.columns;
    if (choice->count == 0)
        return ERROR_EMPTY_ARRAY;
    matrix *made = new_full_matrix(choice->run, choice->count, columns);
    for (size_t i = 0; made && i < (size_t)choice->count * columns; i++)
        made->items[i] = item_at(choice->run, choice->source, choice->rows[i / columns],
                                 (uint32_t)(i % columns));
    return operand_of_matrix(made);
}

static operand filter(const function_call *call)
{
    operand tests = items_as_values(call->run, call->arguments[1]);
    extent size = items_extent(call->run, tests);
    row_choice choice = start_choice(call->run, call->arguments[0], size.kept_rows);
    if (size.columns > 1 || size.rows != choice.size.rows)
        return size.columns > 1 ? call_refuse_case(call) : ERROR_VALUE;
    for (uint32_t row = 0; choice.rows && row < size.kept_rows; row++) {
        operand flag = convert_to_flag(item_at(call->run, tests, row, 0));
        if (operand_is_error(flag))
            return flag;
        if (flag.number != 0 && extent_times(size, row) > 1)
            return call_refuse_case(call);
        if (flag.number != 0)
            choice.rows[choice.count++] = row;
    }
    return choice.count == 0 && call_has(call, 2) ? call->arguments[2] : finish_choice(&choice);
}

/* UNIQUE keeps the first of each set of equal rows. The keys of those that it has seen count
 * against the attempt's scratch space. */
static operand unique(const function_call *call)
{
    enum { BYTES_PER_KEY = 96 };
    evaluation *run = call->run;
    row_choice choice = start_choice(run, call->arguments[0], 0);
    hash_map seen;
    if (call_number(call, 1) != 0 || call_number(call, 2) != 0)
        return call_refuse_case(call);
    run->lacks_memory |= !hash_map_init(&seen, &run->scratch, 0);
    for (uint32_t row = 0; choice.rows && row < choice.size.kept_rows; row++) {
        buffer_clear(&run->key);
        for (uint32_t column = 0; column < choice.size.columns; column++)
            operand_add_key(&run->key, item_at(run, choice.source, row, column));
        if (!evaluation_count_bytes(run, run->key.length + BYTES_PER_KEY))
            break;
        const void **slot = hash_map_slot(&seen, buffer_span(&run->key));
        run->lacks_memory |= !slot;
        if (slot && !*slot) {
            *slot = call;
            choice.rows[choice.count++] = row;
        }
    }
    return finish_choice(&choice);
}

/* Whether SORT puts `a` after `b`. Blanks and errors come last, in either direction. */
static bool sorts_after(operand a, operand b, int direction)
{
    bool is_a_last = a.kind == OPERAND_BLANK || operand_is_error(a);
    bool is_b_last = b.kind == OPERAND_BLANK || operand_is_error(b);
    return is_a_last || is_b_last ? !is_b_last : direction * operand_compare(a, b) > 0;
}

/* SORT is an insertion sort, so that equal rows keep their order. */
static operand sort(const function_call *call)
{
    evaluation *run = call->run;
    row_choice choice = start_choice(run, call->arguments[0], 0);
    int64_t column = call_has(call, 1) ? call_whole(call, 1) - 1 : 0;
    int direction = call_number(call, 2) < 0 ? -1 : 1;
    if (call_number(call, 3) != 0 || choice.size.kept_rows < choice.size.rows)
        return call_refuse_case(call);
    if (column < 0 || column >= choice.size.columns)
        return ERROR_VALUE;
    for (; choice.rows && choice.count < choice.size.rows && evaluation_spend(run, 0);
         choice.count++) {
        operand own = item_at(run, choice.source, choice.count, (uint32_t)column);
        uint32_t at = choice.count;
        run->now.may_differ |= own.kind == OPERAND_TEXT;
        for (; at && sorts_after(item_at(run, choice.source, choice.rows[at - 1], (uint32_t)column),
                                 own, direction);
             at--)
            choice.rows[at] = choice.rows[at - 1];
        choice.rows[at] = choice.count;
    }
    return finish_choice(&choice);
}

const function_spec formula_array_functions[] = {
    {"TRANSPOSE", "a", 1, transpose, 0}, {"SEQUENCE", "nnnn", 1, sequence, 0},
    {"FILTER", "aar", 2, filter, 0},     {"UNIQUE", "abb", 1, unique, 0},
    {"SORT", "annb", 1, sort, 0},        {0},
};
