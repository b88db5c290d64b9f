#include "gate/sheet/evidence.h"

#include "gate/formula/digits.h"
#include "gate/sheet/spelling.h"
#include "model/placeholder.h"

#include <math.h>

enum { SAMPLED_ROWS = 40, LONGEST_FIGURE = 60 };

static bool could_be_figure(const cell *in)
{
    return in && in->kind <= CELL_CODE && in->length <= LONGEST_FIGURE && cell_has_digit(in);
}

static bool read_as(evidence *seen, const cell *in, stated_reading order, double *number)
{
    buffer_clear(&seen->scratch);
    return spelling_read_number(cell_text(in), order, &seen->scratch) &&
           digits_read_number(buffer_span(&seen->scratch), number);
}

void evidence_choose_reading(evidence *seen, const table_mapping *mapping, const sheet_row *rows,
                             const sheet_row *end)
{
    int lead = 0;
    double unused;
    for (const sheet_row *row = rows; !mapping->decimal && row < end && row < rows + SAMPLED_ROWS;
         row++)
        for (const cell *each = row->cells; each < row->cells + row->count; each++)
            if (each->kind == CELL_TEXT && could_be_figure(each))
                lead += read_as(seen, each, READING_SECOND, &unused) -
                        read_as(seen, each, READING_FIRST, &unused);
    seen->numbers = lead > 0 ? READING_SECOND : mapping->decimal;
}

void evidence_free(evidence *seen)
{
    buffer_free(&seen->scratch);
}

bool evidence_finish(evidence *seen)
{
    bool ok = !seen->scratch.failed;
    evidence_free(seen);
    return ok;
}

bool evidence_number(evidence *seen, const cell *in, double *number)
{
    bool has_comma = seen->numbers == READING_SECOND;
    *number = 0;
    if (in && in->kind == CELL_NUMBER)
        return digits_read_number(cell_text(in), number);
    bool ok = could_be_figure(in) &&
              (read_as(seen, in, has_comma ? READING_SECOND : READING_FIRST, number) ||
               read_as(seen, in, has_comma ? READING_FIRST : READING_SECOND, number));
    *number = ok ? *number : 0;
    return ok;
}

bool evidence_is_number(evidence *seen, const cell *in)
{
    double unused;
    return (in && in->kind == CELL_NUMBER) || evidence_number(seen, in, &unused);
}

bool evidence_is_date(evidence *seen, const cell *in)
{
    return (in && in->kind == CELL_DATE) ||
           (could_be_figure(in) &&
            spelling_fits(spelling_read_date, cell_text(in), &seen->scratch));
}

bool evidence_is_figure(evidence *seen, const cell *in)
{
    return evidence_is_number(seen, in) || evidence_is_date(seen, in);
}

/* Words have two letters together, which a code such as A-100 does not, or a letter that is not
 * ASCII. The latter is told by its first byte. */
bool evidence_is_words(evidence *seen, const cell *in)
{
    for (size_t i = 1; in && in->kind == CELL_TEXT && i < in->length; i++)
        if ((ascii_is_letter(in->bytes[i]) && ascii_is_letter(in->bytes[i - 1])) ||
            (unsigned char)in->bytes[i - 1] >= 0xe3 || (in->bytes[i - 1] & 0xe0) == 0xc0)
            return !evidence_is_figure(seen, in);
    return false;
}

bool amounts_are_same(double a, double b)
{
    return fabs(a - b) < 0.006 + fabs(a) * 1e-13;
}

static bool stands_higher_up(const sheet_row *body, const sheet_row *row, const cell *in)
{
    for (; body < row; body++) {
        const cell *earlier = row_cell(body, in->column).in;
        if (earlier && span_equals(cell_text(earlier), cell_text(in)))
            return true;
    }
    return false;
}

static bool is_phrase(const cell *in)
{
    return in->length > sizeof "Very high" && ascii_is_letter(in->bytes[0]) &&
           memchr(in->bytes, ' ', in->length);
}

/* Whether empty rows part this row from one that speaks of a total. */
static bool follows_total(const sheet_row *row)
{
    enum { SEARCHED_CELLS = 4 };
    const sheet_row *above = row - 1;
    for (size_t i = 0; above->number + 1 < row->number && i < above->count && i < SEARCHED_CELLS;
         i++)
        if (spelling_speaks_of_total(text_prefix(cell_text(&above->cells[i]), LONGEST_FIGURE)))
            return true;
    return false;
}

/* Words under a column of figures say nothing of it once a total and a gap have ended the table. */
column_sample evidence_sample(evidence *seen, const sheet_row *body, const sheet_row *end,
                              size_t column)
{
    column_sample sample = {0};
    bool has_ended = false;
    for (const sheet_row *row = body; row < end && row < body + SAMPLED_ROWS; row++) {
        const cell *in = row_cell(row, column).in;
        has_ended = has_ended || (sample.numbers && !sample.words && follows_total(row));
        if (!in || in->kind > CELL_FLAG || (has_ended && evidence_is_words(seen, in)))
            continue;
        bool is_number = evidence_is_number(seen, in);
        bool is_date = evidence_is_date(seen, in);
        if (!is_number && !is_date &&
            (text_is_placeholder(text_prefix(cell_text(in), LONGEST_FIGURE)) ||
             spelling_speaks_of_total(text_prefix(cell_text(in), LONGEST_FIGURE))))
            continue;
        sample.filled++;
        sample.numbers += is_number;
        sample.dates += is_date;
        sample.words += evidence_is_words(seen, in);
        sample.phrases += is_phrase(in);
        sample.distinct += !stands_higher_up(body, row, in);
    }
    return sample;
}

static bool is_most(size_t part, size_t whole)
{
    return part > 0 && 5 * part >= 3 * whole;
}

bool sample_is_of_type(column_sample sample, column_type type)
{
    if (type != COLUMN_NUMBER && type != COLUMN_DATE)
        return true;
    return is_most(type == COLUMN_NUMBER ? sample.numbers : sample.dates, sample.filled);
}

size_t evidence_of_product(evidence *seen, const sheet_row *body, const sheet_row *end,
                           const size_t columns[3])
{
    size_t full = 0;
    size_t holding = 0;
    bool is_telling = false;
    for (const sheet_row *row = body; row < end && row < body + SAMPLED_ROWS; row++) {
        double numbers[3];
        size_t read = 0;
        while (read < 3 && evidence_number(seen, row_cell(row, columns[read]).in, &numbers[read]) &&
               numbers[read] != 0)
            read++;
        if (read < 3)
            continue;
        bool holds = fabs(numbers[0] * numbers[1] - numbers[2]) <= fabs(numbers[2]) * 0.002;
        full++;
        holding += holds;
        is_telling |= holds && numbers[0] != 1 && numbers[1] != 1;
    }
    return is_telling && 2 * holding >= full ? holding : 0;
}
