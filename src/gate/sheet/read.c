#include "gate/sheet/read.h"

#include "gate/sheet/cells.h"
#include "gate/sheet/hidden_columns.h"
#include "gate/sheet/labels.h"
#include "gate/sheet/notes.h"
#include "gate/sheet/percentages.h"
#include "gate/sheet/sums.h"
#include "gate/sheet/unread_columns.h"
#include "model/show.h"

typedef struct {
    const table_mapping *mapping;
    table_layout layout;
    const uint8_t *roles;
    const cell_place *labels;
    cell_reader cells;
    running_sums sums;
    tree_builder out;
    buffer subtotals; /* of values */
    value total;
    hash_map root_keys;
    reading *result;
    fault *error;
} table_reader;

/* A total's row has its label wherever there was room, so only the columns that are used count. */
static bool is_used(const table_reader *in, row_role role, const column_rule *rule)
{
    if (role == ROW_TOTAL)
        return mapping_totals(in->mapping, rule->field);
    return role == ROW_LINE ||
           (role == ROW_SUBTOTAL && (rule->type == COLUMN_NUMBER || rule->type == COLUMN_TEXT));
}

static cell_place used_cell(const void *reader, const sheet_row *row, size_t rule)
{
    const table_reader *in = reader;
    row_role role = in->roles[row - in->layout.body];
    cell_place place = layout_cell(&in->layout, row, rule);
    bool is_label = role == ROW_SUBTOTAL && place.in && ascii_is_letter(place.in->bytes[0]) &&
                    in->layout.rules.each[rule].type == COLUMN_NUMBER &&
                    !spelling_currency(cell_text(place.in)).length;
    return is_used(in, role, &in->layout.rules.each[rule]) && !is_label ? place
                                                                        : (cell_place){row, NULL};
}

/* Dropping the signs would let dollars and euros be added up. `first` has one for signs and one for
 * codes, since $ and USD may well be the same. */
static void check_currency(table_reader *in, cell_place place, cell_place first[2])
{
    span own = spelling_currency(cell_text(place.in));
    if (own.length == 0 || place.in->kind != CELL_TEXT)
        return;
    cell_place *earlier = &first[ascii_is_letter(own.bytes[own.length - 1])];
    if (!earlier->in)
        *earlier = place;
    if (!span_equals(own, spelling_currency(cell_text(earlier->in))))
        unreadable_add(&in->cells.unreadable, place, FLAW_CURRENCY,
                       "%s is in another currency than %s in cell %s",
                       text_quote(cell_text(place.in)).text,
                       text_quote(cell_text(earlier->in)).text,
                       cell_name(earlier->row, earlier->in->column).text);
}

static bool survey_rows(table_reader *in)
{
    const table_layout *layout = &in->layout;
    cell_place *currencies =
        arena_zeroed(in->out.pool, 2 * layout->rules.count, sizeof *currencies);
    if (!currencies)
        return fault_out_of_memory(in->error);
    for (const sheet_row *row = layout->body; row < layout->end; row++) {
        for (size_t i = 0; role_is_read(in->roles[row - layout->body]) && i < layout->rules.count;
             i++) {
            const column_rule *rule = &layout->rules.each[i];
            cell_place place = used_cell(in, row, i);
            size_t unreadable = in->cells.unreadable.count;
            if (place.in && !cells_survey(&in->cells, place, rule))
                return false;
            if (place.in && rule->type == COLUMN_NUMBER && in->cells.unreadable.count == unreadable)
                check_currency(in, place, &currencies[2 * i]);
        }
    }
    return true;
}

static bool survey(table_reader *in)
{
    for (size_t i = 0; i < in->mapping->labels.count; i++)
        if (in->labels[i].in &&
            !cells_survey(&in->cells, in->labels[i], &in->mapping->labels.each[i]))
            return false;
    if (!survey_rows(in) || !cells_settle(&in->cells))
        return false;
    table_numbers numbers = {&in->layout, in->mapping, &in->cells, used_cell, in};
    percentages_check_labels(&numbers, in->labels);
    percentages_check_columns(&numbers);
    return true;
}

