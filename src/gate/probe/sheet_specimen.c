/* The places of a sheet: the cells and rows that the rules see, the headings by which they are
 * found, and the cells that nothing reads. */
#include "gate/probe/specimen.h"

#include "gate/probe/sheet_damage.h"
#include "gate/sheet/chosen_columns.h"
#include "gate/sheet/read.h"
#include "gate/sheet/roles.h"
#include "gate/sheet/spelling.h"

/* The key under which the paths of unread cells stand. */
#define UNREAD_KEY "unread"

typedef struct {
    specimen whole;
    /* The mapping, with the decimal mark and the order of dates fixed, since damage may hit the one
     * cell that shows them. */
    table_mapping mapping;
    table_layout layout;
    table_roles roles;
    cell_place *cells; /* by their offsets */
    bool *is_read;     /* by offset too: whether the tree has the cell's value */
    size_t cell_count;
} sheet_specimen;

typedef struct {
    const sheet_specimen *sheet;
    place_visitor visit;
    void *context;
} sheet_walk;

/* Visits the cell that `node` came from. A blank cell is an absent one, so blanking is not tried
 * beside removal. A cell that holds a list is damaged as its text. */
static bool visit_cell(const sheet_walk *w, const value *node, const trail *where)
{
    cell_place place = w->sheet->cells[node->offset];
    value text = cell_as_value(place);
    damage_set kinds =
        (DAMAGE_TO_CONTENTS & ~damage_set_of(DAMAGE_BLANK)) | damage_set_of(DAMAGE_REMOVED);
    return w->visit(&(probe_place){value_is_container(node) ? &text : node, where, kinds, place},
                    w->context);
}

/* Whether a member of a row comes from a column. The reader works out some others by itself. */
static bool has_cell(const sheet_walk *w, span key)
{
    const table_layout *layout = &w->sheet->layout;
    for (size_t i = 0; i < layout->rules.count; i++)
        if (span_equals(layout->rules.each[i].field, key))
            return layout->places[i] != NO_COLUMN;
    return false;
}

static bool visit_row(const sheet_walk *w, const value *row, const trail *where)
{
    damage_set kinds = damage_set_of(DAMAGE_DROPPED) | damage_set_of(DAMAGE_DOUBLED);
    bool goes_on =
        w->visit(&(probe_place){row, where, kinds, w->sheet->cells[row->offset]}, w->context);
    for (size_t i = 0; goes_on && i < value_length(row); i++) {
        trail next = {where, value_span(value_key_at(row, i)), i, row};
        goes_on = !has_cell(w, next.key) || visit_cell(w, value_member_at(row, i), &next);
    }
    return goes_on;
}

/* Visits the rows and cells that the tree shows. The rows are the root's first member. A member
 * that `root` of [input] adds has their offset, and no cell. */
static bool visit_read_cells(const sheet_walk *w)
{
    const value *root = &w->sheet->whole.document->root;
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < value_length(root); i++) {
        trail where = {NULL, value_span(value_key_at(root, i)), i, root};
        const value *member = value_member_at(root, i);
        if (i > 0 && value_get(w->sheet->mapping.root, where.key) &&
            member->offset == value_member_at(root, 0)->offset)
            continue;
        if (i > 0 && span_is(where.key, SUMMARY_KEY) && member->kind == VALUE_LIST)
            continue;
        bool has_rows = i == 0 || (span_is(where.key, SUBTOTALS_KEY) && member->kind == VALUE_LIST);
        for (trail next = {&where, .holder = member};
             goes_on && has_rows && next.index < value_length(member); next.index++)
            goes_on = visit_row(w, value_item(member, next.index), &next);
        goes_on = goes_on && (has_rows || visit_cell(w, member, &where));
    }
    return goes_on;
}

/* Visits the headings by which columns are found. Each has the path of the first row's field. */
static bool visit_headings(const sheet_walk *w)
{
    const table_layout *layout = &w->sheet->layout;
    trail to_rows = {.key = value_span(value_key_at(&w->sheet->whole.document->root, 0))};
    trail to_first = {.parent = &to_rows};
    for (size_t i = 0; layout->header && i < layout->rules.count; i++) {
        const column_rule *rule = &layout->rules.each[i];
        cell_place place = layout_cell(layout, layout->header, i);
        size_t penalty;
        if (!place.in || rule->number ||
            (w->sheet->mapping.columns.count &&
             !headings_find(&layout->headings, cell_text(place.in), &penalty)))
            continue;
        value text = cell_as_value(place);
        trail where = {&to_first, .key = rule->field};
        if (!w->visit(&(probe_place){&text, &where, damage_set_of(DAMAGE_MISSPELT), place},
                      w->context))
            return false;
    }
    return true;
}

