#include "gate/sheet/unreadable.h"

/* A message takes no further cell once it has FULL_MESSAGE_BYTES. That leaves room for the last
 * entry, the count, and what callers put before it. */
enum { FULL_MESSAGE_BYTES = 760, LONGEST_ENTRY_BYTES = 120, SHOWN_CHARACTERS = 16 };

static const char *const flaw_names[FLAW_COUNT] = {
    [FLAW_ERROR_VALUE] = "an error value",
    [FLAW_NO_VALUE] = "a formula with no value",
    [FLAW_CONCEALED] = "out of sight",
    [FLAW_NOT_NUMBER] = "not a number",
    [FLAW_NOT_DATE] = "not a date",
    [FLAW_NOT_FLAG] = "neither yes nor no",
    [FLAW_LAG] = "a lag that cannot be read",
    [FLAW_CURRENCY] = "in another currency",
    [FLAW_PERCENTAGE] = "a percentage among amounts",
};

/* Whether a cell is listed already, as it may be when two fields are read from it. */
static bool is_named(const unreadable_cells *list, cell_place place)
{
    for (size_t i = 0; i < list->count && i < MOST_NAMED_CELLS; i++)
        if (list->named[i].place.in == place.in)
            return true;
    return false;
}

void unreadable_add(unreadable_cells *list, cell_place place, cell_flaw flaw, const char *format,
                    ...)
{
    if (is_named(list, place))
        return;
    if (list->count < MOST_NAMED_CELLS)
        list->named[list->count] = (struct flawed_cell){place, flaw};
    if (list->count++)
        return;
    va_list arguments;
    va_start(arguments, format);
    cell_vrefuse(place, &list->first, format, arguments);
    va_end(arguments);
}

static bool is_known_by_text(cell_flaw flaw)
{
    return flaw != FLAW_NO_VALUE && flaw != FLAW_PERCENTAGE;
}

static void add_cell(buffer *out, struct flawed_cell flawed)
{
    span text = cell_text(flawed.place.in);
    buffer_add_string(out, cell_name(flawed.place.row, flawed.place.in->column).text);
    if (is_known_by_text(flawed.flaw) && text.length <= SHOWN_CHARACTERS)
        buffer_printf(out, " (%s)", text_quote(text).text);
}

/* Adds the cells that have this flaw to a message, and returns how many it had room for. */
static size_t add_cells_with(buffer *out, const unreadable_cells *list, cell_flaw flaw)
{
    size_t added = 0;
    for (size_t i = 1; i < list->count && i < MOST_NAMED_CELLS; i++) {
        size_t start = out->length;
        if (list->named[i].flaw != flaw || start > FULL_MESSAGE_BYTES)
            continue;
        if (added)
            buffer_add_string(out, ", ");
        else
            buffer_printf(out, ". Also %s: ", flaw_names[flaw]);
        add_cell(out, list->named[i]);
        if (out->length > FULL_MESSAGE_BYTES + LONGEST_ENTRY_BYTES)
            out->length = start;
        else
            added++;
    }
    return added;
}

bool unreadable_check(const unreadable_cells *list, errata_set *met, fault *error)
{
    if (list->count == 0)
        return true;
    if (list->named[0].flaw == FLAW_NOT_FLAG || list->named[0].flaw == FLAW_LAG)
        errata_note(met, ERRATUM_UNREADABLE_CELLS);
    buffer message = {0};
    buffer_add_string(&message, list->first.message);
    size_t unnamed = list->count - 1;
    for (size_t flaw = 0; flaw < FLAW_COUNT; flaw++)
        unnamed -= add_cells_with(&message, list, (cell_flaw)flaw);
    if (unnamed)
        buffer_printf(&message, ", and %zu more that cannot be read", unnamed);
    fault_at(error, list->first.at, "%s", buffer_string(&message));
    if (message.failed)
        fault_out_of_memory(error);
    buffer_free(&message);
    return false;
}
