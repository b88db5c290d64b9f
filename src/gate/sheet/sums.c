#include "gate/sheet/sums.h"

#include "gate/sheet/spelling.h"

typedef struct {
    decimal total;
    size_t terms; /* that are not zero */
    bool has_overflowed;
} partial_sum;

typedef struct column_sums {
    partial_sum over[STRETCH_COUNT];
    hash_map starts;      /* the sum since the header, at each place where a section may start */
    const value *written; /* in the line at hand, if it is a number other than zero */
    decimal number;
} column_sums;

bool sums_start(running_sums *sums, column_rules rules, arena *pool)
{
    *sums = (running_sums){rules, arena_zeroed(pool, rules.count, sizeof(column_sums)), {0}};
    for (size_t i = 0; sums->columns && i < rules.count; i++)
        if (rules.each[i].type == COLUMN_NUMBER &&
            !hash_map_init(&sums->columns[i].starts, pool, 0))
            return false;
    return sums->columns != NULL;
}

static void read_numbers(running_sums *sums, const value *line)
{
    for (size_t i = 0; i < sums->rules.count; i++) {
        column_sums *column = &sums->columns[i];
        const column_rule *rule = &sums->rules.each[i];
        const value *written = rule->type == COLUMN_NUMBER ? value_get(line, rule->field) : NULL;
        bool counts = value_to_decimal(written, &column->number) && column->number.coefficient != 0;
        column->written = counts ? written : NULL;
    }
}

/* The first number of the line in hand that equals its column's sum, if most of its numbers do, and
 * otherwise NULL. One of several may do so by chance, as with the quantities 1, 1 and 2. */
static const value *find_sum(const running_sums *sums, stretch covered, size_t least_terms)
{
    const value *first = NULL;
    size_t numbers = 0;
    size_t equal = 0;
    for (size_t i = 0; i < sums->rules.count; i++) {
        const column_sums *column = &sums->columns[i];
        const partial_sum *sum = &column->over[covered];
        numbers += column->written != NULL;
        if (column->written && sum->terms >= least_terms && !sum->has_overflowed &&
            decimal_compare(column->number, sum->total) == 0) {
            first = first ? first : column->written;
            equal++;
        }
    }
    return 2 * equal > numbers ? first : NULL;
}

static void add_line(running_sums *sums)
{
    for (size_t i = 0; i < sums->rules.count; i++) {
        column_sums *column = &sums->columns[i];
        for (size_t each = 0; column->written && each < STRETCH_COUNT; each++) {
            partial_sum *sum = &column->over[each];
            decimal total;
            sum->has_overflowed |= !decimal_add(sum->total, column->number, &total);
            sum->total = sum->has_overflowed ? sum->total : total;
            sum->terms++;
        }
    }
}

static bool speaks_of_total(const value *line)
{
    for (size_t i = 0; value_is(line, VALUE_OBJECT) && i < value_length(line); i++) {
        const value *member = value_member_at(line, i);
        if (member->kind == VALUE_TEXT && spelling_speaks_of_total(value_span(member)))
            return true;
    }
    return false;
}

/* Two equal lines are common, so a line is taken for the total of a single other only if its label
 * says so. */
const value *sums_take_line(running_sums *sums, const value *line)
{
    bool is_labelled = speaks_of_total(line);
    read_numbers(sums, line);
    const value *sum = NULL;
    for (size_t covered = 0; !sum && covered < STRETCH_COUNT; covered++)
        sum = find_sum(sums, (stretch)covered, is_labelled ? 1 : 2);
    add_line(sums);
    if (sum || is_labelled)
        sums_restart(sums, SINCE_HEADING);
    return sum;
}

static span key_of(running_sums *sums, decimal number)
{
    buffer_clear(&sums->key);
    decimal_add_canonical(&sums->key, span_of(decimal_show(number).text));
    return buffer_span(&sums->key);
}

void sums_restart(running_sums *sums, stretch longest)
{
    for (size_t i = 0; i < sums->rules.count; i++) {
        column_sums *column = &sums->columns[i];
        if (sums->rules.each[i].type != COLUMN_NUMBER)
            continue;
        memset(column->over, 0, (longest + 1U) * sizeof(partial_sum));
        const void **slot =
            hash_map_slot(&column->starts, key_of(sums, column->over[SINCE_HEADER].total));
        sums->key.failed |= !slot;
        if (slot)
            *slot = column;
    }
}

/* Finds the sum that a subtotal's number comes closest to. Returns false if a sum has
 * overflowed. */
static bool find_covered(running_sums *sums, const column_sums *column, decimal stated,
                         decimal *covered)
{
    decimal least_miss = {0};
    for (size_t each = 0; each < STRETCH_COUNT; each++) {
        const partial_sum *sum = &column->over[each];
        decimal miss;
        if (sum->has_overflowed || !decimal_add(sum->total, decimal_negated(stated), &miss))
            return false;
        if (each == SINCE_HEADER && hash_map_get(&column->starts, key_of(sums, miss))) {
            *covered = stated;
        } else if (each == 0 || decimal_compare(decimal_abs(miss), least_miss) < 0) {
            *covered = sum->total;
            least_miss = decimal_abs(miss);
        }
    }
    return true;
}

value sums_above(running_sums *sums, const value *subtotal, tree_builder *out)
{
    size_t object = builder_open(out);
    for (size_t i = 0; i < sums->rules.count; i++) {
        const value *written = value_get(subtotal, sums->rules.each[i].field);
        decimal stated;
        decimal covered = {0};
        if (!value_to_decimal(written, &stated) ||
            !find_covered(sums, &sums->columns[i], stated, &covered))
            continue;
        buffer_add_string(&out->spelling, decimal_show(covered).text);
        builder_put(out, sums->rules.each[i].field, builder_spelt(out, VALUE_NUMBER));
    }
    return builder_close_object(out, object);
}
