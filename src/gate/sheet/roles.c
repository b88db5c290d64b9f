#include "gate/sheet/roles.h"

#include "formats/builder.h"
#include "gate/sheet/cells.h"
#include "gate/sheet/footer_rows.h"
#include "gate/sheet/table_end.h"
#include "model/show.h"

/* The state of giving the rows their roles. */
typedef struct {
    const table_layout *layout;
    const table_mapping *mapping;
    expr_run run;
    arena row_pool;
    tree_builder out;
    const sheet_row *total;        /* it meets total_row and no other condition */
    const sheet_row *claimants[2]; /* the first and the last that meet another as well */
    row_signs signs;               /* these two are used only for a table of some kind */
    bool *is_claimed;              /* for each row: it meets total_row */
    uint32_t usual_width;
    bool rows_are_full; /* so far, none had fewer fields than the header */
    fault *error;
} row_sorter;

static cell_place start_of(const sheet_row *row)
{
    return (cell_place){row, row->cells};
}

static bool has_mapped_cell(const table_layout *layout, const sheet_row *row)
{
    for (size_t i = 0; i < layout->rules.count; i++)
        if (layout_cell(layout, row, i).in)
            return true;
    return false;
}

static bool is_heading_of(const table_layout *layout, size_t rule, span text)
{
    size_t penalty;
    for (const heading *each = headings_find(&layout->headings, text, &penalty); each;
         each = each->next)
        if (each->rule == rule)
            return true;
    const cell *above = layout_cell(layout, layout->header, rule).in;
    return above && headings_are_alike(cell_text(above), text);
}

/* Whether a row is the header again. It may be in other words: P6 writes a row of its own names,
 * and then one for people. */
static bool repeats_header(const table_layout *layout, const sheet_row *row)
{
    for (size_t i = 0; layout->header && i < layout->rules.count; i++) {
        const cell *own = layout_cell(layout, row, i).in;
        if (own ? !is_heading_of(layout, i, cell_text(own))
                : layout_cell(layout, layout->header, i).in != NULL)
            return false;
    }
    return layout->header != NULL;
}

/* The number of fields in the narrowest row that is at least as wide as the header. Some programs
 * end every row but the header with one separator more. */
static uint32_t usual_width(const table_layout *layout)
{
    uint32_t least = layout->header ? layout->header->width : layout->body->width;
    uint32_t usual = UINT32_MAX;
    for (const sheet_row *row = layout->body; row < layout->end; row++)
        if (row->width >= least && row->width < usual)
            usual = row->width;
    return usual;
}

/* Refuses a row with a cell beyond the header. An unquoted separator, as in 1,234.00, pushes the
 * rest of its row one column to the right. */
static bool check_width(const row_sorter *in, const sheet_row *row)
{
    const sheet_row *header = in->layout->header;
    cell_place last = {row, &row->cells[row->count - 1]};
    if (!in->mapping->columns.count && last.in->column >= in->layout->rules.count)
        return cell_refuse(last, in->error,
                           "%s has no heading in row %u, the first that is not empty; if that is a "
                           "title, give [input.columns], which `vetbox init --from FILE` drafts",
                           text_quote(cell_text(last.in)).text, header->number);
    uint32_t width = header ? header->width : in->usual_width;
    if (row->width && (last.in->column >= width ||
                       (row->width > in->usual_width && last.in->column + 1U == width)))
        return cell_refuse(last, in->error,
                           "this row has %u fields where %u are expected; put quotes around a cell "
                           "that holds the separator",
                           row->width, width);
    return true;
}

/* Refuses a file that seems cut off: its last row is the only short one, and has no line end. */
static bool check_not_cut(row_sorter *in, const sheet_row *row)
{
    const table_layout *layout = in->layout;
    uint32_t width = (layout->header ? layout->header : layout->body)->width;
    if (row->width < width && row + 1 == layout->end && layout->book->ends_within_line &&
        in->rows_are_full)
        return fault_at(in->error, (position){row->line, row->width},
                        "the input is truncated: its last row has %u of %u fields, and no line end",
                        row->width, width);
    in->rows_are_full &= row->width >= width;
    return true;
}

/* The label of a footer that has no description, or NULL. Such a label stands wherever there was
 * room, but the policy's conditions look for it in the description. */
static const cell *find_stray_label(row_sorter *in, const sheet_row *row)
{
    if (!in->is_claimed || layout_field_cell(in->layout, row, in->signs.name))
        return NULL;
    const cell *label = row_sum_label(&in->signs, row);
    if (!label)
        return footer_stray_name(in->layout, row);
    return label == layout_field_cell(in->layout, row, in->signs.id) ? NULL : label;
}

