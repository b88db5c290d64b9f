#include "gate/sheet/read.h"

#include "gate/sheet/cell_tree.h"
#include "gate/sheet/chosen_columns.h"
#include "gate/sheet/doubt_notes.h"
#include "gate/sheet/formula_cells.h"
#include "gate/sheet/hidden_columns.h"
#include "gate/sheet/labels.h"
#include "gate/sheet/markups.h"
#include "gate/sheet/notes.h"
#include "gate/sheet/percentages.h"
#include "gate/sheet/summary.h"
#include "gate/sheet/sums.h"
#include "gate/sheet/table_legend.h"
#include "gate/sheet/unread_columns.h"
#include "gate/sheet/used_cells.h"
#include "model/show.h"

/* The state of reading one table. */
typedef struct {
    const table_mapping *mapping;
    table_layout layout;
    used_cells used;
    running_sums sums;
    markup_bases markups;
    tree_builder out;
    buffer subtotals;   /* of values */
    value total;        /* the total's row, as an object */
    hash_map root_keys; /* those that the root has been given */
    reading *result;
    fault *error;
} table_reader;

static value read_row(table_reader *in, const sheet_row *row, bool is_line)
{
    size_t mark = builder_open(&in->out);
    for (size_t i = 0; i < in->layout.rules.count; i++) {
        const column_rule *rule = &in->layout.rules.each[i];
        cell_place place = used_cell(&in->used, row, i);
        value member = place.in ? used_cell_read(&in->used, place, i, &in->out) : (value){0};
        if (is_line && rule->if_absent == ABSENT_TAKES_ROW && in->layout.places[i] == NO_COLUMN) {
            in->out.offset = row->offset;
            member = row_number_as_id(row, &in->out);
        }
        if (member.kind != VALUE_NULL)
            builder_put(&in->out, rule->field, member);
    }
    in->out.offset = row->offset;
    return builder_close_object(&in->out, mark);
}

/* Keeps a subtotal's row for the root's list of them, with the sums of the lines that it covers. */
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

/* Adds a line to the list, and warns if it looks like a total. */
static void add_line(table_reader *in, const sheet_row *row, value line)
{
    builder_add(&in->out, markups_take_line(&in->markups, row, line, &in->out));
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
        row_role role = in->used.roles.each[row - layout->body];
        value object = role_is_read(role) ? read_row(in, row, role == ROW_LINE) : (value){0};
        if (role == ROW_LINE)
            add_line(in, row, object);
        else if (role == ROW_TOTAL)
            in->total = object;
        else if (role == ROW_SUBTOTAL)
            add_subtotal(in, object);
        if (role == ROW_LINE || role == ROW_SPARE ||
            (role == ROW_REPEATED_HEADER && !in->mapping->kind))
            continue;
        sums_restart(&in->sums, role == ROW_SUBTOTAL ? SINCE_SUBTOTAL : SINCE_HEADING);
        markups_end_section(&in->markups, role == ROW_SUBTOTAL ? &object : NULL);
    }
    in->out.offset = (layout->header ? layout->header : layout->body)->offset;
    return builder_close_list(&in->out, mark);
}

/* Gives the root a member, unless it has one with that key. What the sheet says is put first, so
 * that it wins over the policy's `root`. */
static void put_root_field(table_reader *in, span key, value member)
{
    const void **slot = hash_map_slot(&in->root_keys, key);
    in->out.failed |= !slot;
    if (slot && !*slot && member.kind != VALUE_NULL) {
        *slot = in;
        builder_put(&in->out, key, member);
    }
}

/* Refuses a total's row that lacks a figure. There would be no total to check, and nothing would
 * say so. */
