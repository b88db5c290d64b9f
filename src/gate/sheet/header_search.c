#include "gate/sheet/header_search.h"

bool header_search_start(header_search *search, column_rules rules, arena *pool, fault *error)
{
    *search = (header_search){.rules = rules};
    bool has_numbered = false;
    for (size_t i = 0; i < rules.count; i++) {
        has_numbered |= rules.each[i].number > 0;
        search->needs_header |= rules.each[i].number == 0 && rule_must_be_placed(&rules.each[i]);
    }
    search->needs_header |= rules.count && !has_numbered;
    search->matches = arena_alloc(pool, rules.count * sizeof *search->matches);
    return (search->matches && headings_index(&search->index, rules, pool)) ||
           fault_out_of_memory(error);
}

static void match_cell(header_search *search, const cell *in)
{
    size_t penalty;
    const heading *each = headings_find(&search->index, cell_text(in), &penalty);
    if (each && cell_is_concealed(in)) {
        penalty = FIRST_CONCEALED_RANK + penalty / 4;
        search->has_met_concealed = true;
    }
    for (; each; each = each->next) {
        column_match *match = &search->matches[each->rule];
        if (each->rank + penalty < match->rank)
            *match = (column_match){in->column, each->rank + penalty, NULL};
        else if (each->rank + penalty == match->rank)
            match->rival = in;
    }
}

header_candidate header_match_row(header_search *search, const sheet_row *row)
{
    const column_rule *rules = search->rules.each;
    for (size_t i = 0; i < search->rules.count; i++)
        search->matches[i] =
            (column_match){rules[i].number ? rules[i].number - 1 : NO_COLUMN, SIZE_MAX, NULL};
    for (size_t i = 0; i < row->count; i++)
        match_cell(search, &row->cells[i]);
    header_candidate result = {.row = row, .is_complete = true};
    for (size_t i = 0; i < search->rules.count; i++) {
        result.matched += search->matches[i].rank != SIZE_MAX;
        result.is_complete &= rules[i].is_optional || search->matches[i].column != NO_COLUMN;
    }
    result.is_complete &= result.matched > 0 || !search->needs_header;
    return result;
}

bool header_comes_closer(header_candidate next, header_candidate best)
{
    if (!best.row || next.is_complete)
        return true;
    return next.matched == best.matched ? next.row->count > best.row->count
                                        : next.matched > best.matched;
}

header_candidate header_search_sheet(header_search *search, const sheet *in)
{
    header_candidate best = {0};
    for (size_t i = 0; i < in->count && i < LIMIT_HEADER_SEARCH_ROWS && !best.is_complete; i++) {
        header_candidate next = header_match_row(search, &in->rows[i]);
        if (header_comes_closer(next, best))
            best = next;
    }
    return best;
}