/* The row as the conditions of [input] see it: an object with the text of each mapped cell. */
static value cells_as_text(row_sorter *in, const sheet_row *row)
{
    const cell *label = find_stray_label(in, row);
    arena_reset(&in->row_pool);
    memset(in->out.recent_objects, 0, sizeof in->out.recent_objects);
    size_t mark = builder_open(&in->out);
    for (size_t i = 0; i < in->layout->rules.count; i++) {
        const cell *own = layout_cell(in->layout, row, i).in;
        if (label && own == label && rule_holds_figures(&in->layout->rules.each[i]))
            own = NULL;
        if (label && i == in->signs.name)
            own = label;
        if (own)
            builder_put(&in->out, in->layout->rules.each[i].field,
                        builder_text(&in->out, cell_text(own)));
    }
    return builder_close_object(&in->out, mark);
}

enum { IS_TOTAL, IS_SKIPPED, IS_SUBTOTAL, CONDITION_COUNT };

/* Tests total_row, skip_rows and subtotal_rows on a row. A row that meets one often lacks the cell
 * that another asks about, so an error counts only if it leaves the row's role open. */
static bool test_conditions(row_sorter *in, const sheet_row *row, bool met[CONDITION_COUNT])
{
    static const char *const keys[] = {"total_row", "skip_rows", "subtotal_rows"};
    const expr *conditions[] = {in->mapping->total_where, in->mapping->skip_rows,
                                in->mapping->subtotal_rows};
    if (!conditions[IS_TOTAL] && !conditions[IS_SKIPPED] && !conditions[IS_SUBTOTAL])
        return true;
    value self = cells_as_text(in, row);
    bool ok = true;
    for (size_t i = 0; i < CONDITION_COUNT; i++) {
        outcome result =
            conditions[i] ? expr_test(conditions[i], &self, NULL, &in->run) : OUTCOME_NOT_OK;
        met[i] = result == OUTCOME_OK;
        if (in->out.failed ||
            (result == OUTCOME_ERROR && in->run.error.kind == FAULT_OUT_OF_MEMORY))
            return fault_out_of_memory(in->error);
        if (result == OUTCOME_ERROR && ok)
            ok = cell_refuse(start_of(row), in->error, "%s, on this row: %s", keys[i],
                             in->run.error.message);
    }
    return ok || (!in->run.cannot_go_on && (met[IS_TOTAL] || met[IS_SKIPPED] || met[IS_SUBTOTAL]));
}

static bool has_a_sum(const row_sorter *in, const sheet_row *row)
{
    for (size_t i = 0; i < in->layout->rules.count; i++)
        if (mapping_totals(in->mapping, in->layout->rules.each[i].field) &&
            layout_cell(in->layout, row, i).in)
            return true;
    return value_is_empty(in->mapping->total_into);
}

static bool refuse_second_total(row_sorter *in, const sheet_row *first, const sheet_row *second)
{
    return cell_refuse(start_of(second), in->error,
                       "this row and row %u both look like the total, and only one may be; "
                       "narrow total_row under [input], and give subtotal_rows or skip_rows",
                       first->number);
}

static bool is_called_grand(row_sorter *in, const sheet_row *row)
{
    const cell *label = row_sum_label(&in->signs, row);
    return label && spelling_has_word(cell_text(label), "grand");
}

/* Whether a second row may meet total_row. In a table of some kind, table_end.c chooses among them
 * later, unless each is called the grand total. */
static bool may_be_another_total(row_sorter *in, const sheet_row *row)
{
    return in->is_claimed && in->mapping->total_is_optional &&
           !(is_called_grand(in, in->total) && is_called_grand(in, row));
}

static bool apply_conditions(row_sorter *in, const sheet_row *row, uint8_t *role)
{
    bool met[CONDITION_COUNT] = {0};
    if (!test_conditions(in, row, met))
        return false;
    if (in->is_claimed && (met[IS_TOTAL] || met[IS_SUBTOTAL]) &&
        row_only_lacks_name(&in->signs, row))
        met[IS_TOTAL] = met[IS_SUBTOTAL] = false;
    if (in->is_claimed)
        in->is_claimed[row - in->layout->body] = met[IS_TOTAL];
    if (met[IS_SKIPPED] || met[IS_SUBTOTAL]) {
        *role = met[IS_SKIPPED] ? ROW_SKIPPED : ROW_SUBTOTAL;
        if (met[IS_TOTAL] && has_a_sum(in, row))
            in->claimants[in->claimants[0] != NULL] = row;
    } else if (met[IS_TOTAL]) {
        if (in->total && !may_be_another_total(in, row))
            return refuse_second_total(in, in->total, row);
        *role = ROW_TOTAL;
        in->total = row;
    }
    return true;
}

static bool assign(row_sorter *in, const sheet_row *row, uint8_t *role)
{
    *role = has_mapped_cell(in->layout, row) ? ROW_LINE : ROW_BESIDE;
    if (*role == ROW_LINE && repeats_header(in->layout, row))
        *role = ROW_REPEATED_HEADER;
    if (*role == ROW_LINE && in->is_claimed)
        *role = (uint8_t)row_role_by_signs(&in->signs, row);
    if (!check_width(in, row) || !check_not_cut(in, row) ||
        (*role == ROW_LINE && !apply_conditions(in, row, role)))
        return false;
    if (*role == ROW_LINE && in->is_claimed)
        *role = (uint8_t)row_role_of_line(&in->signs, row);
    return true;
}