static bool check_total_is_whole(const table_reader *in)
{
    const table_layout *layout = &in->layout;
    const sheet_row *row = used_cells_total_row(&in->used);
    for (size_t i = 0; row && !in->used.roles.total_aside.in && i < layout->rules.count; i++) {
        const column_rule *rule = &layout->rules.each[i];
        if (!rule->is_optional && !rule->was_optional && mapping_totals(in->mapping, rule->field) &&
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
        cell_place aside = in->used.roles.total_aside;
        if (aside.in && value_is_text(value_member_at(into, i), "amount"))
            put_root_field(
                in, value_span(value_key_at(into, i)),
                cells_read(&in->used.cells, aside, used_cells_amount(&in->used), &in->out));
        else if (member)
            put_root_field(in, value_span(value_key_at(into, i)), *member);
    }
}

static void put_labelled(table_reader *in)
{
    for (size_t i = 0; i < in->mapping->labels.count; i++) {
        const column_rule *rule = &in->mapping->labels.each[i];
        if (in->used.labels.values[i].in)
            put_root_field(in, rule->field,
                           cells_read(&in->used.cells, in->used.labels.values[i], rule, &in->out));
    }
}

/* Copies a value of the policy's `root` into the tree, at the builder's offset. Its own offset is a
 * place in the policy's text, and would here be taken for the number of a cell. */
static value copy_from_policy(tree_builder *out, const value *node)
{
    if (!value_is_container(node))
        return value_make(node->kind, node->bytes, node->length, out->offset);
    size_t mark = builder_open(out);
    for (size_t i = 0; i < value_length(node); i++) {
        if (node->kind == VALUE_LIST)
            builder_add(out, copy_from_policy(out, value_item(node, i)));
        else
            builder_put(out, value_span(value_key_at(node, i)),
                        copy_from_policy(out, value_member_at(node, i)));
    }
    return node->kind == VALUE_LIST ? builder_close_list(out, mark)
                                    : builder_close_object(out, mark);
}

static bool build_root(table_reader *in)
{
    const table_mapping *mapping = in->mapping;
    value list = read_rows(in);
    size_t root = builder_open(&in->out);
    put_root_field(in, mapping_rows_key(mapping), list);
    if (in->subtotals.length) {
        size_t mark = builder_open(&in->out);
        buffer_add(&in->out.gathered, buffer_span(&in->subtotals));
        put_root_field(in, SPAN(SUBTOTALS_KEY), builder_close_list(&in->out, mark));
    }
    put_root_field(in, SPAN(SUMMARY_KEY), summary_read(&in->layout, &in->used.roles, &in->out));
    put_total(in);
    put_labelled(in);
    in->out.offset = list.offset;
    for (size_t i = 0; mapping->root && i < value_length(mapping->root); i++)
        put_root_field(in, value_span(value_key_at(mapping->root, i)),
                       copy_from_policy(&in->out, value_member_at(mapping->root, i)));
    in->result->root = builder_close_object(&in->out, root);
    in->result->legend = table_legend_make(&in->used, in->out.pool);
    in->out.failed |= !in->result->legend;
    return unreadable_check(&in->used.cells.unreadable, in->used.cells.errata, in->error) &&
           check_total_is_whole(in);
}

/* Finds the roles of the rows and the labelled values, and adds the notes on how the table was
 * read. */
static bool prepare(table_reader *in, arena *pool)
{
    in->result->source.places = &in->layout.book->places;
    in->result->size = workbook_size(in->layout.book);
    const table_layout *layout = &in->layout;
    used_cells *used = &in->used;
    if (!roles_assign(layout, pool, &used->roles, in->error))
        return false;
    if (!labels_find(layout, used->roles.each, pool, in->result, &used->labels, in->error))
        return false;
    markups_start(&in->markups, layout);
    return (formula_cells_note(layout->book, pool, in->result) &&
            notes_on_table(layout, &used->roles, pool, in->result) &&
            notes_on_doubts(layout, used->roles.each, pool, in->result) &&
            task_table_start(&used->tasks, layout, used->roles.each, pool, in->result) &&
            unread_columns_list(layout, used->roles.each, pool, in->result) &&
            sums_start(&in->sums, layout->rules, pool) && hash_map_init(&in->root_keys, pool, 0)) ||
           fault_out_of_memory(in->error);
}

/* A percentage among amounts does not stop the reading, so that build_root() names it together with
 * the lists that cannot be read. */
static bool survey(table_reader *in, arena *pool)
{
    if (!used_cells_survey(&in->used, pool, in->result))
        return false;
    percentages_check(&in->used);
    return true;
}

/* Reads the table. If `settled` is not NULL, it is told how the file spells its numbers and
 * dates. */
static bool read_table(const workbook *book, read_options options, arena *pool, reading *result,
                       table_mapping *settled, fault *error)
{
    const table_mapping *mapping = options.mapping;
    *result = (reading){.family = FAMILY_SHEET};
    table_reader in = {
        .mapping = mapping,
        .used.layout = &in.layout,
        .used.cells = {.numbers.reading = mapping->decimal,
                       .dates.reading = mapping->dates,
                       .errata = options.errata,
                       .error = error},
        .out.pool = pool,
        .result = result,
        .error = error,
    };
    bool ok = layout_find(book, options, pool, &in.layout, error) &&
              hidden_columns_check(&in.layout, pool, error) && prepare(&in, pool) &&
              survey(&in, pool) && build_root(&in);
    in.out.failed |= in.subtotals.failed || in.markups.subtotals.failed || in.sums.key.failed ||
                     in.used.cells.readings[0].failed || in.used.cells.readings[1].failed;
    if (settled) {
        settled->decimal = in.used.cells.numbers.reading;
        settled->dates = in.used.cells.dates.reading;
    }
    buffer_free(&in.sums.key);
    buffer_free(&in.subtotals);
    buffer_free(&in.markups.subtotals);
    cells_free(&in.used.cells);
    return builder_finish(&in.out, error) && ok;
}

bool table_read(const workbook *book, read_options options, arena *pool, reading *result,
                fault *error)
{
    options.mapping = mapping_as_chosen(book, options, pool, error);
    if (!options.mapping)
        return false;
    return options.mapping->has_cells ? cell_tree_read(book, pool, result, error)
                                      : read_table(book, options, pool, result, NULL, error);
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
