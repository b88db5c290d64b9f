#include "gate/sheet/arithmetic.h"

#include "base/pieces.h"
#include "gate/sheet/range.h"

enum { MOST_BRACKETS = 16, MOST_PLACES = 18 };

typedef struct {
    span rest;
    const workbook *book;
    const sheet *home;
    uint64_t steps_left;
    size_t brackets;
} formula_reader;

static bool take_sum(formula_reader *in, decimal *result);

static bool take(formula_reader *in, const char *word)
{
    span_take_while(&in->rest, ascii_is_space);
    return span_take(&in->rest, word);
}

typedef struct {
    decimal total;
    bool skips_words, is_unsure;
} cell_sum;

/* Text that starts with a digit may be a time of day, which is a number to a spreadsheet. */
static void add_cell(void *context, cell_place place)
{
    cell_sum *sum = context;
    if (sum->skips_words && place.in->kind == CELL_TEXT && !ascii_is_digit(place.in->bytes[0]))
        return;
    decimal number = {0};
    sum->is_unsure |= place.in->kind != CELL_NUMBER || !decimal_parse(cell_text(place.in), &number);
    number.exponent -= place.in->is_percent ? 2 : 0;
    sum->is_unsure |= !decimal_add(sum->total, number, &sum->total);
}

static bool is_in_sheet_name(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c) || c == '_' || (unsigned char)c >= 0x80;
}

/* NULL if the reference names a sheet that is not there. */
static const sheet *take_sheet(formula_reader *in)
{
    span rest = in->rest;
    span name = span_take(&rest, "'") ? span_take_until(&rest, '\'')
                                      : span_take_while(&rest, is_in_sheet_name);
    if (!span_take(&rest, "!"))
        return in->home;
    in->rest = rest;
    for (const sheet *each = in->book->first_sheet; each && in->steps_left; each = each->next) {
        in->steps_left--;
        if (span_equals_ignoring_case(name, each->name))
            return each;
    }
    return NULL;
}

static bool take_reference(formula_reader *in, bool is_range, decimal *result)
{
    const sheet *owner = take_sheet(in);
    cell_range range;
    if (!owner || !(is_range ? range_take : range_take_cell)(&in->rest, &range))
        return false;
    range_walker walker = {owner->rows, owner->count, in->steps_left};
    cell_sum sum = {.skips_words = is_range};
    bool is_whole = range_walk(&walker, range, add_cell, &sum);
    in->steps_left = is_whole ? walker.steps_left : 0;
    *result = sum.total;
    return is_whole && !sum.is_unsure;
}

static bool take_summed_ranges(formula_reader *in, decimal *result)
{
    *result = (decimal){0};
    do {
        decimal part;
        span_take_while(&in->rest, ascii_is_space);
        if (!take_reference(in, true, &part) || !decimal_add(*result, part, result))
            return false;
    } while (take(in, ","));
    return take(in, ")");
}

static bool take_rounded(formula_reader *in, decimal *result)
{
    int64_t places;
    if (!take_sum(in, result) || !take(in, ","))
        return false;
    span_take_while(&in->rest, ascii_is_space);
    if (!span_take_number(&in->rest, &places) || places > MOST_PLACES)
        return false;
    *result = decimal_rounded(*result, places);
    return take(in, ")");
}

static bool take_literal(formula_reader *in, decimal *result)
{
    const char *start = in->rest.bytes;
    span_take_while(&in->rest, ascii_is_digit);
    if (span_take(&in->rest, ".") && !span_take_while(&in->rest, ascii_is_digit).length)
        return false;
    if (!decimal_parse(span_between(start, in->rest.bytes), result))
        return false;
    result->exponent -= span_take(&in->rest, "%") ? 2 : 0;
    return true;
}

static bool take_operand(formula_reader *in, decimal *result)
{
    if (take(in, "("))
        return take_sum(in, result) && take(in, ")");
    if (take(in, "ROUND("))
        return take_rounded(in, result);
    if (take(in, "SUM("))
        return take_summed_ranges(in, result);
    return ascii_is_digit(span_first(in->rest)) ? take_literal(in, result)
                                                : take_reference(in, false, result);
}

static bool take_signed(formula_reader *in, decimal *result)
{
    bool is_negative = !take(in, "+") && take(in, "-");
    if (!take_operand(in, result))
        return false;
    *result = is_negative ? decimal_negated(*result) : *result;
    return true;
}

static bool divide(decimal *result, decimal divisor)
{
    if (divisor.coefficient)
        *result = decimal_trimmed(decimal_rounded(decimal_divide(*result, divisor), MOST_PLACES));
    return divisor.coefficient != 0;
}

static bool take_product(formula_reader *in, decimal *result)
{
    for (bool ok = take_signed(in, result); ok;) {
        decimal next;
        if (take(in, "*"))
            ok = take_signed(in, &next) && decimal_multiply(*result, next, result);
        else if (take(in, "/"))
            ok = take_signed(in, &next) && divide(result, next);
        else
            return true;
    }
    return false;
}

/* The minus of a difference is left for the next term, as its sign. */
static bool take_sum(formula_reader *in, decimal *result)
{
    bool ok = ++in->brackets <= MOST_BRACKETS && take_product(in, result);
    while (ok && (take(in, "+") || span_first(in->rest) == '-')) {
        decimal next;
        ok = take_product(in, &next) && decimal_add(*result, next, result);
    }
    in->brackets--;
    return ok;
}

bool arithmetic_work_out(span formula, const workbook *book, const sheet *home,
                         uint64_t *steps_left, decimal *result)
{
    formula_reader in = {formula, book, home, .steps_left = *steps_left};
    bool is_known = take(&in, "=") && take_sum(&in, result) && in.rest.length == 0;
    *steps_left = in.steps_left;
    return is_known;
}
