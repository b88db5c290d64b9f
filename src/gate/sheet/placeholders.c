#include "gate/sheet/placeholders.h"

#include "gate/sheet/arithmetic.h"

/* A zero may rest on one that comes later, as a cover does on its schedule. Each round follows one
 * more such step. */
enum { ROUNDS = 4, LEAST_STEPS = 1000000, STEPS_PER_BYTE = 4 };

typedef struct {
    const workbook *book;
    stored_zero *first, *end;
    uint64_t steps_left;
} zero_search;

static cell *cell_of(const zero_search *search, const stored_zero *zero)
{
    return workbook_own_cell(row_cell(&search->book->rows[zero->row], zero->column));
}

static bool is_marked(const zero_search *search, const stored_zero *zero)
{
    return cell_of(search, zero)->kind == CELL_PLACEHOLDER;
}

static void mark(const zero_search *search, stored_zero *zero)
{
    cell *own = cell_of(search, zero);
    zero->stored = *own;
    own->kind = CELL_PLACEHOLDER;
    own->bytes = zero->formula.bytes;
    own->length = (uint32_t)zero->formula.length;
}

static bool find_size(zero_search *search, const stored_zero *zero, decimal *size)
{
    if (!arithmetic_work_out(zero->formula, search->book, search->book->rows[zero->row].sheet,
                             &search->steps_left, size))
        return false;
    *size = decimal_abs(*size);
    return true;
}

/* Less than a half may be a true zero, in a workbook that keeps numbers only as they are shown. */
static bool mark_disproved(zero_search *search)
{
    bool is_any = false;
    for (stored_zero *zero = search->first; zero < search->end; zero++) {
        decimal size;
        if (find_size(search, zero, &size) && decimal_compare(size, (decimal){5, -1}) >= 0) {
            mark(search, zero);
            is_any = true;
        }
    }
    return is_any;
}

/* Returns how many are still placeholders. */
static size_t restore_proved(zero_search *search)
{
    size_t left = 0;
    for (stored_zero *zero = search->first; zero < search->end; zero++) {
        decimal size;
        if (!is_marked(search, zero))
            continue;
        if (find_size(search, zero, &size) && decimal_compare(size, (decimal){1, -6}) < 0)
            *cell_of(search, zero) = zero->stored;
        else
            left++;
    }
    return left;
}

static bool mark_unproved(zero_search *search)
{
    for (stored_zero *zero = search->first; zero < search->end; zero++)
        if (!is_marked(search, zero))
            mark(search, zero);
    for (size_t round = 0; round < ROUNDS; round++)
        if (restore_proved(search) == 0)
            return false;
    return true;
}

/* Where anything says that no program computed the workbook, a zero must be proved. Elsewhere it
 * stands unless it is disproved. Saving a workbook again may keep its placeholders, and drop its
 * wish to be computed, so several formulas that all give zero say so too. */
bool placeholders_mark(formula_results *results, const workbook *book)
{
    if (results->zeros.length == 0)
        return false;
    stored_zero *zeros = (stored_zero *)results->zeros.bytes;
    size_t count = results->zeros.length / sizeof *zeros;
    zero_search search = {book, zeros, zeros + count,
                          LEAST_STEPS + (uint64_t)book->text_bytes * STEPS_PER_BYTE};
    if (results->is_computed_on_opening)
        return mark_unproved(&search);
    bool is_any_disproved = mark_disproved(&search);
    if (!results->has_other_result && (count > 1 || is_any_disproved || results->is_never_computed))
        return mark_unproved(&search);
    return is_any_disproved;
}