static bool is_figure(const cell *in)
{
    buffer spelt = {0};
    bool fits =
        in->kind == CELL_NUMBER || spelling_fits(spelling_read_number, cell_text(in), &spelt);
    buffer_free(&spelt);
    return fits && !spelling_is_dash(cell_text(in));
}

static bool holds_text(const table_layout *layout, size_t column)
{
    for (size_t i = 0; i < layout->rules.count; i++)
        if (layout->places[i] == column)
            return layout->rules.each[i].type == COLUMN_TEXT;
    return false;
}

/* Visits an unread cell if it is data: any cell of a line, or a figure. Titles, labels and the
 * numbers of sections are not. */
static bool visit_if_data(const sheet_walk *w, cell_place place)
{
    const table_layout *layout = &w->sheet->layout;
    bool is_in_body = place.row >= layout->body && place.row < layout->end;
    bool is_on_line = is_in_body && w->sheet->roles.each[place.row - layout->body] == ROW_LINE;
    if (place.row == layout->header ||
        (!is_on_line &&
         (!is_figure(place.in) || (is_in_body && holds_text(layout, place.in->column)))))
        return true;
    const cell *title =
        is_in_body && layout->header ? row_cell(layout->header, place.in->column).in : NULL;
    trail unread = {.key = SPAN(UNREAD_KEY)};
    trail under_heading = {&unread, .key = title ? cell_text(title) : SPAN("")};
    value text = cell_as_value(place);
    return w->visit(&(probe_place){&text, title ? &under_heading : &unread,
                                   damage_set_of(DAMAGE_REMOVED), place},
                    w->context);
}

static bool walk(const specimen *self, place_visitor visit, void *context)
{
    const sheet_specimen *own = (const sheet_specimen *)self;
    sheet_walk w = {own, visit, context};
    bool goes_on = visit_read_cells(&w) && visit_headings(&w);
    for (size_t i = 0; goes_on && i < own->cell_count; i++)
        goes_on = own->is_read[i] || visit_if_data(&w, own->cells[i]);
    return goes_on;
}

static bool read_damaged(const specimen *self, const probe_place *place, const damage *done,
                         arena *pool, reading *result, fault *error)
{
    const sheet_specimen *own = (const sheet_specimen *)self;
    const workbook *book =
        place ? workbook_damaged(&own->layout, place, done, pool) : own->layout.book;
    return book ? table_read(book, (read_options){.mapping = &own->mapping}, pool, result, error)
                : fault_out_of_memory(error);
}

static bool mark_as_read(const probe_place *place, void *is_read)
{
    if (place->node->kind != VALUE_OBJECT)
        ((bool *)is_read)[cell_offset(place->cell)] = true;
    return true;
}

static bool index_cells(sheet_specimen *self, arena *pool)
{
    const workbook *book = self->layout.book;
    for (size_t i = 0; i < book->row_count; i++)
        self->cell_count += book->rows[i].count;
    self->cells = arena_zeroed(pool, self->cell_count, sizeof *self->cells);
    self->is_read = arena_zeroed(pool, self->cell_count, sizeof *self->is_read);
    if (!self->cells || !self->is_read)
        return false;
    for (const sheet_row *row = book->rows; row < book->rows + book->row_count; row++)
        for (size_t i = 0; i < row->count; i++)
            self->cells[row->offset + i] = (cell_place){row, &row->cells[i]};
    return visit_read_cells(&(sheet_walk){self, mark_as_read, self->is_read});
}

static bool start(sheet_specimen *self, const input *source, const table_mapping *mapping,
                  arena *pool, fault *error)
{
    const workbook *book = workbook_of_reading(self->whole.document);
    read_options options = {.mapping = mapping, .sheet = source->sheet, source->columns};
    if (mapping->has_cells)
        return fault_set(error,
                         "a probe damages the fields of a table, and this policy reads none");
    options.mapping = mapping_as_chosen(book, options, pool, error);
    if (!options.mapping)
        return false;
    self->mapping = *options.mapping;
    return table_settle_spelling(book, &self->mapping, pool, error) &&
           layout_find(book, options, pool, &self->layout, error) &&
           roles_assign(&self->layout, pool, &self->roles, error) &&
           (index_cells(self, pool) || fault_out_of_memory(error));
}

const specimen *specimen_of_sheet(const reading *document, const input *source,
                                  const table_mapping *mapping, arena *pool, fault *error)
{
    sheet_specimen *self = arena_alloc(pool, sizeof *self);
    if (!self) {
        fault_out_of_memory(error);
        return NULL;
    }
    *self = (sheet_specimen){.whole = {document, walk, read_damaged}};
    return start(self, source, mapping, pool, error) ? &self->whole : NULL;
}