static value read_row(table_reader *in, const sheet_row *row)
{
    size_t mark = builder_open(&in->out);
    for (size_t i = 0; i < in->layout.rules.count; i++) {
        const column_rule *rule = &in->layout.rules.each[i];
        cell_place place = used_cell(in, row, i);
        value member = place.in ? cells_read(&in->cells, place, rule, &in->out) : (value){0};
        if (member.kind != VALUE_NULL)
            builder_put(&in->out, rule->field, member);
    }
    in->out.offset = row->offset;
    return builder_close_object(&in->out, mark);
}

static void add_subtotal(table_reader *in, value stated)
{
    size_t mark = builder_open(&in->out);
    if (stated.kind != VALUE_OBJECT)
        return; /* memory ran out */
    builder_put_members(&in->out, &stated, (const char *[]){SUBTOTAL_SUMS_KEY, NULL});
    builder_put(&in->out, SPAN(SUBTOTAL_SUMS_KEY), sums_above(&in->sums, &stated, &in->out));
    value subtotal = builder_close_object(&in->out, mark);
    buffer_add(&in->subtotals, (span){(const char *)&subtotal, sizeof subtotal});
}

static void add_line(table_reader *in, const sheet_row *row, value line)
{
    builder_add(&in->out, line);
    const value *sum = sums_take_line(&in->sums, &line);
    in->out.failed |=
        sum && !reading_add_note(in->result, in->out.pool, NOTE_LOOKS_LIKE_TOTAL, sum->offset,
                                 "row %u, at %s, equals the sum of the rows above it; if it is a "
                                 "total, it is counted twice: see total_row and skip_rows",
                                 row->number, value_show(sum).text);
}

static value read_rows(table_reader *in)
{
    const table_layout *layout = &in->layout;
    size_t mark = builder_open(&in->out);
    for (const sheet_row *row = layout->body; row < layout->end; row++) {
        row_role role = in->roles[row - layout->body];
        value object = role_is_read(role) ? read_row(in, row) : (value){0};
        if (role == ROW_LINE)
            add_line(in, row, object);
        else if (role == ROW_TOTAL)
            in->total = object;
        else if (role == ROW_SUBTOTAL)
            add_subtotal(in, object);
        if (role != ROW_LINE && role != ROW_REPEATED_HEADER)
            sums_restart(&in->sums, role == ROW_SUBTOTAL ? SINCE_SUBTOTAL : SINCE_HEADING);
    }
    in->out.offset = (layout->header ? layout->header : layout->body)->offset;
    return builder_close_list(&in->out, mark);
}

/* What the sheet says comes before what the policy says, so the first of each key counts. */
static void put_root_field(table_reader *in, span key, value member)
{
    const void **slot = hash_map_slot(&in->root_keys, key);
    in->out.failed |= !slot;
    if (slot && !*slot && member.kind != VALUE_NULL) {
        *slot = in;
        builder_put(&in->out, key, member);
    }
}

/* Without its figure there would be no total to check, and nothing would say so. */
static bool check_total_is_whole(const table_reader *in)
{
    const table_layout *layout = &in->layout;
    const uint8_t *role = memchr(in->roles, ROW_TOTAL, (size_t)(layout->end - layout->body));
    const sheet_row *row = role ? layout->body + (role - in->roles) : NULL;
    for (size_t i = 0; row && i < layout->rules.count; i++) {
        const column_rule *rule = &layout->rules.each[i];
        if (!rule->is_optional && mapping_totals(in->mapping, rule->field) &&
            !value_get(&in->total, rule->field))
            return cell_refuse((cell_place){row, row->cells}, in->error,
                               "the total's row has no %s", text_show(rule->field).text);
    }
    return true;
}

static void put_total(table_reader *in)
{
    const value *into = in->mapping->total_into;
    for (size_t i = 0; into && i < value_length(into); i++) {
        const value *member = value_get(&in->total, value_span(value_member_at(into, i)));
        if (member)
            put_root_field(in, value_span(value_key_at(into, i)), *member);
    }
}

static void put_labelled(table_reader *in)
{
    for (size_t i = 0; i < in->mapping->labels.count; i++) {
        const column_rule *rule = &in->mapping->labels.each[i];
        if (in->labels[i].in)
            put_root_field(in, rule->field, cells_read(&in->cells, in->labels[i], rule, &in->out));
    }
}

