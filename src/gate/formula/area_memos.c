#include "gate/formula/area_memos.h"

#include "gate/formula/conversion.h"
#include "gate/formula/items.h"

enum { LEAST_ROWS = 64, SEARCHES_BEFORE_INDEX = 4, STEPS_PER_ENTRY = 24, STEPS_PER_MEMO = 48 };

area_memo *area_memo_of(evaluation *run, area over)
{
    if (over.bottom - over.top < LEAST_ROWS)
        return NULL;
    const uint32_t key[] = {over.sheet, over.top, over.left, over.right};
    const void **slot = hash_map_slot(&run->memos, (span){(const char *)key, sizeof key});
    if (slot && !*slot) {
        *slot = arena_zeroed(&run->lasting, 1, sizeof(area_memo));
        run->steps += STEPS_PER_MEMO;
    }
    run->lacks_memory |= !slot || !*slot;
    return slot ? (area_memo *)*slot : NULL;
}

static void tally_merge(tally *total, tally more)
{
    if (more.numbers > 0 && (total->numbers == 0 || more.least < total->least))
        total->least = more.least;
    if (more.numbers > 0 && (total->numbers == 0 || more.most > total->most))
        total->most = more.most;
    total->sum += more.sum;
    total->numbers += more.numbers;
    total->filled += more.filled;
    if (!operand_is_error(total->error))
        total->error = more.error;
}

void tally_add(tally *total, operand item, double times)
{
    tally one = {.filled = item.kind == OPERAND_BLANK ? 0 : times};
    if (item.kind == OPERAND_NUMBER)
        one = (tally){item.number * times, item.number, item.number, times, .filled = times};
    else if (operand_is_error(item))
        one.error = item;
    tally_merge(total, one);
}

/* A walk through the rows of `over` that come after the first `done`. */
static item_walk walk_rest(evaluation *run, area *over, uint32_t done)
{
    over->next = NULL;
    over->top += done;
    return items_walk(run, over->top <= over->bottom ? (operand){.area = over, .kind = OPERAND_AREA}
                                                     : (operand){0});
}

/* After cells were added to a memo, passes their doubt to the memo and the memo's to the attempt.
 * `earlier` is the doubt that the attempt had before it read those cells, and comes first. */
static void share_doubt(evaluation *run, area_memo *memo, const doubt *earlier)
{
    if (run->now.is_halted)
        return;
    memo->inherited_doubt =
        memo->inherited_doubt ? memo->inherited_doubt : run->now.inherited_doubt;
    run->now.inherited_doubt = earlier ? earlier : memo->inherited_doubt;
}

void tally_add_area(evaluation *run, tally *total, area over)
{
    uint32_t rows = over.bottom - over.top + 1;
    area_memo unkept = {0};
    area_memo *memo = run->now.is_halted ? NULL : area_memo_of(run, over);
    memo = memo && memo->tallied_rows <= rows ? memo : &unkept;
    const doubt *earlier = run->now.inherited_doubt;
    run->now.inherited_doubt = run->now.is_halted ? earlier : NULL;
    tally found = memo->total;
    operand item;
    for (item_walk walk = walk_rest(run, &over, memo->tallied_rows); items_next(&walk, &item);)
        tally_add(&found, item, 1);
    share_doubt(run, memo, earlier);
    if (run->now.is_halted)
        return;
    memo->total = found;
    memo->tallied_rows = rows;
    tally_merge(total, found);
}

static span key_of(evaluation *run, operand single)
{
    buffer_clear(&run->key);
    operand_add_key(&run->key, single);
    return buffer_span(&run->key);
}

static void index_item(evaluation *run, area_memo *memo, operand item, uint32_t row)
{
    row_list *added = arena_zeroed(&run->lasting, 1, sizeof *added);
    const void **slot = added ? hash_map_slot(&memo->rows_by_value, key_of(run, item)) : NULL;
    run->lacks_memory |= !slot;
    run->steps += STEPS_PER_ENTRY;
    if (!slot)
        return;
    row_list *first = *slot ? (row_list *)*slot : added;
    if (first->last)
        first->last->next = added;
    first->last = added;
    added->row = row;
    *slot = first;
    memo->indexed_rows = row + 1;
    memo->has_figures_as_text |=
        item.kind == OPERAND_TEXT && text_may_be_number(operand_text(item));
}

/* Indexes the rows of `over` that the memo does not have yet. */
static void extend_index(evaluation *run, area_memo *memo, area over)
{
    uint32_t top = over.top;
    const doubt *earlier = run->now.inherited_doubt;
    run->now.inherited_doubt = NULL;
    operand item;
    for (item_walk walk = walk_rest(run, &over, memo->indexed_rows); items_next(&walk, &item);) {
        index_item(run, memo, item, walk.cell->row - top);
        memo->inherited_doubt =
            memo->inherited_doubt ? memo->inherited_doubt : run->now.inherited_doubt;
    }
    share_doubt(run, memo, earlier);
    if (!run->now.is_halted && over.bottom - top >= memo->indexed_rows)
        memo->indexed_rows = over.bottom - top + 1;
}

bool area_find_rows(evaluation *run, operand column, operand wanted, bool reads_text,
                    const row_list **rows)
{
    if (column.kind != OPERAND_AREA || column.area->left != column.area->right ||
        run->now.is_halted)
        return false;
    area_memo *memo = area_memo_of(run, *column.area);
    if (!memo || ++memo->searches < SEARCHES_BEFORE_INDEX)
        return false;
    if (!memo->rows_by_value.pool && !hash_map_init(&memo->rows_by_value, &run->lasting, 0))
        run->lacks_memory = true;
    if (!evaluation_spend(run, 1))
        return false;
    extend_index(run, memo, *column.area);
    *rows = hash_map_get(&memo->rows_by_value, key_of(run, wanted));
    return !(reads_text && wanted.kind == OPERAND_NUMBER && memo->has_figures_as_text);
}
