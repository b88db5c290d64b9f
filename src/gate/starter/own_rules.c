#include "gate/starter/own_rules.h"

#include "formats/json_writer.h"
#include "gate/sheet/evidence.h"

/* Columns are compared in threes, which is slow, so only the first COMPARED_COLUMNS take part. */
enum { COMPARED_COLUMNS = 20, MOST_CHOICES = 6, LINES_PER_CHOICE = 4, SAMPLED_LINES = 200 };

typedef struct {
    buffer *out;
    const sheet_survey *seen;
    const char *const *fields;
    size_t columns; /* how many are compared */
    size_t count;   /* of rules */
    evidence cells;
} rule_writer;

static void start_rule(rule_writer *in, const char *severity, const char *check, const char *format,
                       ...) PRINTF_LIKE(4);

static void start_rule(rule_writer *in, const char *severity, const char *check, const char *format,
                       ...)
{
    va_list arguments;
    buffer_printf(in->out, "\n[[rule]]\nid = \"ROW-%03zu\"\ndescription = \"", ++in->count);
    va_start(arguments, format);
    buffer_vprintf(in->out, format, arguments);
    va_end(arguments);
    buffer_printf(in->out, "\"\nseverity = \"%s\"\ncheck = \"%s\"\n", severity, check);
}

static bool has_type(const rule_writer *in, size_t column, column_type type)
{
    return in->fields[column] && in->seen->columns[column].type == type &&
           in->seen->columns[column].filled;
}

static void add_required(rule_writer *in, size_t summed)
{
    size_t lines = summed != NO_COLUMN ? in->seen->columns[summed].filled : in->seen->lines;
    size_t listed = 0;
    for (size_t i = 0; i < in->seen->column_count; i++) {
        if (!in->fields[i] || in->seen->columns[i].filled < lines || lines == 0)
            continue;
        if (listed++ == 0)
            start_rule(in, "fail", "required", "No row leaves these cells blank");
        buffer_printf(in->out, "%s\"%s\"",
                      listed > 1 ? ", " : "params = { scope = \"rows[]\", fields = [",
                      in->fields[i]);
    }
    buffer_add_string(in->out, listed ? "] }\n" : "");
}

/* Gathers up to `most` of the column's different texts in `found`, which may be NULL, and returns
 * how many it has in all. */
static size_t count_distinct(rule_writer *in, size_t column, span *found, size_t most)
{
    arena scratch = {0};
    hash_map seen;
    size_t count = 0;
    in->out->failed |= !hash_map_init(&seen, &scratch, 0);
    for (const sheet_row *row = in->seen->body; row < in->seen->end && !in->out->failed; row++) {
        const cell *own = survey_is_line(in->seen, row) ? row_cell(row, column).in : NULL;
        const void **slot = own ? hash_map_slot(&seen, cell_text(own)) : NULL;
        in->out->failed |= own && !slot;
        if (!slot || *slot)
            continue;
        *slot = own;
        if (count++ < most)
            found[count - 1] = cell_text(own);
    }
    arena_free(&scratch);
    return count;
}

/* Adds a rule that the first column is unique, if it names the rows: each has a value there, and no
 * two share one. */
static void add_unique(rule_writer *in)
{
    size_t column = 0;
    while (column < in->columns && !(in->fields[column] && in->seen->columns[column].filled))
        column++;
    const column_survey *own = column < in->columns ? &in->seen->columns[column] : NULL;
    if (!own || own->filled < 2 || own->filled < in->seen->lines ||
        count_distinct(in, column, NULL, 0) < own->filled)
        return;
    start_rule(in, "fail", "unique", "No two rows share their %s", in->fields[column]);
    buffer_printf(in->out, "params = { items = \"rows\", field = \"%s\" }\n", in->fields[column]);
}

/* Adds a rule that lists a column's texts, if it has only a few and they repeat. */
static void add_choices(rule_writer *in, size_t column)
{
    span found[MOST_CHOICES];
    size_t count = count_distinct(in, column, found, MOST_CHOICES);
    if (count < 2 || count > MOST_CHOICES ||
        in->seen->columns[column].filled < LINES_PER_CHOICE * count)
        return;
    start_rule(in, "warn", "enum", "Each %s is one that the sheet had", in->fields[column]);
    buffer_printf(
        in->out,
        "where = \"has(self.%s)\"\nparams = { scope = \"rows[]\", field = \"%s\", allowed = [",
        in->fields[column], in->fields[column]);
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(in->out, i ? ", " : "");
        json_add_safe_text(in->out, found[i]);
    }
    buffer_add_string(in->out, "] }\n");
}

/* Whether the third column is the sum of the other two in four fifths of the rows, and in at least
 * three. */
