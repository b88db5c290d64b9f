#include "gate/sheet/layout.h"

#include "base/limits.h"
#include "gate/sheet/header_errors.h"

/* Of the hidden sheets that are passed over, the one that is most like the table. */
static header_candidate search_hidden(header_search *search, const workbook *book,
                                      sheet_choice choice)
{
    header_candidate best = {0};
    for (const sheet *each = book->first_sheet; each && !best.is_complete; each = each->next) {
        header_candidate next = sheet_is_passed_over(choice, each)
                                    ? header_search_sheet(search, each)
                                    : (header_candidate){0};
        if (next.row && header_comes_closer(next, best))
            best = next;
    }
    return best;
}

/* Finds the row with the best exact headings on the sheets that may be used. `*rival` becomes any
 * second sheet with a whole header. */
static header_candidate search_sheets(header_search *search, const workbook *book,
                                      sheet_choice choice, const sheet **rival)
{
    header_candidate best = {0};
    for (const sheet *each = book->first_sheet; each && !*rival; each = each->next) {
        header_candidate next = sheet_may_be_used(choice, each) ? header_search_sheet(search, each)
                                                                : (header_candidate){0};
        if (next.is_complete && best.is_complete)
            *rival = each;
        else if (next.row && !best.is_complete && header_comes_closer(next, best))
            best = next;
    }
    return best;
}

static bool is_better_placed(const table_layout *layout, size_t rule, column_match below)
{
    const cell *above = layout_cell(layout, layout->header, rule).in;
    if (layout->places[rule] == NO_COLUMN)
        return below.column != NO_COLUMN;
    return above && cell_is_concealed(above) && below.rank < FIRST_CONCEALED_RANK;
}

/* Takes columns from the row under the header too, if it has headings that the header lacks, and
 * returns whether it did. Forms put two headings under one that spans both, and merge the others
 * downward. */
static bool take_second_header_row(header_search *search, const table_layout *layout,
                                   size_t *places)
{
    const sheet_row *below = layout->body + 1;
    if (below == layout->end || header_match_row(search, below).matched == 0)
        return false;
    for (size_t i = 0; i < search->rules.count; i++)
        if (!search->rules.each[i].is_optional && layout_cell(layout, below, i).in)
            return false;
    bool adds_one = false;
    for (size_t i = 0; i < search->rules.count; i++) {
        if (is_better_placed(layout, i, search->matches[i])) {
            places[i] = search->matches[i].column;
            adds_one = true;
        }
    }
    return adds_one;
}

/* Places the columns by their exact headings. Returns false if two fit one field equally well. */
static bool map_exact_columns(header_search *search, table_layout *layout, size_t *places)
{
    search->has_met_concealed = false;
    bool has_header = header_match_row(search, layout->body).matched > 0;
    for (size_t i = 0; i < search->rules.count; i++) {
        places[i] = search->matches[i].column;
        if (search->matches[i].rival)
            return false;
    }
    if (has_header) {
        layout->header = layout->body;
        layout->body += take_second_header_row(search, layout, places) ? 2 : 1;
    }
    return true;
}

/* Places the columns by the words of their headings, which may choose another row or sheet. */
static bool map_by_words(header_fitter *fitter, table_layout *layout, size_t *places, fault *error)
{
    header_choice chosen;
    span wanted = fitter->mapping->sheet;
    if (!header_choose(fitter, layout->book, sheet_choice_of(layout->book, wanted), &chosen))
        return fault_out_of_memory(error);
    if (chosen.rival)
        return header_refuse_two_sheets(chosen.best.row->sheet, chosen.rival, error);
    if (!chosen.best.is_complete || chosen.best.is_in_doubt)
        return header_refuse(fitter, layout->book, &chosen.best, error);
    for (size_t i = 0; i < layout->rules.count; i++)
        places[i] = chosen.best.places[i].column;
    layout->fit = chosen.best;
    layout->other_header = chosen.other;
    layout->header = chosen.best.row;
    layout->body = header_fit_body(&chosen.best);
    return true;
}

/* Whether the row has a number wherever a column that is given by its number must have one. */
static bool could_be_line(evidence *seen, const table_layout *layout, const sheet_row *row)
{
    bool has_numbers = true;
    for (size_t i = 0; i < layout->rules.count; i++) {
        const column_rule *rule = &layout->rules.each[i];
        if (rule->number && rule->type == COLUMN_NUMBER)
            has_numbers &= evidence_is_number(seen, row_cell(row, rule->number - 1).in);
    }
    return has_numbers;
}

/* Finds each rule's column. A table of some kind goes by the words of its headings. Any other
 * mapping does so only where exact headings fail, so that a sheet which has them is read by those
 * alone. */
