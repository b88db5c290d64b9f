/* VLOOKUP, MATCH and their kin, which search one row or column for a value. */
#include "gate/formula/area_memos.h"
#include "gate/formula/functions.h"
#include "gate/formula/wildcards.h"

#define NOT_FOUND UINT32_MAX

/* The row or the column that is searched. `kept` is how many of its items must be looked at, since
 * the rest repeat the last of those. */
typedef struct {
    evaluation *run;
    operand items;
    bool is_row;
    uint32_t length, kept;
} line;

/* Makes a line of `items`. Its length is 0 if they have several rows and several columns, or if the
 * attempt halts. */
static line line_of(evaluation *run, operand items)
{
    extent size = items_extent(run, items);
    if ((size.rows > 1 && size.columns > 1) || items_are_union(items) || !items_settle(run, items))
        return (line){run, items, .length = 0};
    if (size.columns > 1)
        return (line){run, items, true, size.columns, size.columns};
    return (line){run, items, false, size.rows, size.kept_rows};
}

static operand line_at(const line *among, uint32_t index)
{
    return item_at(among->run, among->items, among->is_row ? 0 : index, among->is_row ? index : 0);
}

/* One row of `table`, or one column. */
static operand slice(evaluation *run, operand table, bool is_row, uint32_t index)
{
    extent size = items_extent(run, table);
    return is_row ? items_part(run, table, index, 0, (extent){1, size.columns, 1})
                  : items_part(run, table, 0, index, (extent){size.rows, 1, size.rows});
}

static uint32_t find_equal(const line *among, operand wanted, bool takes_pattern, bool goes_back)
{
    evaluation *run = among->run;
    bool is_pattern =
        takes_pattern && wanted.kind == OPERAND_TEXT && text_has_wildcards(operand_text(wanted));
    const row_list *rows;
    if (!is_pattern && !goes_back && wanted.kind != OPERAND_BLANK &&
        area_find_rows(run, among->items, wanted, false, &rows))
        return rows && rows->row < among->length ? rows->row : NOT_FOUND;
    for (uint32_t i = 0; i < among->kept && evaluation_spend(run, 0); i++) {
        uint32_t index = goes_back ? among->kept - 1 - i : i;
        operand item = line_at(among, index);
        if (item.kind == wanted.kind &&
            (is_pattern ? wildcards_match(run, operand_text(wanted), operand_text(item), false)
                        : operand_compare(item, wanted) == 0))
            return goes_back && i == 0 ? among->length - 1 : index;
    }
    return NOT_FOUND;
}

/* Finds the last item that is not past `wanted`, in a line that rises or with `direction` -1 falls.
 * It halves the line as Excel does, and passes over items of other kinds, since workbooks rely on
 * both. */
static uint32_t find_in_sorted(const line *among, operand wanted, int direction)
{
    uint32_t found = NOT_FOUND;
    int64_t low = 0;
    among->run->now.may_differ |= wanted.kind == OPERAND_TEXT;
    for (int64_t high = (int64_t)among->length - 1; low <= high;) {
        int64_t middle = (low + high) / 2;
        int64_t at = middle;
        operand item = line_at(among, (uint32_t)at);
        while (item.kind != wanted.kind && at < high && at < among->kept &&
               evaluation_spend(among->run, 0))
            item = line_at(among, (uint32_t)++at);
        int order = item.kind == wanted.kind ? direction * operand_compare(item, wanted) : 1;
        while (order == 0 && at < high && evaluation_spend(among->run, 0) &&
               (item = line_at(among, (uint32_t)at + 1)).kind == wanted.kind &&
               operand_compare(item, wanted) == 0)
            at++;
        found = order <= 0 ? (uint32_t)at : found;
        low = order < 0 ? at + 1 : low;
        high = order < 0 ? high : order == 0 ? -1 : middle - 1;
    }
    return found;
}

/* Finds a value exactly if `direction` is 0, and otherwise in a sorted line. A blank is never found
 * exactly, and in a sorted line counts as zero. */
static uint32_t find(const line *among, operand wanted, int direction)
{
    if (wanted.kind == OPERAND_BLANK && direction) {
        among->run->now.may_differ = true;
        wanted = operand_of_number(0);
    }
    if (wanted.kind == OPERAND_BLANK)
        return NOT_FOUND;
    return direction ? find_in_sorted(among, wanted, direction)
                     : find_equal(among, wanted, true, false);
}

static operand give_position(uint32_t found)
{
    return found == NOT_FOUND ? ERROR_ABSENT : operand_of_number(found + 1.0);
}

static operand match(const function_call *call)
{
    double way = call_number_or(call, 2, 1);
    if (!operand_has_items(call->arguments[1]))
        return operand_is_error(call->arguments[1]) ? call->arguments[1] : call_refuse_case(call);
    line among = line_of(call->run, call->arguments[1]);
    return give_position(find(&among, call->arguments[0], (way > 0) - (way < 0)));
}

