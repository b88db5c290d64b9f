#include "gate/sheet/table_legend.h"

#include "base/pieces.h"

/* A legend with what it needs to answer. `legend` comes first, so that a pointer to it can be cast
 * to this. */
typedef struct {
    sheet_legend legend;
    table_layout layout;
    const sheet_row *total; /* may be NULL */
    labelled_cells labels;
} table_legend;

static void set_cell(sheet_field *found, const sheet_row *row, size_t column)
{
    found->has_cell = true;
    found->at = (position){row->line, (uint32_t)column + 1};
    found->cell = cell_name(row, column);
}

/* Describes a field's column, and its cell in `row` unless that is NULL. */
static sheet_field find_in_column(const table_layout *layout, const sheet_row *row, span field)
{
    size_t index = rules_find_span(layout->rules, field);
    /* A policy that maps no column takes each under its own heading. */
    if (index == NO_COLUMN)
        return (sheet_field){.home =
                                 layout->mapping->columns.count ? FIELD_UNMAPPED : FIELD_IN_COLUMN,
                             .heading = field};
    const column_rule *rule = &layout->rules.each[index];
    const cell *top = layout->header ? layout_cell(layout, layout->header, index).in : NULL;
    sheet_field found = {FIELD_IN_COLUMN, .heading = rule->name_count ? rule->names[0] : field};
    if (top && top->kind != CELL_UNCALCULATED)
        found.heading = cell_text(top);
    if (row && layout->places[index] != NO_COLUMN)
        set_cell(&found, row, layout->places[index]);
    return found;
}

static sheet_field find_in_total(const table_legend *self, span field)
{
    const value *column = value_get(self->layout.mapping->total_into, field);
    if (!column)
        return (sheet_field){0};
    sheet_field found = find_in_column(&self->layout, self->total, value_span(column));
    found.home = FIELD_IN_TOTAL;
    return found;
}

/* The column in which the value of a label is missing. A form keeps its figures in one column, so
 * that is the column of the nearest label's value. Without such a label, it is the next one. */
static size_t column_of_blank(const table_legend *self, cell_place label)
{
    size_t column = label.in->column + 1U;
    uint32_t least_distance = UINT32_MAX;
    for (size_t i = 0; i < self->layout.mapping->labels.count; i++) {
        cell_place other = self->labels.values[i];
        if (!other.in || other.row->sheet != label.row->sheet ||
            self->labels.captions[i].in == NULL ||
            self->labels.captions[i].in->column != label.in->column ||
            other.in->column <= label.in->column || row_cell(label.row, other.in->column).in)
            continue;
        uint32_t own = label.row->number;
        uint32_t distance =
            other.row->number > own ? other.row->number - own : own - other.row->number;
        if (distance < least_distance) {
            least_distance = distance;
            column = other.in->column;
        }
    }
    return column;
}

static sheet_field find_by_label(const table_legend *self, span field)
{
    column_rules rules = self->layout.mapping->labels;
    size_t index = rules_find_span(rules, field);
    if (index == NO_COLUMN)
        return (sheet_field){0};
    sheet_field found = {FIELD_BY_LABEL, .heading = rules.each[index].names[0]};
    cell_place given = self->labels.values[index];
    cell_place label = self->labels.captions[index];
    if (given.in)
        set_cell(&found, given.row, given.in->column);
    else if (label.in)
        set_cell(&found, label.row, column_of_blank(self, label));
    return found;
}

/* Describes a field of the root. A figure in the total's row comes before one beside a label, as it
 * does when the root is made. */
static sheet_field find_in_root(const table_legend *self, span field)
{
    sheet_field total = find_in_total(self, field);
    sheet_field labelled = find_by_label(self, field);
    bool is_in_total = total.has_cell && row_cell(self->total, total.at.column - 1).in;
    return is_in_total || !labelled.home || (total.has_cell && !labelled.has_cell) ? total
                                                                                   : labelled;
}

static sheet_field find(const sheet_legend *legend, const value *holder, span field)
{
    const table_legend *self = (const table_legend *)legend;
    const table_layout *layout = &self->layout;
    if (!holder)
        return find_in_column(layout, NULL, field);
    if (value_is(value_get(holder, mapping_rows_key(layout->mapping)), VALUE_LIST))
        return find_in_root(self, field);
    const sheet_row *row = workbook_row_at(layout->book, holder->offset);
    if (holder->kind != VALUE_OBJECT || row < layout->body || row >= layout->end ||
        row->offset != holder->offset)
        return (sheet_field){0};
    sheet_field found = find_in_column(layout, row, field);
    found.row = row->number;
    return found;
}

static uint32_t column_headed(const sheet_legend *legend, const char *headings, buffer *work)
{
    const sheet_row *header = ((const table_legend *)legend)->layout.header;
    for (span rest = span_of(headings); header && rest.length;) {
        span wanted = span_take_until(&rest, ' ');
        for (const cell *top = header->cells; top < header->cells + header->count; top++) {
            buffer_clear(work);
            text_add_folded(work, cell_text(top));
            if (!cell_is_concealed(top) && span_equals(buffer_span(work), wanted))
                return top->column + 1U;
        }
    }
    return 0;
}

static span text_in(const sheet_legend *legend, const value *row, uint32_t column)
{
    const table_layout *layout = &((const table_legend *)legend)->layout;
    const cell *found = row_cell(workbook_row_at(layout->book, row->offset), column - 1).in;
    return found && !cell_is_concealed(found) ? cell_text(found) : SPAN("");
}

const sheet_legend *table_legend_make(const used_cells *used, arena *pool)
{
    table_legend *made = arena_alloc(pool, sizeof *made);
    if (!made)
        return NULL;
    *made = (table_legend){
        .legend = {.find = find,
                   .column_headed = column_headed,
                   .text_in = text_in,
                   .holds_costs = used->layout->mapping->kind == TABLE_COSTS,
                   .has_decimal_comma = used->cells.numbers.reading == READING_SECOND},
        .layout = *used->layout,
        .total = used_cells_total_row(used),
        .labels = used->labels,
    };
    return &made->legend;
}
