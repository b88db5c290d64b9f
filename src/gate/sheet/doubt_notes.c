#include "gate/sheet/doubt_notes.h"

#include "gate/sheet/row_signs.h"
#include "gate/sheet/spelling.h"
#include "model/show.h"

typedef struct {
    const table_layout *layout;
    const uint8_t *roles;
    arena *pool;
    reading *result;
    buffer text;
} doubt_notes;

static bool add_note(doubt_notes *in, note_kind kind, const sheet_row *row)
{
    return reading_add_built_note(in->result, in->pool, kind, row->offset, &in->text);
}

static void add_column(buffer *out, const header_fit *fit, size_t column)
{
    const cell *title = header_fit_heading(fit, column);
    if (title)
        buffer_add_string(out, text_quote(cell_text(title)).text);
    else
        buffer_printf(out, "column %s", column_name(column).text);
}

static bool note_loose_headings(doubt_notes *in)
{
    const header_fit *fit = &in->layout->fit;
    listing fields = {.out = &in->text, .separator = ", "};
    for (size_t i = 0; i < in->layout->rules.count; i++) {
        claim_strength strength = fit->places[i].strength;
        if (fit->places[i].column == NO_COLUMN ||
            (strength != CLAIM_WITH_NEUTRAL && strength != CLAIM_WITH_MORE &&
             strength != CLAIM_BY_CELLS))
            continue;
        buffer_add_string(&in->text, fields.count ? "" : "the columns were taken to be: ");
        if (listing_next(&fields)) {
            buffer_printf(&in->text, "%s from ", text_show(in->layout->rules.each[i].field).text);
            add_column(&in->text, fit, fit->places[i].column);
        }
    }
    listing_finish(&fields);
    return fields.count == 0 || add_note(in, NOTE_COLUMN_CHOSEN, fit->row);
}

static bool has_lines_in(const doubt_notes *in, size_t column)
{
    for (const sheet_row *row = in->layout->body; row < in->layout->end; row++)
        if (in->roles[row - in->layout->body] == ROW_LINE && row_cell(row, column).in)
            return true;
    return false;
}

static bool note_unread_columns(doubt_notes *in)
{
    const header_fit *fit = &in->layout->fit;
    column_rules rules = in->layout->rules;
    for (size_t i = 0; i < rules.count; i++) {
        size_t unread = fit->places[i].unread;
        if (fit->places[i].column != NO_COLUMN || unread == NO_COLUMN || rules.each[i].if_absent ||
            header_fit_takes(fit, rules.count, unread) || !has_lines_in(in, unread))
            continue;
        add_column(&in->text, fit, unread);
        buffer_printf(&in->text, " looks like %s, but was not read; if it is, give --column %s=%s",
                      text_show(rules.each[i].field).text, text_show(rules.each[i].field).text,
                      column_name(unread).text);
        if (!add_note(in, NOTE_COLUMN_UNREAD, fit->row))
            return false;
    }
    return true;
}

/* Warns if the table has no column of links and another sheet seems to hold them, as in an export
 * from P6. */
static bool note_links_elsewhere(doubt_notes *in)
{
    const table_layout *layout = in->layout;
    size_t links = 0;
    while (links < layout->rules.count && layout->rules.each[links].type != COLUMN_LINKS)
        links++;
    if (links == layout->rules.count || layout->places[links] != NO_COLUMN)
        return true;
    for (const sheet *each = layout->book->first_sheet; each; each = each->next) {
        const sheet_row *row = each->rows;
        for (size_t i = 0; each != layout->sheet && each->count > 1 && i < row->count; i++) {
            if (!spelling_has_word(cell_text(&row->cells[i]), "pred predecessor predecessors"))
                continue;
            buffer_printf(
                &in->text,
                "the sheet %s seems to hold the links, which were not read; put them in a "
                "column of predecessors, or export the schedule as XER or XML",
                text_quote(each->name).text);
            return add_note(in, NOTE_COLUMN_UNREAD, row);
        }
    }
    return true;
}

/* Whether a row after the table's end deserves a warning: it has a figure, or in a table that needs
 * none, more than one cell. A legend has one cell to a row, and a remark has no figure. */
static bool may_matter(const table_layout *layout, const sheet_row *row, evidence *seen)
{
    size_t filled = 0;
    for (size_t i = 0; i < layout->rules.count; i++) {
        const column_rule *rule = &layout->rules.each[i];
        const cell *own = layout_cell(layout, row, i).in;
        if (rule_holds_figures(rule) && own && !span_is(cell_text(own), "0") &&
            (own->kind > CELL_FLAG || evidence_is_figure(seen, own)))
            return true;
        filled += own != NULL;
    }
    return !rules_demand_figures(layout->rules) && filled > 1;
}

static bool note_rows_apart(doubt_notes *in)
{
    const table_layout *layout = in->layout;
    listing numbers = {.out = &in->text, .separator = ", "};
    const sheet_row *first = NULL;
    evidence seen = {0};
    for (const sheet_row *row = layout->body; row < layout->end; row++) {
        if (in->roles[row - layout->body] != ROW_APART || !may_matter(layout, row, &seen))
            continue;
        buffer_add_string(
            &in->text,
            first ? "" : "these rows stand after the end of the table, and were not checked: ");
        first = first ? first : row;
        if (listing_next(&numbers))
            buffer_add_count(&in->text, row->number);
    }
    listing_finish(&numbers);
    in->text.failed |= !evidence_finish(&seen);
    return first ? add_note(in, NOTE_ROWS_UNREAD, first) : !in->text.failed;
}

static bool note_other_tables(doubt_notes *in)
{
    const table_layout *layout = in->layout;
    const sheet_row *other = layout->other_header;
    if (other && (other->sheet == layout->sheet ||
                  !spelling_has_word(other->sheet->name, "legend scale scales lookup lookups"))) {
        buffer_printf(&in->text,
                      "%s heads another table that could be the one, and that was not read%s",
                      cell_name(other, other->cells[0].column).text,
                      other->sheet == layout->sheet ? "" : "; give --sheet to choose");
        if (!add_note(in, NOTE_ROWS_UNREAD, other))
            return false;
    }
    for (const sheet_row *row = layout->body; row < layout->end; row++) {
        if (in->roles[row - layout->body] == ROW_REPEATED_HEADER &&
            row_changes_headings(layout, row)) {
            buffer_printf(&in->text,
                          "row %u has other headings than row %u, and may start another table; "
                          "the rows under both were read as one",
                          row->number, layout->header->number);
            return add_note(in, NOTE_ROWS_UNREAD, row);
        }
    }
    return true;
}

bool notes_on_doubts(const table_layout *layout, const uint8_t *roles, arena *pool, reading *result)
{
    doubt_notes in = {layout, roles, pool, .result = result};
    bool ok = (!layout->fit.row || (note_loose_headings(&in) && note_unread_columns(&in) &&
                                    note_links_elsewhere(&in) && note_other_tables(&in))) &&
              note_rows_apart(&in);
    buffer_free(&in.text);
    return ok;
}