/* VLOOKUP, or with the variant HLOOKUP. */
static operand look_up_in_table(const function_call *call)
{
    evaluation *run = call->run;
    operand table = call->arguments[1];
    bool is_across = call->spec->variant;
    int64_t index = call_whole(call, 2) - 1;
    extent size = items_extent(run, table);
    if (!operand_has_items(table) || items_are_union(table))
        return operand_is_error(table) ? table : call_refuse_case(call);
    line keys = line_of(run, slice(run, table, is_across, 0));
    uint32_t found = find(&keys, call->arguments[0], call_number_or(call, 3, 1) != 0);
    if (found == NOT_FOUND)
        return ERROR_ABSENT;
    if (index < 0 || index >= (is_across ? size.rows : size.columns))
        return index < 0 ? ERROR_VALUE : ERROR_REFERENCE;
    return item_at(run, table, is_across ? (uint32_t)index : found,
                   is_across ? found : (uint32_t)index);
}

static operand look_up(const function_call *call)
{
    evaluation *run = call->run;
    operand table = call->arguments[1];
    extent size = items_extent(run, table);
    bool is_across = size.columns > size.rows;
    if (operand_is_error(table))
        return table;
    line keys = line_of(run, slice(run, table, is_across, 0));
    line results =
        line_of(run, call->count > 2 ? call->arguments[2]
                                     : slice(run, table, is_across,
                                             (is_across ? size.rows : size.columns) - 1));
    uint32_t found = find(&keys, call->arguments[0], 1);
    if (found == NOT_FOUND)
        return ERROR_ABSENT;
    return found < results.length ? line_at(&results, found) : call_refuse_case(call);
}

/* The nearest item below `wanted`, or with `side` 1 above it, wherever it stands. */
static uint32_t find_nearest(const line *among, operand wanted, int side, bool goes_back)
{
    uint32_t found = NOT_FOUND;
    operand nearest = {0};
    for (uint32_t i = 0; i < among->kept && evaluation_spend(among->run, 0); i++) {
        uint32_t index = goes_back ? among->kept - 1 - i : i;
        operand item = line_at(among, index);
        if (item.kind != wanted.kind || side * operand_compare(item, wanted) < 0)
            continue;
        if (found == NOT_FOUND || side * operand_compare(item, nearest) < 0) {
            found = index;
            nearest = item;
        }
    }
    return found;
}

/* The search of XLOOKUP and XMATCH, whose two modes start at the argument `modes`. */
static uint32_t find_by_modes(const function_call *call, const line *among, size_t modes)
{
    enum { WITH_WILDCARDS = 2 };
    int64_t side = call_whole(call, modes);
    bool goes_back = call_whole(call, modes + 1) < 0;
    if (side == 0 || side == WITH_WILDCARDS)
        return find_equal(among, call->arguments[0], side == WITH_WILDCARDS, goes_back);
    uint32_t found = side == 1 || side == -1
                         ? find_nearest(among, call->arguments[0], (int)side, goes_back)
                         : NOT_FOUND;
    /* Where nothing of the same kind is found, Excel may go on to a blank or to another kind. */
    call->run->now.may_differ |= found == NOT_FOUND;
    return found;
}

static operand match_by_modes(const function_call *call)
{
    line among = line_of(call->run, call->arguments[1]);
    if (operand_is_error(call->arguments[1]))
        return call->arguments[1];
    return among.length ? give_position(find_by_modes(call, &among, 2)) : ERROR_VALUE;
}

static operand look_up_by_modes(const function_call *call)
{
    line keys = line_of(call->run, call->arguments[1]);
    extent size = items_extent(call->run, call->arguments[2]);
    if (operand_is_error(call->arguments[1]))
        return call->arguments[1];
    if (keys.length != (keys.is_row ? size.columns : size.rows))
        return ERROR_VALUE;
    uint32_t found = find_by_modes(call, &keys, 4);
    if (found == NOT_FOUND)
        return call_has(call, 3) ? call->arguments[3] : ERROR_ABSENT;
    return slice(call->run, call->arguments[2], !keys.is_row, found);
}

const function_spec formula_lookup_functions[] = {
    {"VLOOKUP", "vanb", 3, look_up_in_table, 0},
    {"HLOOKUP", "vanb", 3, look_up_in_table, 1},
    {"MATCH", "vrn", 2, match, 0},
    {"LOOKUP", "vaa", 2, look_up, 0},
    {"XMATCH", "vann", 2, match_by_modes, 0},
    {"XLOOKUP", "vaarnn", 3, look_up_by_modes, 0},
    {0},
};