/* Whether a row comes straight after a subtotal, and no line follows it. */
static bool closes_table(const table_layout *layout, const uint8_t *roles, const sheet_row *row)
{
    size_t index = (size_t)(row - layout->body);
    return roles[index - 1] == ROW_SUBTOTAL &&
           !memchr(roles + index, ROW_LINE, (size_t)(layout->end - row));
}

/* Finds the total if no row met total_row alone. A row that meets another condition too is taken if
 * it is the only such row, or if it closes the table. */
static bool settle_total(row_sorter *in, uint8_t *roles)
{
    const table_layout *layout = in->layout;
    const sheet_row *last = in->claimants[1];
    if (in->total || !in->mapping->total_where ||
        (in->is_claimed && in->mapping->total_is_optional))
        return true;
    if (last && closes_table(layout, roles, last))
        in->total = last;
    else if (!last)
        in->total = in->claimants[0];
    if (in->total)
        roles[in->total - layout->body] = ROW_TOTAL;
    if (in->total || in->mapping->total_is_optional)
        return true;
    if (last)
        return refuse_second_total(in, in->claimants[0], last);
    return fault_at(in->error, (position){layout->end[-1].line, 1},
                    "no row is the total that total_row under [input] describes");
}

/* Makes a skipped row the total after all, if it is the only one that meets total_row. A total that
 * lacks its amount may meet skip_rows as a heading would, and the lack must be reported. */
static void keep_unfilled_total(const row_sorter *in, const table_roles *found)
{
    const table_layout *layout = in->layout;
    uint8_t *role = in->claimants[0] ? &found->each[in->claimants[0] - layout->body] : NULL;
    if (role && *role == ROW_SKIPPED && !in->claimants[1] && !found->total_aside.in &&
        !memchr(found->each, ROW_TOTAL, (size_t)(layout->end - layout->body)))
        *role = ROW_TOTAL;
}

/* Whether a condition mentions `format` or `family`, whose values there an erratum corrected. */
static bool asks_how_it_is_read(const expr *condition, buffer *source)
{
    buffer_clear(source);
    if (condition)
        expr_add_source(source, condition);
    return spelling_has_word(buffer_span(source), "format family");
}

static bool note_format_erratum(const table_layout *layout)
{
    const table_mapping *mapping = layout->mapping;
    buffer source = {0};
    if (asks_how_it_is_read(mapping->total_where, &source) ||
        asks_how_it_is_read(mapping->skip_rows, &source) ||
        asks_how_it_is_read(mapping->subtotal_rows, &source))
        errata_note(layout->errata, ERRATUM_ROW_FORMAT);
    bool ok = !source.failed;
    buffer_free(&source);
    return ok;
}

static bool start_signs(row_sorter *in, arena *pool)
{
    if (!in->mapping->kind)
        return true;
    in->is_claimed = arena_zeroed(pool, (size_t)(in->layout->end - in->layout->body), sizeof(bool));
    return row_signs_start(&in->signs, in->layout, pool) && in->is_claimed;
}

bool roles_assign(const table_layout *layout, arena *pool, table_roles *result, fault *error)
{
    const table_mapping *mapping = layout->mapping;
    row_sorter in = {
        .layout = layout,
        .mapping = mapping,
        .out.pool = &in.row_pool,
        .usual_width = usual_width(layout),
        .rows_are_full = true,
        .error = error,
    };
    uint8_t *roles = arena_alloc(pool, (size_t)(layout->end - layout->body));
    *result = (table_roles){.each = roles};
    bool ok = (roles && start_signs(&in, pool) && note_format_erratum(layout)) ||
              fault_out_of_memory(error);
    /* The document is still null, but its family is known. */
    derivation derived = {.document = &(reading){.family = FAMILY_SHEET}, .pool = pool};
    expr_run_start(&in.run, (expr_inputs){&derived, .format = layout->book->format,
                                          .size = workbook_size(layout->book)});
    for (const sheet_row *row = layout->body; ok && row < layout->end; row++)
        ok = assign(&in, row, &roles[row - layout->body]);
    ok = ok && settle_total(&in, roles);
    if (ok && in.is_claimed) {
        table_end_settle(&in.signs, in.is_claimed, result);
        keep_unfilled_total(&in, result);
    }
    ok = (row_signs_finish(&in.signs) || fault_out_of_memory(error)) && ok;
    if (layout->errata)
        errata_add_all(layout->errata, in.run.errata);
    expr_run_free(&in.run);
    ok = builder_finish(&in.out, error) && ok;
    arena_free(&in.row_pool);
    return ok;
}
