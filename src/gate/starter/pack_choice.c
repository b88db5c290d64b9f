#include "gate/starter/pack_choice.h"

#include "gate/readers/readers.h"
#include "gate/sheet/chosen_columns.h"
#include "gate/sheet/spelling.h"
#include "gate/validate/today.h"

/* The packs that read sheets, from the one that demands the most. Any table of amounts fits the
 * last. */
static const char *const packs[] = {"pay_application", "osha_300a",    "estimate",
                                    "schedule",        "earned_value", "corrective_actions",
                                    "safety_audit",    "budget"};

_Static_assert(COUNT_OF(packs) == SHEET_PACK_COUNT, "each pack has room to be loaded");

/* Places in that list. The packs before BILLS_END come first among equals. */
enum { BILLS_END = 3, BUDGET = SHEET_PACK_COUNT - 1 };

const char *sheet_pack_at(size_t index)
{
    return index < COUNT_OF(packs) ? packs[index] : NULL;
}

const workbook *workbook_read_unmapped(const input *source, arena *pool, fault *error)
{
    static const table_mapping no_mapping;
    read_options unmapped = {source->encoding, .mapping = &no_mapping, .as_of = moment_today()};
    return input_format_of(source)->read_cells(input_bytes(source), unmapped, pool, error);
}

/* Adds a candidate if the sheet fits the pack. A pack that lacks a field which --column names does
 * not fit. */
static bool fit_pack(pack_choice *in, size_t index, const sheet *each, bool is_wanted, fault *error)
{
    read_options options = {.mapping = &in->loaded[index].rules.input.table,
                            .sheet = each->name.length ? each->name.bytes : NULL,
                            in->request.columns};
    const table_mapping *mapping = mapping_as_chosen(in->request.book, options, in->pool, error);
    header_fitter fitter;
    if (!mapping)
        return error->kind != FAULT_OUT_OF_MEMORY && !is_wanted;
    pack_candidate *next = &in->fits[in->fit_count];
    *next = (pack_candidate){.own.pack = packs[index], .pack = index};
    bool ok = header_fitter_start(&fitter, mapping, in->pool);
    in->fit_count += ok && pack_fit_sheet(&fitter, each, is_wanted, &next->own);
    header_fitter_free(&fitter);
    return (ok && !fitter.lacks_memory) || fault_out_of_memory(error);
}

bool pack_choice_start(pack_choice *in, pack_request request, arena *pool, fault *error)
{
    in->request = request;
    in->pool = pool;
    const char *wanted = request.wanted;
    for (size_t i = 0; i < COUNT_OF(packs); i++) {
        const char *path = arena_printf(in->pool, BUNDLED_PREFIX "%s", packs[i]);
        if (!path || !loaded_policy_start(&in->loaded[i], policy_input(path), in->request.known))
            return fault_out_of_memory(error);
    }
    for (const sheet *each = in->request.book->first_sheet; each; each = each->next)
        for (size_t i = 0; sheet_may_be_used(request.sheets, each) && i < COUNT_OF(packs) &&
                           in->fit_count < MOST_PACK_FITS;
             i++)
            if ((!wanted || strcmp(wanted, packs[i]) == 0) &&
                !fit_pack(in, i, each, wanted != NULL, error))
                return false;
    return true;
}

static size_t column_of_amount(const pack_fit *fit)
{
    size_t rule = rules_find(fit->mapping->columns, "amount");
    return rule == NO_COLUMN ? NO_COLUMN : fit->fit.places[rule].column;
}

/* Whether another pack reads the same sheet better: a far longer table of it, the whole of an
 * amount that this one has a part of, or by headings alone where this one has to guess. A bill that
 * only adds factors to a budget's amount is no worse, and nor is a register whose guess lets it
 * read more columns. */
static bool is_outdone(const pack_choice *in, const pack_candidate *fit)
{
    for (const pack_candidate *other = in->fits; other < in->fits + in->fit_count; other++) {
        const pack_fit *own = &other->own;
        if (own->fit.row->sheet != fit->own.fit.row->sheet || other == fit)
            continue;
        bool adds_factors =
            other->pack == BUDGET && column_of_amount(own) == column_of_amount(&fit->own);
        if (own->has_parts && fit->pack < BILLS_END && !adds_factors && fit->own.is_guessed)
            return true;
        bool reads_more = own->mapping->kind == TABLE_REGISTER &&
                          fit->own.mapping->kind == TABLE_REGISTER &&
                          fit->own.fit.placed > own->fit.placed;
        if (own->fit.is_complete && (own->lines > 3 * fit->own.lines ||
                                     (!fit->own.fit.is_complete && !adds_factors && !reads_more)))
            return true;
    }
    return false;
}

/* Ranks a candidate. Lower is better, and among equals the first sheet is. A bill comes before the
 * summary that is made from it, and a sheet that says what it is before one that had to be
 * guessed. */
static int rank_of(const pack_choice *in, const pack_candidate *fit)
{
    bool is_summary =
        spelling_has_word(fit->own.fit.row->sheet->name,
                          "summary dashboard cover overview legend lookup instructions example");
    return 16 * is_outdone(in, fit) + 8 * (is_summary || fit->own.lines < 2) +
           4 * (fit->pack == BUDGET && !fit->own.fit.is_complete) + 2 * (fit->pack >= BILLS_END);
}

const pack_fit *pack_choice_next(pack_choice *in)
{
    pack_candidate *best = NULL;
    for (pack_candidate *each = in->fits; each < in->fits + in->fit_count; each++)
        if (!each->is_tried && (!best || rank_of(in, each) < rank_of(in, best)))
            best = each;
    if (!best)
        return NULL;
    best->is_tried = true;
    return &best->own;
}

const sheet *workbook_longest_sheet(const workbook *book, sheet_choice sheets)
{
    const sheet *longest = NULL;
    for (const sheet *each = book->first_sheet; each; each = each->next)
        if (sheet_may_be_used(sheets, each) && (!sheets.wanted.length || each->name.length) &&
            each->count > (longest ? longest->count : 0))
            longest = each;
    return longest;
}

void pack_choice_free(pack_choice *in)
{
    for (size_t i = 0; i < COUNT_OF(packs); i++)
        loaded_policy_free(&in->loaded[i]);
}
