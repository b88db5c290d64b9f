#include "gate/schedule/xer_records.h"

#include "base/civil.h"
#include "base/pieces.h"
#include "base/text.h"
#include "gate/schedule/export_text.h"
#include "gate/schedule/time_of_day.h"

static bool is_padding(char c)
{
    return ascii_is_space(c) || c == '\0' || c == '\x1a';
}

static bool is_only_padding(span text)
{
    span_take_while(&text, is_padding);
    return text.length == 0;
}

/* The byte that ends the file's lines. A file keeps to one kind of line end, and searching for one
 * byte is several times quicker than for either of two. It also lets a stray CR in a memo pass. */
static char line_end_of(const xer_file *file)
{
    const char *after = file->header.bytes + file->header.length;
    while (*after == '\r')
        after++;
    return *after == '\n' ? '\n' : '\r';
}

static xer_part *add_part(xer_file *file, xer_part *last, span name, span rest, uint32_t line)
{
    xer_part *added = arena_alloc(file->pool, sizeof *added);
    if (added) {
        *added = (xer_part){.name = span_trimmed(name), .lines = {rest.bytes, 0}, .line = line};
        *(last ? &last->next : &file->first_part) = added;
    }
    return added;
}

static bool take_header(xer_file *file, span bytes)
{
    file->header = span_take_line(&bytes);
    if (span_starts_with(file->header, SPAN("ERMHDR")))
        return true;
    bool is_wide = memchr(file->header.bytes, '\0', file->header.length) != NULL;
    return fault_at(file->error, (position){1, 1}, "an XER file starts with ERMHDR; %s",
                    is_wide ? "if this one is UTF-16, give --encoding utf-16"
                            : "export one from P6 as 'Primavera PM - (XER)'");
}

bool xer_find_tables(xer_file *file, span bytes)
{
    if (!take_header(file, bytes))
        return false;
    char line_end = line_end_of(file);
    span_take_line_at(&bytes, line_end);
    xer_part *part = NULL;
    position at = {1, 1};
    while (bytes.length) {
        span line = span_take_line_at(&bytes, line_end);
        at.line++;
        if (span_take(&line, "%T\t")) {
            part = add_part(file, part, line, bytes, at.line);
            if (!part)
                return fault_out_of_memory(file->error);
        } else if (span_starts_with(line, SPAN("%E")) && is_only_padding(span_after(line, 2))) {
            return is_only_padding(bytes) ||
                   fault_at(file->error, at, "the file goes on after %%E, which marks its end");
        } else if (part && part->has_columns && span_starts_with(line, SPAN("%F\t"))) {
            /* Its records would be passed over with those of the table before. */
            return fault_at(file->error, at, "these columns have no %%T line to name their table");
        } else if (part) {
            part->has_columns |= span_starts_with(line, SPAN("%F\t"));
            part->lines = span_between(part->lines.bytes, bytes.bytes);
        } else if (!is_only_padding(line)) {
            return fault_at(file->error, at, "expected %%T, a tab and the name of a table");
        }
    }
    return fault_at(file->error, at, "the input is truncated: an XER file ends with the line %%E");
}

/* For each of the file's columns, its place in the spec, or XER_MOST_COLUMNS. */
typedef struct {
    uint8_t *wanted;
    size_t count;
} column_order;

static bool refuse_line(const xer_row *row, const char *problem, const char *detail)
{
    return fault_at(row->file->error, (position){row->line, 1}, "table %s: %s%s", row->table->name,
                    problem, detail);
}

static uint8_t place_in_spec(const xer_table_spec *table, span name)
{
    for (uint8_t i = 0; i < (uint8_t)XER_MOST_COLUMNS && table->columns[i]; i++)
        if (span_equals_ignoring_case(name, span_of(table->columns[i])))
            return i;
    return XER_MOST_COLUMNS;
}

