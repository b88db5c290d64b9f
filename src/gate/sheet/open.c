#include "gate/sheet/open.h"

#include "formats/decode.h"
#include "gate/sheet/chosen_columns.h"
#include "gate/sheet/csv_reader.h"
#include "gate/sheet/header_search.h"
#include "gate/sheet/xlsx_reader.h"

/* A score for how evenly a separator splits the rows. The right one gives most rows the same number
 * of fields, and more than one. */
static size_t evenness(const sheet *in)
{
    size_t score = 0;
    for (size_t i = 0; i < in->count; i++)
        if (in->rows[i].width > 1)
            score += i == 0 || in->rows[i].width == in->rows[i - 1].width ? 5U : 1U;
    return score;
}

/* How well a separator suits the start of a file. */
typedef struct {
    size_t ranks[4]; /* the first that differs decides, and more is better */
} separator_fit;

static separator_fit fit_of(header_search *search, const sheet *in)
{
    header_candidate header =
        search->needs_header ? header_search_sheet(search, in) : (header_candidate){0};
    return (separator_fit){
        {header.is_complete, header.matched, evenness(in), in->count ? in->rows[0].width : 0}};
}

static bool fits_better(separator_fit a, separator_fit b)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(a.ranks) && a.ranks[i] == b.ranks[i])
        i++;
    return a.ranks[i] > b.ranks[i];
}

/* Tries each usual separator on the first rows, and keeps the first that does best. The comma is
 * tried last, because where another does as well, the commas are decimal marks. */
static bool choose_separator(span text, column_rules rules, char *chosen, fault *error)
{
    arena scratch = {0};
    header_search search;
    bool ok = header_search_start(&search, rules, &scratch, error);
    separator_fit best = {0};
    for (const char *each = "\t;|,"; ok && *each; each++) {
        const workbook *start =
            csv_read_start(text, *each, LIMIT_HEADER_SEARCH_ROWS, &scratch, error);
        ok = start != NULL;
        separator_fit fit = ok ? fit_of(&search, start->first_sheet) : best;
        if (!*chosen || fits_better(fit, best)) {
            best = fit;
            *chosen = *each;
        }
    }
    arena_free(&scratch);
    return ok;
}

static const workbook *refuse_if_empty(const workbook *book, fault *error)
{
    if (!book || book->row_count)
        return book;
    fault_at(error, (position){1, 1}, "the input is empty");
    return NULL;
}

const workbook *csv_cells_read(span bytes, read_options options, arena *pool, fault *error)
{
    span text;
    const table_mapping *mapping = mapping_as_chosen(NULL, options, pool, error);
    if (!mapping || !decode_text(bytes, options.encoding, pool, &text, error))
        return NULL;
    char stated = csv_stated_separator(text);
    char separator = (char)(mapping->separator ? mapping->separator : stated);
    if (stated)
        errata_note(options.errata, ERRATUM_TABLE_FORMS);
    bool ok = separator || choose_separator(text, mapping->columns, &separator, error);
    return ok ? refuse_if_empty(csv_read(text, separator, pool, error), error) : NULL;
}

const workbook *xlsx_cells_read(span bytes, read_options options, arena *pool, fault *error)
{
    return refuse_if_empty(xlsx_read(bytes, options, pool, error), error);
}
