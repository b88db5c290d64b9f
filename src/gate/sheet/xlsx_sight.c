#include "gate/sheet/xlsx_sight.h"

#include "base/pieces.h"
#include "gate/sheet/range.h"

/* Whether a row or a column is hidden, or so thin that nothing in it can be read: under one point
 * high, or one character wide. */
static bool is_hidden(const xml_element *element, const char *extent)
{
    span size = xml_attribute(element, extent);
    return xml_is_true(xml_attribute(element, "hidden")) ||
           span_is(span_take_until(&size, '.'), "0");
}

bool sight_hides_row(const xml_element *row)
{
    return is_hidden(row, "ht");
}

static size_t column_number(const xml_element *columns, const char *name)
{
    span written = xml_attribute(columns, name);
    int64_t number;
    span_take_number(&written, &number);
    return number < LIMIT_TABLE_COLUMNS ? (size_t)number : LIMIT_TABLE_COLUMNS;
}

/* Flags a run of columns as hidden. A short element can hide thousands, so each counts toward the
 * limit on the unpacked size. */
static bool hide_columns(buffer *flags, const xml_element *columns, xlsx_package *package)
{
    size_t first = column_number(columns, "min");
    size_t last = column_number(columns, "max");
    first = first ? first : 1;
    last = last > first ? last : first;
    size_t added = last > flags->length ? last - flags->length : 0;
    buffer_repeat(flags, 0, added);
    if (flags->failed)
        return fault_out_of_memory(package->error);
    memset(flags->bytes + first - 1, 1, last - first + 1);
    return package_spend(package, added + last - first);
}

static bool add_merge(buffer *merges, span written, fault *error)
{
    cell_range range;
    span rest = written;
    if (!range_take(&rest, &range) || rest.length)
        return fault_set(error, "the sheet is damaged: the merged cells %s are not a range",
                         text_quote(written).text);
    buffer_add(merges, (span){(const char *)&range, sizeof range});
    return !merges->failed || fault_out_of_memory(error);
}

bool sight_take(sheet_sight *sight, const xml_element *element, xlsx_package *package)
{
    if (xml_is(element, "col") && is_hidden(element, "width"))
        return hide_columns(&sight->hidden_columns, element, package);
    return !xml_is(element, "mergeCell") ||
           add_merge(&sight->merges, xml_attribute(element, "ref"), package->error);
}

typedef struct {
    cell_range range;
    const cell *on_top; /* NULL if it is blank */
} merge;

/* Marks a cell that a merged range covers. People repeat a label under its range so that filters
 * find it, and that is let by. A repeated number is not, since it would be seen once and counted
 * twice. */
static void cover(void *context, cell_place place)
{
    merge *over = context;
    if (place.row->number == over->range.top && place.in->column == over->range.left)
        over->on_top = place.in;
    else if (!over->on_top || place.in->kind == CELL_NUMBER ||
             !span_equals(cell_text(place.in), cell_text(over->on_top)))
        workbook_own_cell(place)->is_merged_over = true;
}

static void mark_hidden_columns(span flags, const sheet_row *row)
{
    for (const cell *each = row->cells; each < row->cells + row->count; each++)
        if (each->column < flags.length && flags.bytes[each->column])
            workbook_own_cell((cell_place){row, each})->is_in_hidden_column = true;
}

static bool mark_merges(const buffer *merges, range_walker *walker)
{
    const cell_range *ranges = (const cell_range *)merges->bytes;
    for (size_t i = 0; i < merges->length / sizeof *ranges; i++)
        if (!range_walk(walker, ranges[i], cover, &(merge){.range = ranges[i]}))
            return false;
    return true;
}

static bool mark_cells(const sheet_sight *sight, const workbook_builder *out)
{
    size_t count = out->last_sheet->count;
    const sheet_row *rows = (const sheet_row *)out->rows.bytes + out->result.row_count - count;
    for (size_t i = 0; sight->hidden_columns.length && i < count; i++)
        mark_hidden_columns(buffer_span(&sight->hidden_columns), &rows[i]);
    uint64_t size =
        out->result.cell_count - rows->offset + sight->merges.length / sizeof(cell_range);
    return mark_merges(&sight->merges,
                       &(range_walker){rows, count, size * LIMIT_TABLE_AREA_PER_CELL});
}

bool sight_mark_cells(sheet_sight *sight, workbook_builder *out, fault *error)
{
    bool ok = out->failed || out->rows.failed || !out->last_sheet->count || mark_cells(sight, out);
    buffer_clear(&sight->hidden_columns);
    buffer_clear(&sight->merges);
    return ok || fault_set(error, "its merged ranges are past the limit for a sheet with so few "
                                  "cells; unmerge them, or save the sheet as CSV");
}

void sight_free(sheet_sight *sight)
{
    buffer_free(&sight->hidden_columns);
    buffer_free(&sight->merges);
}
