/* The names that a workbook's formulas may use: of sheets, of defined ranges and of tables. */
#include "gate/sheet/xlsx_reading.h"

#include "base/pieces.h"
#include "gate/sheet/range.h"

static bool put(hash_map *among, span key, const void *item, size_t size)
{
    void *copy = arena_alloc(among->pool, size);
    const void **slot = copy ? hash_map_slot(among, key) : NULL;
    if (slot)
        *slot = memcpy(copy, item, size);
    return slot != NULL;
}

bool xlsx_index_as(hash_map *among, span key, uint32_t index)
{
    return put(among, key, &index, sizeof index);
}

static bool put_named(xlsx_reader *in, hash_map *among, uint32_t scope, span name, const void *item,
                      size_t size)
{
    buffer_clear(&in->text);
    grid_add_name_key(&in->text, scope, name);
    return put(among, buffer_span(&in->text), item, size) || fault_out_of_memory(in->error);
}

bool xlsx_start_names(xlsx_reader *in)
{
    grid *book = &in->exact.book;
    return hash_map_init(&book->sheets_by_name, in->out.pool, 0) &&
           hash_map_init(&book->names, in->out.pool, 0) &&
           hash_map_init(&book->tables, in->out.pool, 0);
}

bool xlsx_name_sheet(xlsx_reader *in, span name, uint32_t index)
{
    return put_named(in, &in->exact.book.sheets_by_name, WHOLE_BOOK, name, &index, sizeof index);
}

static uint32_t number_or(const xml_element *element, const char *attribute, uint32_t absent)
{
    span written = xml_attribute(element, attribute);
    int64_t number;
    return span_take_number(&written, &number) ? (uint32_t)number : absent;
}

bool xlsx_take_defined_name(xlsx_reader *in, const xml_element *element)
{
    span definition = xlsx_keep_text(in, span_trimmed(element->text));
    return put_named(in, &in->exact.book.names, number_or(element, "localSheetId", WHOLE_BOOK),
                     xml_attribute(element, "name"), &definition, sizeof definition);
}

static bool name_columns(xlsx_reader *in, const xml_element *columns, grid_table *table)
{
    if (!hash_map_init(&table->columns, in->out.pool, 0))
        return fault_out_of_memory(in->error);
    uint32_t index = 0;
    for (const xml_element *each = xml_child(columns, "tableColumn");
         each && index <= table->whole.right - table->whole.left;
         each = xml_next_namesake(each), index++)
        if (!put_named(in, &table->columns, WHOLE_BOOK,
                       xlsx_keep_text(in, xml_attribute(each, "name")), &index, sizeof index))
            return false;
    return true;
}

bool xlsx_take_table(void *reader, const xml_element *element)
{
    xlsx_reader *in = reader;
    span reference = xml_attribute(element, "ref");
    cell_range range;
    if (!range_take(&reference, &range) || range.top < 1 || range.bottom > GRID_ROWS)
        return true;
    in->exact.sheet.is_filtered |=
        xml_child(xml_child(element, "autoFilter"), "filterColumn") != NULL;
    grid_table table = {
        .whole = {.sheet = (uint32_t)(in->exact.sheets.length / sizeof(grid_sheet)),
                  (uint32_t)range.top - 1,
                  (uint32_t)range.bottom - 1,
                  (uint32_t)range.left,
                  (uint32_t)range.right},
        .header_rows = number_or(element, "headerRowCount", 1) > 0,
        .total_rows = number_or(element, "totalsRowCount", 0) > 0,
    };
    return name_columns(in, xml_child(element, "tableColumns"), &table) &&
           put_named(in, &in->exact.book.tables, WHOLE_BOOK, xml_attribute(element, "displayName"),
                     &table, sizeof table);
}