static bool read_columns(const xer_row *row, span line, column_order *order)
{
    if (!span_take(&line, "%F\t"))
        return refuse_line(row, "expected %F and the names of the columns", "");
    order->wanted = arena_alloc(row->file->pool, line.length + 1);
    if (!order->wanted)
        return fault_out_of_memory(row->file->error);
    bool is_there[XER_MOST_COLUMNS + 1] = {0};
    while (line.length) {
        uint8_t place = place_in_spec(row->table, span_trimmed(span_take_until(&line, '\t')));
        if (place < XER_MOST_COLUMNS && is_there[place])
            return refuse_line(row, "two columns are called ", row->table->columns[place]);
        is_there[place] = true;
        order->wanted[order->count++] = place;
    }
    for (size_t i = 0; i < row->table->required; i++)
        if (!is_there[i])
            return refuse_line(row, "there is no column ", row->table->columns[i]);
    return true;
}

/* Some writers leave out the blank fields at the end of a record. */
static void fill_in_blanks(xer_row *row, column_order order, size_t given)
{
    errata_note(row->file->errata, ERRATUM_XER_FORMS);
    for (size_t i = given; i < order.count; i++)
        if (order.wanted[i] < XER_MOST_COLUMNS)
            row->fields[order.wanted[i]] = SPAN("");
}

/* Splits a record into the row's fields. One with a field too many is refused, since its values
 * would be under the wrong names. */
static bool split_row(xer_row *row, span line, column_order order)
{
    if (!span_starts_with(line, SPAN("%R\t")))
        return refuse_line(row, "this line is no record: it does not start with %R and a tab", "");
    const char *at = line.bytes + 2;
    const char *end = line.bytes + line.length;
    size_t count = 0;
    for (; at < end && count < order.count; count++) {
        const char *start = ++at;
        while (at < end && *at != '\t')
            at++;
        if (order.wanted[count] < XER_MOST_COLUMNS)
            row->fields[order.wanted[count]] = span_trimmed(span_between(start, at));
    }
    if (!is_only_padding(span_between(at, end)))
        return refuse_line(row, "this record has more fields than the table has columns", "");
    if (count < order.count)
        fill_in_blanks(row, order, count);
    for (size_t i = 0; i < row->table->required; i++)
        if (row->fields[i].length == 0)
            return refuse_line(row, "this record has no ", row->table->columns[i]);
    return true;
}

static bool each_row_of_part(xer_row row, span lines, bool (*visit)(void *, const xer_row *),
                             void *context)
{
    char line_end = line_end_of(row.file);
    column_order order = {0};
    while (lines.length) {
        span line = span_take_line_at(&lines, line_end);
        row.line++;
        if (is_only_padding(line))
            continue;
        if (order.wanted ? !split_row(&row, line, order) || !visit(context, &row)
                         : !read_columns(&row, line, &order))
            return false;
    }
    return true;
}

bool xer_each_row(xer_file *file, const xer_table_spec *table,
                  bool (*visit)(void *context, const xer_row *row), void *context)
{
    xer_row row = {.file = file, .table = table};
    for (size_t i = 0; i < XER_MOST_COLUMNS; i++)
        row.fields[i] = SPAN("");
    for (const xer_part *part = file->first_part; part; part = part->next) {
        row.line = part->line;
        if (span_equals_ignoring_case(part->name, span_of(table->name)) &&
            !each_row_of_part(row, part->lines, visit, context))
            return false;
    }
    return true;
}

bool xer_refuse(const xer_row *row, size_t column, const char *problem)
{
    return fault_at(row->file->error, (position){row->line, 1}, "%s.%s %s %s", row->table->name,
                    row->table->columns[column], text_quote(row->fields[column]).text, problem);
}

static bool is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

/* P6 writes a quotation mark twice. */
static bool halve_quotes(span *text, arena *pool)
{
    char *copy = arena_string(pool, *text);
    size_t length = 0;
    for (span rest = *text; copy && rest.length;) {
        copy[length++] = rest.bytes[0];
        if (!span_take(&rest, "\"\""))
            rest = span_after(rest, 1);
    }
    *text = (span){copy, length};
    return copy != NULL;
}