/* A value from the policy has an offset into that, which here would name some cell. */
static value moved_here(tree_builder *out, const value *node)
{
    if (!value_is_container(node))
        return value_make(node->kind, node->bytes, node->length, out->offset);
    size_t mark = builder_open(out);
    for (size_t i = 0; i < value_length(node); i++) {
        if (node->kind == VALUE_LIST)
            builder_add(out, moved_here(out, value_item(node, i)));
        else
            builder_put(out, value_span(value_key_at(node, i)),
                        moved_here(out, value_member_at(node, i)));
    }
    return node->kind == VALUE_LIST ? builder_close_list(out, mark)
                                    : builder_close_object(out, mark);
}

static bool build_root(table_reader *in)
{
    const table_mapping *mapping = in->mapping;
    value list = read_rows(in);
    size_t root = builder_open(&in->out);
    put_root_field(in, mapping->rows.length ? mapping->rows : SPAN("rows"), list);
    if (in->subtotals.length) {
        size_t mark = builder_open(&in->out);
        buffer_add(&in->out.gathered, buffer_span(&in->subtotals));
        put_root_field(in, SPAN(SUBTOTALS_KEY), builder_close_list(&in->out, mark));
    }
    put_total(in);
    put_labelled(in);
    in->out.offset = list.offset;
    for (size_t i = 0; mapping->root && i < value_length(mapping->root); i++)
        put_root_field(in, value_span(value_key_at(mapping->root, i)),
                       moved_here(&in->out, value_member_at(mapping->root, i)));
    in->result->root = builder_close_object(&in->out, root);
    return unreadable_check(&in->cells.unreadable, in->cells.errata, in->error) &&
           check_total_is_whole(in);
}

static bool prepare(table_reader *in, arena *pool)
{
    in->result->source.places = &in->layout.book->places;
    in->result->size = workbook_size(in->layout.book);
    in->roles = roles_assign(&in->layout, in->mapping, pool, in->error);
    in->labels = in->roles
                     ? labels_find(&in->layout, in->mapping->labels, pool, in->result, in->error)
                     : NULL;
    if (!in->labels)
        return false;
    return (notes_on_table(&in->layout, in->mapping, in->roles, pool, in->result) &&
            unread_columns_list(&in->layout, in->roles, pool, in->result) &&
            sums_start(&in->sums, in->layout.rules, pool) &&
            hash_map_init(&in->root_keys, pool, 0)) ||
           fault_out_of_memory(in->error);
}

/* `settled` may be NULL. */
static bool read_table(const workbook *book, read_options options, arena *pool, reading *result,
                       table_mapping *settled, fault *error)
{
    const table_mapping *mapping = options.mapping;
    *result = (reading){.family = FAMILY_SHEET};
    table_reader in = {
        .mapping = mapping,
        .cells = {.numbers.reading = mapping->decimal,
                  .dates.reading = mapping->dates,
                  .errata = options.errata,
                  .error = error},
        .out.pool = pool,
        .result = result,
        .error = error,
    };
    bool ok = layout_find(book, options, pool, &in.layout, error) &&
              hidden_columns_check(&in.layout, pool, error) && prepare(&in, pool) && survey(&in) &&
              build_root(&in);
    in.out.failed |= in.subtotals.failed || in.sums.key.failed || in.cells.readings[0].failed ||
                     in.cells.readings[1].failed;
    if (settled) {
        settled->decimal = in.cells.numbers.reading;
        settled->dates = in.cells.dates.reading;
    }
    buffer_free(&in.sums.key);
    buffer_free(&in.subtotals);
    cells_free(&in.cells);
    return builder_finish(&in.out, error) && ok;
}

bool table_read(const workbook *book, read_options options, arena *pool, reading *result,
                fault *error)
{
    return read_table(book, options, pool, result, NULL, error);
}

bool table_settle_spelling(const workbook *book, table_mapping *mapping, arena *pool, fault *error)
{
    reading unused;
    return read_table(book, (read_options){.mapping = mapping}, pool, &unused, mapping, error);
}

bool csv_table_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    const workbook *book = csv_cells_read(bytes, options, pool, error);
    return book && table_read(book, options, pool, result, error);
}

bool xlsx_table_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    const workbook *book = xlsx_cells_read(bytes, options, pool, error);
    return book && table_read(book, options, pool, result, error);
}
