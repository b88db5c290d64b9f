#include "gate/sheet/hidden_columns.h"

#include "gate/sheet/spelling.h"

static cell_place find_hidden_heading(const table_layout *layout, column_type type)
{
    for (size_t i = 0; layout->header && i < layout->rules.count; i++) {
        const column_rule *rule = &layout->rules.each[i];
        cell_place title = layout_cell(layout, layout->header, i);
        if (rule->type == type && !rule->is_optional && !rule->number && title.in &&
            title.in->is_in_hidden_column)
            return title;
    }
    return (cell_place){0};
}

/* Whether a cell could show a figure of this type. A formula with no value could, as soon as the
 * workbook is opened. */
static bool could_be(const cell *in, column_type type, buffer *scratch)
{
    spelling_reader read = type == COLUMN_DATE ? spelling_read_date : spelling_read_number;
    if (in->kind == CELL_TEXT)
        return spelling_fits(read, cell_text(in), scratch);
    return in->kind == (type == COLUMN_DATE ? CELL_DATE : CELL_NUMBER) ||
           in->kind == CELL_UNCALCULATED;
}

static const cell *find_unread(const table_layout *layout, const bool *is_read, column_type type,
                               buffer *scratch)
{
    for (const sheet_row *row = layout->body; row < layout->end; row++)
        for (const cell *each = row->cells; each < row->cells + row->count; each++)
            if (!is_read[each->column] && !cell_is_concealed(each) && could_be(each, type, scratch))
                return each;
    return NULL;
}

static bool check_type(const table_layout *layout, column_type type, arena *pool, fault *error)
{
    cell_place title = find_hidden_heading(layout, type);
    if (!title.in)
        return true;
    const bool *is_read = layout_columns_read(layout, pool);
    buffer scratch = {0};
    const cell *unread = is_read ? find_unread(layout, is_read, type, &scratch) : NULL;
    bool has_failed = !is_read || scratch.failed;
    buffer_free(&scratch);
    if (has_failed)
        return fault_out_of_memory(error);
    return !unread ||
           cell_refuse(title, error,
                       "%s heads a hidden column, while the figures that a reader sees in column "
                       "%s are not read; unhide it, or give the letter of the one to read as "
                       "column under [input.columns]",
                       text_quote(cell_text(title.in)).text, column_name(unread->column).text);
}

bool hidden_columns_check(const table_layout *layout, arena *pool, fault *error)
{
    return check_type(layout, COLUMN_NUMBER, pool, error) &&
           check_type(layout, COLUMN_DATE, pool, error);
}
