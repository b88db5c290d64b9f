#include "gate/sheet/notes.h"

#include "model/show.h"

/* A note that lists rows, columns or sheets, while it is being written. It is placed at `first`. */
typedef struct {
    buffer text;
    const sheet_row *first;
} left_out;

static void start_clause(left_out *note, const sheet_row *row, const char *words)
{
    buffer_printf(&note->text, "%s%s", note->text.length ? "; " : "", words);
    note->first = note->first ? note->first : row;
}

/* Some of a sheet's rows: those with the role `wanted`, or all of them if there are no `roles`. */
typedef struct {
    const sheet_row *rows;
    size_t count;
    const uint8_t *roles;
    row_role wanted;
    bool wants_hidden; /* in place of one role: the hidden rows that are read */
} row_choice;

static bool is_chosen(row_choice choice, size_t index)
{
    if (choice.wants_hidden)
        return index < choice.count && choice.rows[index].is_hidden &&
               role_is_read(choice.roles[index]);
    return index < choice.count && (!choice.roles || choice.roles[index] == choice.wanted);
}

/* Adds the numbers of the chosen rows, as in "rows 3-5, 9 (subtotal)". */
static void add_rows(left_out *note, row_choice choice, const char *cause)
{
    size_t chosen = 0;
    for (size_t i = 0; i < choice.count; i++)
        chosen += is_chosen(choice, i);
    listing stretches = {.out = &note->text, .separator = ", "};
    for (size_t i = 0; i < choice.count; i++) {
        if (!is_chosen(choice, i))
            continue;
        const sheet_row *first = &choice.rows[i];
        while (is_chosen(choice, i + 1))
            i++;
        if (stretches.count == 0)
            start_clause(note, first, chosen == 1 ? "row " : "rows ");
        if (!listing_next(&stretches))
            continue;
        buffer_add_count(&note->text, first->number);
        if (first != &choice.rows[i])
            buffer_printf(&note->text, "-%u", choice.rows[i].number);
    }
    listing_finish(&stretches);
    if (chosen && cause)
        buffer_printf(&note->text, " (%s)", cause);
}

static void add_other_sheets(left_out *note, const table_layout *layout)
{
    listing names = {.out = &note->text, .separator = ", "};
    for (const sheet *each = layout->book->first_sheet; each; each = each->next) {
        if (each == layout->sheet || each->count == 0)
            continue;
        if (names.count == 0)
            start_clause(note, each->rows, "sheet ");
        if (listing_next(&names))
            buffer_printf(&note->text, "%s%s", text_quote(each->name).text,
                          each->is_hidden ? " (hidden)" : "");
    }
    listing_finish(&names);
}

static bool note_left_out(const table_layout *layout, const table_roles *sorted, arena *pool,
                          reading *result)
{
    const uint8_t *roles = sorted->each;
    static const char *const causes[] = {
        [ROW_TOTAL] = "the total",
        [ROW_SUBTOTAL] = "subtotal",
        [ROW_SKIPPED] = "skip_rows",
        [ROW_REPEATED_HEADER] = "the header again",
        [ROW_BESIDE] = "nothing in the mapped columns",
        [ROW_SPARE] = "spare",
        [ROW_HEADING] = "heading",
        [ROW_APART] = "after the end of the table",
        [ROW_LABELLED] = "read by their labels",
    };
    left_out note = {0};
    size_t count = (size_t)(layout->end - layout->body);
    size_t above = layout->header ? (size_t)(layout->header - layout->sheet->rows) : 0;
    add_rows(&note, (row_choice){.rows = layout->sheet->rows, .count = above}, "above the header");
    for (size_t role = ROW_TOTAL; role < COUNT_OF(causes); role++)
        add_rows(&note, (row_choice){layout->body, count, roles, .wanted = (row_role)role},
                 causes[role]);
    add_other_sheets(&note, layout);
    bool ok =
        !note.text.failed &&
        (!note.first || reading_add_note(result, pool, NOTE_LEFT_OUT, note.first->offset,
                                         "left out of the list: %s", buffer_string(&note.text)));
    buffer_free(&note.text);
    if (!ok || !layout->mapping->total_where || sorted->total_aside.in ||
        memchr(roles, ROW_TOTAL, count))
        return ok;
    return reading_add_note(result, pool, NOTE_NO_TOTAL, layout->end[-1].offset,
                            "the sheet has no total row, so there is no total to check");
}