static bool map_columns(header_search *search, header_candidate exact, table_layout *layout,
                        arena *pool, fault *error)
{
    const table_mapping *mapping = layout->mapping;
    size_t *places = arena_alloc(pool, search->rules.count * sizeof *places);
    if (!places)
        return fault_out_of_memory(error);
    layout->places = places;
    bool is_by_number = !search->needs_header && !layout->has_chosen_columns &&
                        !header_match_row(search, exact.row).matched;
    evidence seen = {0};
    bool may_have_header =
        is_by_number && mapping->kind && !could_be_line(&seen, layout, exact.row);
    if (!evidence_finish(&seen))
        return fault_out_of_memory(error);
    if ((!mapping->kind || is_by_number) && !may_have_header && !layout->has_chosen_columns &&
        exact.is_complete && map_exact_columns(search, layout, places))
        return true;
    header_fitter fitter;
    bool ok = header_fitter_start(&fitter, mapping, pool)
                  ? map_by_words(&fitter, layout, places, error)
                  : fault_out_of_memory(error);
    header_fitter_free(&fitter);
    if (!mapping->kind && (ok || error->at.line != exact.row->line))
        errata_note(layout->errata, ERRATUM_TABLE_FORMS);
    if (!ok && may_have_header && error->kind != FAULT_OUT_OF_MEMORY)
        ok = map_exact_columns(search, layout, places);
    return fitter.lacks_memory ? fault_out_of_memory(error) : ok;
}

/* Makes a rule of every column, for a policy that maps none. A heading becomes a key, and a column
 * that has none is called by its letter. */
static bool take_every_column(table_layout *layout, arena *pool, fault *error)
{
    const sheet_row *header = layout->header = layout->body++;
    size_t count = header->cells[header->count - 1].column + 1U;
    column_rule *rules = arena_zeroed(pool, count, sizeof *rules);
    size_t *places = arena_alloc(pool, count * sizeof *places);
    hash_map seen;
    if (!rules || !places || !hash_map_init(&seen, pool, count))
        return fault_out_of_memory(error);
    for (size_t i = 0; i < count; i++) {
        cell_place place = row_cell(header, i);
        const char *letter = place.in ? "" : arena_string(pool, span_of(column_name(i).text));
        rules[i].field = place.in ? cell_text(place.in) : span_of(letter ? letter : "");
        rules[i].type = COLUMN_AS_STORED;
        places[i] = i;
        const void **slot = letter ? hash_map_slot(&seen, rules[i].field) : NULL;
        if (!slot)
            return fault_out_of_memory(error);
        if (*slot)
            return fault_at(error, (position){header->line, (uint32_t)i + 1},
                            "two columns are headed %s; rename one, or map them under "
                            "[input.columns]",
                            text_quote(rules[i].field).text);
        *slot = header;
    }
    layout->rules = (column_rules){rules, count};
    layout->places = places;
    return true;
}

/* Refuses a table that is nearly all blank and very large, since every row is asked for every
 * column. */
static bool check_area(const table_layout *layout, fault *error)
{
    const sheet_row *last = layout->end - 1;
    uint64_t cells = last->offset + last->count - layout->sheet->rows->offset;
    size_t rows = (size_t)(layout->end - layout->body);
    return (uint64_t)rows * layout->rules.count <=
               LIMIT_TABLE_AREA + cells * LIMIT_TABLE_AREA_PER_CELL ||
           fault_set(error,
                     "%zu rows of %zu columns are past the limit for a table that is so nearly "
                     "blank; name fewer under [input.columns]",
                     rows, layout->rules.count);
}

const bool *layout_columns_read(const table_layout *layout, arena *pool)
{
    bool *is_read = arena_zeroed(pool, LIMIT_TABLE_COLUMNS, sizeof *is_read);
    for (size_t i = 0; is_read && i < layout->rules.count; i++)
        if (layout->places[i] != NO_COLUMN)
            is_read[layout->places[i]] = true;
    return is_read;
}

static bool find_columns(header_search *search, table_layout *layout, arena *pool, fault *error)
{
    const table_mapping *mapping = layout->mapping;
    sheet_choice choice = sheet_choice_of(layout->book, mapping->sheet);
    const sheet *rival = NULL;
    header_candidate hidden = search_hidden(search, layout->book, choice);
    header_candidate exact = search_sheets(search, layout->book, choice, &rival);
    bool could_be_hidden = hidden.is_complete || (hidden.row && !exact.is_complete);
    if (could_be_hidden)
        errata_note(layout->errata, ERRATUM_HIDDEN_SHEET);
    if (!exact.row)
        return header_refuse_sheet(layout->book, mapping->sheet, error);
    if (rival && !mapping->kind && !layout->has_chosen_columns)
        return header_refuse_two_sheets(exact.row->sheet, rival, error);
    layout->body = exact.row;
    layout->end = sheet_end(exact.row->sheet);
    if (mapping->columns.count == 0)
        return take_every_column(layout, pool, error);
    return map_columns(search, exact, layout, pool, error) ||
           header_tell_of_hidden(could_be_hidden ? hidden.row->sheet : NULL, error);
}

bool layout_find(const workbook *book, read_options options, arena *pool, table_layout *layout,
                 fault *error)
{
    const table_mapping *mapping = options.mapping;
    *layout = (table_layout){book, mapping, .rules = mapping->columns, .errata = options.errata};
    for (size_t i = 0; i < mapping->columns.count; i++)
        layout->has_chosen_columns |= mapping->columns.each[i].is_chosen;
    header_search search;
    if (!header_search_start(&search, mapping->columns, pool, error))
        return false;
    layout->headings = search.index;
    bool ok = find_columns(&search, layout, pool, error);
    if (search.has_met_concealed)
        errata_note(options.errata, ERRATUM_CONCEALED_CELLS);
    if (!ok)
        return false;
    layout->sheet = (layout->header ? layout->header : layout->body)->sheet;
    layout->end = sheet_end(layout->sheet);
    return check_area(layout, error);
}