bool xer_text(const xer_row *row, size_t column, span *text)
{
    xer_file *file = row->file;
    span rest = *text = row->fields[column];
    span_take_while(&rest, is_ascii);
    if (rest.length && !file->first_decoded_line)
        file->first_decoded_line = row->line;
    if (rest.length && !decoder_run(&file->names, *text, file->pool, text, file->error)) {
        file->error->at = (position){row->line, 1};
        return fault_add_context(file->error, "%s.%s", row->table->name,
                                 row->table->columns[column]);
    }
    return !memchr(text->bytes, '"', text->length) || halve_quotes(text, file->pool) ||
           fault_out_of_memory(file->error);
}

bool xer_label(const xer_row *row, size_t column, span *text)
{
    uint32_t first_decoded_line = row->file->first_decoded_line;
    bool is_read = xer_text(row, column, text);
    row->file->first_decoded_line = first_decoded_line;
    if (!is_read)
        *text = SPAN("");
    return is_read || row->file->error->kind != FAULT_OUT_OF_MEMORY;
}

/* P6 may write the time as its computer's region does. */
static bool parse_regional_date(span text, schedule_date *date)
{
    span day = span_take_until(&text, ' ');
    time_of_day time = time_of_day_parse(text);
    if (time.form == TIME_MALFORMED || time.seconds >= SECONDS_PER_DAY ||
        memchr(day.bytes, 'T', day.length) || !export_parse_date(day, date))
        return false;
    moment when = date_moment(*date);
    when.microseconds += time.seconds * MOMENT_SECOND;
    *date = date_from_moment(when);
    return true;
}

bool xer_date(const xer_row *row, size_t column, schedule_date *date)
{
    if (export_parse_date(row->fields[column], date))
        return true;
    if (!parse_regional_date(row->fields[column], date))
        return xer_refuse(row, column, "is not a date such as 2027-03-01 08:00");
    errata_note(row->file->errata, ERRATUM_XER_FORMS);
    return true;
}

bool xer_dates(const xer_row *row, size_t column, schedule_dates *dates)
{
    return xer_date(row, column, &dates->start) && xer_date(row, column + 1, &dates->end);
}

/* The decimal mark of one field. Programs other than P6 write a point whatever their currency says,
 * so the other mark is taken too, unless it could be a mark for thousands. */
static char decimal_mark_of(const xer_row *row, size_t column)
{
    span field = row->fields[column];
    char mark = row->file->decimal_mark;
    char other = mark == '.' ? ',' : '.';
    bool could_group = field.length > 4 && field.bytes[field.length - 4] == other;
    return !could_group && span_holds(field, (span){&other, 1}) ? other : mark;
}

static bool parse_amount(const xer_row *row, size_t column, int64_t unit, int64_t *amount)
{
    return export_parse_amount(row->fields[column], decimal_mark_of(row, column), unit, amount);
}

int64_t xer_cost(const xer_row *row, size_t column, int64_t unit)
{
    return export_parse_cost(row->fields[column], decimal_mark_of(row, column), unit);
}

bool xer_hours(const xer_row *row, size_t column, int64_t *seconds)
{
    return parse_amount(row, column, 3600, seconds) ||
           xer_refuse(row, column,
                      "is not a number of hours, with the decimal mark of CURRTYPE.decimal_symbol");
}

int64_t xer_amount_or_blank(const xer_row *row, size_t column, int64_t unit)
{
    int64_t amount;
    return parse_amount(row, column, unit, &amount) ? amount : SCHEDULE_BLANK;
}

/* P6 itself keeps to the case of its codes, and looking for that first is much quicker. */
const xer_code *xer_lookup(span field, const xer_code *codes)
{
    for (const xer_code *each = codes; each->code; each++)
        if (span_is(field, each->code))
            return each;
    for (const xer_code *each = codes; each->code; each++)
        if (span_equals_ignoring_case(field, span_of(each->code)))
            return each;
    return NULL;
}

bool xer_choice(const xer_row *row, size_t column, const xer_code *codes, int *meaning)
{
    if (row->fields[column].length == 0)
        return true;
    const xer_code *found = xer_lookup(row->fields[column], codes);
    if (found)
        *meaning = found->meaning;
    return found || xer_refuse(row, column, "is not a code that P6 writes there");
}
