#include "gate/sheet/layout.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "model/show.h"

static void add_missing(const header_search *search, buffer *out)
{
    listing missing = {.out = out, .separator = ", "};
    for (size_t i = 0; i < search->rules.count; i++) {
        const column_rule *rule = &search->rules.each[i];
        if (search->matches[i].column != NO_COLUMN || rule->is_optional || !listing_next(&missing))
            continue;
        buffer_printf(out, "%s (headed", text_show(rule->field).text);
        for (size_t name = 0; name < rule->name_count && name < 3; name++)
            buffer_printf(out, "%s %s", name ? " or" : "", text_quote(rule->names[name]).text);
        buffer_add_string(out, rule->name_count > 3 ? " or the like)" : ")");
    }
    listing_finish(&missing);
    buffer_add_string(out, missing.count ? "" : "any of the columns");
}

static bool refuse_no_header(header_search *search, const sheet_row *closest, fault *error)
{
    buffer missing = {0};
    header_match_row(search, closest);
    add_missing(search, &missing);
    fault_at(error, (position){closest->line, 1},
             "no header was found: the closest row, at %s, lacks %s; name the sheet's own headings "
             "under [input.columns], which `vetbox init --from FILE` drafts",
             cell_name(closest, closest->cells[0].column).text, buffer_string(&missing));
    if (missing.failed)
        fault_out_of_memory(error);
    buffer_free(&missing);
    return false;
}

static bool has_name(const sheet *in, span wanted)
{
    return !wanted.length || !in->name.length || headings_are_alike(wanted, in->name);
}

sheet_choice layout_choose_sheets(const workbook *book, span wanted)
{
    sheet_choice choice = {wanted, .takes_hidden = wanted.length > 0};
    for (const sheet *each = book->first_sheet; each; each = each->next)
        choice.takes_hidden &= each->is_hidden || !has_name(each, wanted);
    return choice;
}

bool layout_may_use(sheet_choice choice, const sheet *in)
{
    return in->count && has_name(in, choice.wanted) && (!in->is_hidden || choice.takes_hidden);
}

static bool is_passed_over(sheet_choice choice, const sheet *in)
{
    return in->count && has_name(in, choice.wanted) && !layout_may_use(choice, in);
}

/* Adds to the error, if `hidden` is not NULL. Returns false. */
static bool tell_of_hidden(const sheet *hidden, fault *error)
{
    fault cause = *error;
    return hidden && cause.kind == FAULT_BAD_INPUT &&
           fault_at(error, cause.at,
                    "%s. The hidden sheet %s was passed over; unhide it, or name it as sheet under "
                    "[input]",
                    cause.message, text_quote(hidden->name).text);
}

bool layout_refuse_sheet(const workbook *book, span wanted, fault *error)
{
    sheet_choice choice = layout_choose_sheets(book, wanted);
    suggestion hint = {.typed = wanted};
    for (const sheet *each = book->first_sheet; each; each = each->next) {
        if (is_passed_over(choice, each)) {
            fault_set(error, "no sheet%s in sight has anything in it",
                      wanted.length ? " of that name" : "");
            return tell_of_hidden(each, error);
        }
        if (each->count)
            suggestion_offer(&hint, each->name);
    }
    return fault_set(error, "the workbook has no sheet %s with anything in it%s",
                     text_quote(wanted).text, suggestion_or_choices(&hint).text);
}

/* Of the hidden sheets that are passed over, the one that is most like the table. */
static header_candidate search_hidden(header_search *search, const workbook *book,
                                      sheet_choice choice)
{
    header_candidate best = {0};
    for (const sheet *each = book->first_sheet; each && !best.is_complete; each = each->next) {
        header_candidate next = is_passed_over(choice, each) ? header_search_sheet(search, each)
                                                             : (header_candidate){0};
        if (next.row && header_comes_closer(next, best))
            best = next;
    }
    return best;
}