static bool is_sum_of(rule_writer *in, const size_t columns[3])
{
    size_t full = 0;
    size_t holding = 0;
    for (const sheet_row *row = in->seen->body; row < in->seen->end && full < SAMPLED_LINES;
         row++) {
        double numbers[3];
        size_t read = 0;
        while (read < 3 &&
               evidence_number(&in->cells, row_cell(row, columns[read]).in, &numbers[read]) &&
               numbers[read] != 0)
            read++;
        full += read == 3;
        holding += read == 3 && amounts_are_same(numbers[0] + numbers[1], numbers[2]);
    }
    return holding >= 3 && 5 * holding >= 4 * full;
}

static void add_arithmetic(rule_writer *in, const size_t columns[3])
{
    bool is_product = evidence_of_product(&in->cells, in->seen->body, in->seen->end, columns) > 1;
    if (!is_product && !is_sum_of(in, columns))
        return;
    const char *a = in->fields[columns[0]];
    const char *b = in->fields[columns[1]];
    const char *c = in->fields[columns[2]];
    char sign = is_product ? '*' : '+';
    start_rule(in, "fail", "expr", "%s is %s %c %s", c, a, is_product ? 'x' : '+', b);
    buffer_printf(in->out, "where = \"has(self.%s) && has(self.%s) && has(self.%s)\"\n", a, b, c);
    buffer_printf(in->out, "message = \"%s is {self.%s}, and should be {self.%s %c self.%s}\"\n", c,
                  c, a, sign, b);
    buffer_printf(
        in->out,
        "params = { scope = \"rows[]\", expr = \"abs(self.%s - (self.%s %c self.%s)) <= 0.01\" }\n",
        c, a, sign, b);
}

static void add_all_arithmetic(rule_writer *in)
{
    for (size_t result = 0; result < in->columns; result++)
        for (size_t a = 0; has_type(in, result, COLUMN_NUMBER) && a < in->columns; a++)
            for (size_t b = a + 1; a != result && has_type(in, a, COLUMN_NUMBER) && b < in->columns;
                 b++)
                if (b != result && has_type(in, b, COLUMN_NUMBER))
                    add_arithmetic(in, (const size_t[]){a, b, result});
}

/* Whether one column's dates nearly always come before the other's. Only dates whose meaning is
 * certain count: those of a workbook, and those in ISO 8601. */
static bool dates_are_in_order(const rule_writer *in, size_t earlier, size_t later)
{
    size_t rising = 0;
    size_t falling = 0;
    for (const sheet_row *row = in->seen->body; row < in->seen->end; row++) {
        const cell *a = row_cell(row, earlier).in;
        const cell *b = row_cell(row, later).in;
        moment from = a ? moment_parse(cell_text(a)) : (moment){0};
        moment to = b ? moment_parse(cell_text(b)) : (moment){0};
        if (!from.is_valid || !to.is_valid)
            continue;
        int64_t gap = to.microseconds - from.microseconds;
        rising += gap > 0;
        falling += gap < 0;
    }
    return rising >= 2 && 9 * falling <= rising;
}

static void add_date_order(rule_writer *in, size_t earlier)
{
    size_t later = earlier + 1;
    while (later < in->columns && !has_type(in, later, COLUMN_DATE))
        later++;
    if (later == in->columns || !dates_are_in_order(in, earlier, later))
        return;
    const char *a = in->fields[earlier];
    const char *b = in->fields[later];
    start_rule(in, "fail", "date_order", "%s is not before %s", b, a);
    buffer_printf(in->out, "where = \"has(self.%s) && has(self.%s)\"\n", a, b);
    buffer_printf(in->out, "params = { scope = \"rows[]\", earlier = \"%s\", later = \"%s\" }\n", a,
                  b);
}

size_t own_rules_add(buffer *out, const sheet_survey *seen, const char *const *fields,
                     size_t summed)
{
    rule_writer in = {out, seen, fields,
                      .columns = seen->column_count < COMPARED_COLUMNS ? seen->column_count
                                                                       : COMPARED_COLUMNS};
    evidence_choose_reading(&in.cells, &(table_mapping){.kind = TABLE_PLAIN}, seen->body,
                            seen->end);
    add_required(&in, summed);
    if (summed != NO_COLUMN) {
        start_rule(&in, "fail", "sum_equals", "The rows add up to the total");
        buffer_printf(
            out,
            "params = { items = \"rows\", field = \"%s\", total = \"total\", tolerance = 0.005 }\n",
            fields[summed]);
    }
    add_unique(&in);
    add_all_arithmetic(&in);
    for (size_t i = 0; i < in.columns; i++)
        if (has_type(&in, i, COLUMN_DATE))
            add_date_order(&in, i);
    size_t failing = in.count;
    for (size_t i = 0; i < in.columns; i++)
        if (has_type(&in, i, COLUMN_TEXT))
            add_choices(&in, i);
    out->failed |= in.cells.scratch.failed;
    evidence_free(&in.cells);
    return failing;
}