static void add_hidden_columns(left_out *note, const table_layout *layout)
{
    listing names = {.out = &note->text, .separator = ", "};
    for (size_t i = 0; layout->header && i < layout->rules.count; i++) {
        const cell *title = layout_cell(layout, layout->header, i).in;
        if (!title && layout->body - 1 != layout->header)
            title = layout_cell(layout, layout->body - 1, i).in;
        if (!title || !title->is_in_hidden_column)
            continue;
        if (names.count == 0)
            start_clause(note, layout->header, "column ");
        if (listing_next(&names))
            buffer_add_string(&note->text, column_name(title->column).text);
    }
    listing_finish(&names);
}

/* Notes the hidden rows and columns that were read. Rows that a filter or a folded group hides are
 * read because the sheet's own sums still count them. */
static bool note_hidden(const table_layout *layout, const uint8_t *roles, arena *pool,
                        reading *result)
{
    left_out note = {0};
    size_t count = (size_t)(layout->end - layout->body);
    add_rows(&note, (row_choice){layout->body, count, roles, .wants_hidden = true}, NULL);
    add_hidden_columns(&note, layout);
    if (note.first)
        errata_note(layout->errata, ERRATUM_CONCEALED_CELLS);
    bool ok = !note.text.failed &&
              (!note.first ||
               reading_add_note(result, pool, NOTE_LEFT_OUT, note.first->offset,
                                "hidden, but read like any other: %s", buffer_string(&note.text)));
    buffer_free(&note.text);
    return ok;
}

/* Notes a number or a date that could have come from the unread column with this heading. */
static bool note_choice(const table_layout *layout, const cell *unread, arena *pool,
                        reading *result)
{
    size_t penalty;
    for (const heading *each = headings_find(&layout->headings, cell_text(unread), &penalty); each;
         each = each->next) {
        const column_rule *rule = &layout->rules.each[each->rule];
        cell_place chosen = layout_cell(layout, layout->header, each->rule);
        if (chosen.in && rule_holds_figures(rule))
            return reading_add_note(
                result, pool, NOTE_COLUMN_CHOSEN, cell_offset(chosen),
                "%s was read from the column %s, not %s%s; to choose, give its %s under "
                "[input.columns]",
                text_show(rule->field).text, text_quote(cell_text(chosen.in)).text,
                cell_is_concealed(unread) ? "the hidden " : "", text_quote(cell_text(unread)).text,
                cell_is_concealed(unread) ? "letter as column" : "header");
    }
    return true;
}

/* Notes the optional columns that were not found, with the headings that were not read. One under a
 * heading that is not known would otherwise go unchecked in silence. */
static bool note_absent(const table_layout *layout, buffer *unread, arena *pool, reading *result)
{
    buffer names = {0};
    listing absent = {.out = &names, .separator = ", "};
    for (size_t i = 0; i < layout->rules.count; i++)
        if (layout->places[i] == NO_COLUMN && !layout->rules.each[i].if_absent &&
            listing_next(&absent))
            buffer_add_string(&names, text_show(layout->rules.each[i].field).text);
    listing_finish(&absent);
    /* A report of a register shows its owners and due dates, even where no rule sees them. */
    const char *verb = layout->mapping->kind == TABLE_REGISTER ? "checked" : "read";
    bool ok =
        !names.failed && (absent.count == 0 || unread->length == 0 ||
                          reading_add_note(result, pool, NOTE_COLUMN_ABSENT, layout->header->offset,
                                           "no column was found for %s, and these were not %s: %s",
                                           buffer_string(&names), verb, buffer_string(unread)));
    buffer_free(&names);
    return ok;
}

static bool note_columns(const table_layout *layout, arena *pool, reading *result)
{
    const bool *is_read = layout_columns_read(layout, pool);
    buffer names = {0};
    listing unread = {.out = &names, .separator = ", "};
    bool ok = is_read != NULL;
    for (size_t i = 0; ok && i < layout->header->count; i++) {
        const cell *each = &layout->header->cells[i];
        if (is_read[each->column])
            continue;
        if (listing_next(&unread))
            buffer_add_string(&names, text_quote(cell_text(each)).text);
        ok = note_choice(layout, each, pool, result);
    }
    listing_finish(&unread);
    ok = ok && !names.failed && note_absent(layout, &names, pool, result);
    buffer_free(&names);
    return ok;
}

bool notes_on_table(const table_layout *layout, const table_roles *roles, arena *pool,
                    reading *result)
{
    return (!layout->header || note_columns(layout, pool, result)) &&
           note_hidden(layout, roles->each, pool, result) &&
           note_left_out(layout, roles, pool, result);
}