static bool search_sheets(header_search *search, const workbook *book, sheet_choice choice,
                          header_candidate *best, fault *error)
{
    for (const sheet *each = book->first_sheet; each; each = each->next) {
        if (!layout_may_use(choice, each))
            continue;
        header_candidate next = header_search_sheet(search, each);
        if (next.is_complete && best->is_complete)
            return fault_set(error,
                             "the sheets %s and %s could each be the table; name one as sheet "
                             "under [input]",
                             text_quote(best->row->sheet->name).text, text_quote(each->name).text);
        if (!best->is_complete && header_comes_closer(next, *best))
            *best = next;
    }
    return true;
}

static bool find_header(header_search *search, table_layout *layout, span wanted, fault *error)
{
    sheet_choice choice = layout_choose_sheets(layout->book, wanted);
    header_candidate hidden = search_hidden(search, layout->book, choice);
    header_candidate best = {0};
    bool ok = search_sheets(search, layout->book, choice, &best, error);
    if (hidden.is_complete || (hidden.row && !best.is_complete))
        errata_note(layout->errata, ERRATUM_HIDDEN_SHEET);
    layout->body = best.row;
    if (!ok || best.is_complete)
        return ok;
    if (!best.row)
        return layout_refuse_sheet(layout->book, wanted, error);
    refuse_no_header(search, best.row, error);
    return tell_of_hidden(hidden.row ? hidden.row->sheet : NULL, error);
}

/* `header` is the row that was last matched. */
static bool place_columns(const header_search *search, const sheet_row *header, size_t *places,
                          fault *error)
{
    for (size_t i = 0; i < search->rules.count; i++) {
        const column_match *match = &search->matches[i];
        places[i] = match->column;
        if (match->rival)
            return cell_refuse((cell_place){header, match->rival}, error,
                               "%s and the heading of column %s could each be %s; give its whole "
                               "heading, or its letter as column, under [input.columns]",
                               text_quote(cell_text(match->rival)).text,
                               column_name(match->column).text,
                               text_show(search->rules.each[i].field).text);
    }
    return true;
}

static bool is_better_placed(const table_layout *layout, size_t rule, column_match below)
{
    const cell *above = layout_cell(layout, layout->header, rule).in;
    if (layout->places[rule] == NO_COLUMN)
        return below.column != NO_COLUMN;
    return above && cell_is_concealed(above) && below.rank < FIRST_CONCEALED_RANK;
}

/* Forms put two headings under one that spans both, and merge the others downwards. */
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

static bool map_columns(header_search *search, table_layout *layout, arena *pool, fault *error)
{
    size_t *places = arena_alloc(pool, search->rules.count * sizeof *places);
    if (!places)
        return fault_out_of_memory(error);
    layout->places = places;
    search->has_met_concealed = false;
    bool has_header = header_match_row(search, layout->body).matched > 0;
    if (!place_columns(search, layout->body, places, error))
        return false;
    if (has_header) {
        layout->header = layout->body;
        layout->body += take_second_header_row(search, layout, places) ? 2 : 1;
    }
    return true;
}

/* Every heading becomes a key, and a column to the left of the last one that has none is called by
 * its letter. */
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

bool layout_find(const workbook *book, read_options options, arena *pool, table_layout *layout,
                 fault *error)
{
    const table_mapping *mapping = options.mapping;
    *layout = (table_layout){.book = book, .rules = mapping->columns, .errata = options.errata};
    header_search search;
    if (!header_search_start(&search, mapping->columns, pool, error) ||
        !find_header(&search, layout, mapping->sheet, error))
        return false;
    layout->sheet = layout->body->sheet;
    layout->end = layout->sheet->rows + layout->sheet->count;
    layout->headings = search.index;
    bool ok = mapping->columns.count ? map_columns(&search, layout, pool, error)
                                     : take_every_column(layout, pool, error);
    if (search.has_met_concealed)
        errata_note(options.errata, ERRATUM_CONCEALED_CELLS);
    return ok && check_area(layout, error);
}
