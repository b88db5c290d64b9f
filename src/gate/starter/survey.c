#include "gate/starter/survey.h"

#include "gate/sheet/spelling.h"

enum { ROWS_BEFORE_HEADER = 50 };

static bool is_number(const cell *in, buffer *scratch)
{
    return in->kind == CELL_NUMBER || spelling_fits(spelling_read_number, cell_text(in), scratch);
}

static bool is_date(const cell *in, buffer *scratch)
{
    return in->kind == CELL_DATE ||
           (in->kind == CELL_TEXT && spelling_fits(spelling_read_date, cell_text(in), scratch));
}

static bool is_words(const cell *in, buffer *scratch)
{
    return !is_number(in, scratch) && !is_date(in, scratch);
}

static bool is_year(const cell *in)
{
    int64_t number = in->length == 4 ? ascii_fixed_number(in->bytes, 4, 10) : 0;
    return number >= 1900 && number < 2200;
}

/* Whether a row could be the header: it is all words and years, or it has a word above a figure.
 * One such word is enough, since a figure such as a month can be a heading too. */
static bool could_be_header(const sheet_row *row, const sheet_row *below, buffer *scratch)
{
    size_t words = 0;
    for (const cell *each = row->cells; each < row->cells + row->count; each++) {
        const cell *under = below ? row_cell(below, each->column).in : NULL;
        words += is_year(each);
        if (!is_words(each, scratch))
            continue;
        if (under && !is_words(under, scratch))
            return true;
        words++;
    }
    return words == row->count;
}

/* The fullest row that could be the header, above the first row of figures. NULL if there is
 * none. */
static const sheet_row *guess_header(const sheet *in, buffer *scratch)
{
    size_t count = in->count < ROWS_BEFORE_HEADER ? in->count : ROWS_BEFORE_HEADER;
    size_t fullest = 0;
    for (size_t i = 0; i < count; i++)
        fullest = in->rows[i].count > fullest ? in->rows[i].count : fullest;
    const sheet_row *best = NULL;
    for (const sheet_row *row = in->rows; row < in->rows + count; row++) {
        if (2 * (size_t)row->count <= fullest)
            continue;
        bool could_be =
            could_be_header(row, row + 1 < in->rows + in->count ? row + 1 : NULL, scratch);
        if (best && !could_be)
            break;
        if (could_be && (!best || row->count > best->count))
            best = row;
    }
    return best;
}

static bool has_word(const cell *in, const char *words)
{
    return in && spelling_has_word(cell_text(in), words);
}

static void find_total(sheet_survey *result, buffer *scratch)
{
    if (result->end - result->body < 3)
        return;
    const sheet_row *last = result->end - 1;
    size_t numbers = 0;
    for (const cell *each = last->cells; each < last->cells + last->count; each++) {
        numbers += is_number(each, scratch);
        if (!result->total_label && spelling_speaks_of_total(cell_text(each)))
            result->total_label = each;
    }
    /* "Total station hire" is as full as the line above it. */
    bool is_sparse = last->count < last[-1].count || last->count == numbers + 1;
    if (numbers && is_sparse && (result->total_label || numbers == last->count)) {
        result->total = last;
        result->end--;
    }
}

/* Whether a cell is only digits and points. One such as 8.6.1 shows that the 8.6 above it is no
 * amount either. */
static bool is_outline_number(const cell *in)
{
    for (size_t i = 0; i < in->length; i++)
        if (!ascii_is_digit(in->bytes[i]) && in->bytes[i] != '.')
            return false;
    return true;
}

static void count_cell(column_survey *column, const cell *in, buffer *scratch)
{
    bool is_figure = is_number(in, scratch);
    column->example = column->example ? column->example : in;
    column->filled++;
    column->numbers += is_figure;
    column->dates += is_date(in, scratch);
    column->codes += is_figure
                         ? in->length > 1 && in->bytes[0] == '0' && ascii_is_digit(in->bytes[1])
                         : is_outline_number(in) && !is_date(in, scratch);
}

/* A few cells that do not fit are likelier to be faults than to make the column text. */
static column_type guess_type(const column_survey *column, bool is_lenient)
{
    size_t most = column->filled - (is_lenient ? 0 : column->filled / 5);
    bool is_all_numbers = column->numbers == column->filled;
    if (column->filled == 0)
        return COLUMN_TEXT;
    if (column->dates >= most && (!is_all_numbers || has_word(column->heading, "date datum")))
        return COLUMN_DATE;
    if (column->codes || has_word(column->heading, "id code n no nr ref wbs account"))
        return COLUMN_TEXT;
    return column->numbers >= most ? COLUMN_NUMBER : COLUMN_TEXT;
}

bool survey_is_line(const sheet_survey *result, const sheet_row *row)
{
    const sheet_row *header = result->header;
    size_t same = 0;
    while (header && same < row->count && same < header->count &&
           span_equals(cell_text(&row->cells[same]), cell_text(&header->cells[same])))
        same++;
    return same < row->count && (row->count > 1 || result->column_count <= 2);
}

static void survey_columns(sheet_survey *result, bool is_lenient, buffer *scratch)
{
    for (size_t i = 0; result->header && i < result->header->count; i++)
        result->columns[result->header->cells[i].column].heading = &result->header->cells[i];
    for (const sheet_row *row = result->body; row < result->end; row++) {
        bool is_line = survey_is_line(result, row);
        result->lines += is_line;
        for (size_t i = 0; is_line && i < row->count; i++)
            count_cell(&result->columns[row->cells[i].column], &row->cells[i], scratch);
    }
    for (size_t i = 0; i < result->column_count; i++)
        result->columns[i].type = guess_type(&result->columns[i], is_lenient);
}

bool survey_sheet(const sheet *in, bool is_lenient, arena *pool, sheet_survey *result)
{
    buffer scratch = {0};
    *result = (sheet_survey){.header = guess_header(in, &scratch), .end = in->rows + in->count};
    result->body = result->header ? result->header + 1 : in->rows;
    for (const sheet_row *row = in->rows; row < result->end; row++)
        if (row->cells[row->count - 1].column >= result->column_count)
            result->column_count = row->cells[row->count - 1].column + 1U;
    result->columns = arena_zeroed(pool, result->column_count, sizeof *result->columns);
    find_total(result, &scratch);
    if (result->columns)
        survey_columns(result, is_lenient, &scratch);
    bool ok = result->columns && !scratch.failed;
    buffer_free(&scratch);
    return ok;
}
