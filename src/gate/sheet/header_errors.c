#include "gate/sheet/header_errors.h"

#include "base/suggest.h"
#include "gate/sheet/column_guess.h"
#include "model/show.h"

#include <stdio.h>

enum { SHOWN_HEADING_CHARACTERS = 24, LONGEST_FLAG_CHARACTERS = 40, MOST_FLAGS = 8 };

/* Whether text can stand between single quotes in a command, and be copied from a message. */
static bool can_be_typed(span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] == '\'' || text.bytes[i] == '\\')
            return false;
    return span_is(text, text_show(text).text) &&
           text_character_count(text) <= LONGEST_FLAG_CHARACTERS;
}

static void add_sheet_flag(buffer *out, const sheet *named)
{
    if (can_be_typed(named->name))
        buffer_printf(out, "--sheet '%s'", text_show(named->name).text);
    else
        buffer_printf(out, "--sheet and the name %s", text_quote(named->name).text);
}

static void add_column_flag(buffer *out, const header_fit *fit, span field, size_t column)
{
    const cell *title = column == NO_COLUMN ? NULL : column_own_heading(fit, column);
    if (title && can_be_typed(cell_text(title)) && can_be_typed(field))
        buffer_printf(out, " --column '%s=%s'", text_show(field).text,
                      text_show(cell_text(title)).text);
    else
        buffer_printf(out, " --column %s=%s", text_show(field).text,
                      column == NO_COLUMN ? "HEADING" : column_name(column).text);
}

/* Adds the flags that would read the sheet, with a guess at each column that is open. */
static void add_flags(buffer *out, header_fitter *fitter, const workbook *book, header_fit *fit)
{
    column_rules rules = fitter->mapping->columns;
    size_t count = 0;
    columns_guess(fitter, fit);
    if (book->first_sheet->next && !fitter->mapping->sheet.length) {
        buffer_add_byte(out, ' ');
        add_sheet_flag(out, fit->row->sheet);
    }
    for (size_t i = 0; i < rules.count && count < MOST_FLAGS; i++) {
        const field_place *place = &fit->places[i];
        if (place->column == NO_COLUMN ? rule_must_be_placed(&rules.each[i])
                                       : place->strength == CLAIM_DOUBTFUL) {
            add_column_flag(out, fit, rules.each[i].field, place->column);
            count++;
        }
    }
}

static void add_misfilled(buffer *out, const column_rule *rule, size_t column)
{
    const char *figures = rule->type == COLUMN_DATE ? "dates" : "numbers";
    buffer_printf(out, " (column %s has the heading, but no %s under it)", column_name(column).text,
                  rule_holds_figures(rule) ? figures : "words");
}

static void add_names(buffer *out, const column_rule *rule)
{
    for (size_t name = 0; name < rule->name_count && name < 2; name++)
        buffer_printf(out, "%s %s", name ? " or" : " (headed",
                      text_quote(text_prefix(rule->names[name], LONGEST_FLAG_CHARACTERS)).text);
    buffer_add_string(out, rule->name_count > 2 ? " or the like)" : ")");
}

/* Adds the fields that have no column, with the headings that the first few would take. */
static void add_missing(buffer *out, column_rules rules, const header_fit *fit)
{
    listing missing = {.out = out, .separator = ", "};
    for (size_t i = 0; i < rules.count; i++) {
        const column_rule *rule = &rules.each[i];
        bool is_there =
            fit->places[i].column != NO_COLUMN && fit->places[i].strength != CLAIM_MISFILLED;
        bool follows_others = rule->if_absent && missing.count == 0 && fit->placed == 0;
        if (is_there || !rule_must_be_placed(rule) || follows_others || !listing_next(&missing))
            continue;
        buffer_add_string(out, text_show(rule->field).text);
        if (fit->places[i].column != NO_COLUMN)
            add_misfilled(out, rule, fit->places[i].column);
        else if (missing.count <= 3 && rule->name_count)
            add_names(out, rule);
    }
    listing_finish(&missing);
    buffer_add_string(out, missing.count ? "" : "lines under its headings");
}

static shown quote_start(span text, size_t characters)
{
    char start[sizeof(int32_t) * LONGEST_FLAG_CHARACTERS + sizeof "..."];
    span kept = text_prefix(text, characters);
    snprintf(start, sizeof start, "%.*s%s", (int)kept.length, kept.bytes,
             kept.length < text.length ? "..." : "");
    return text_quote(span_of(start));
}

static void add_headings(buffer *out, const sheet_row *row)
{
    listing headings = {.out = out, .separator = ", "};
    for (const cell *each = row->cells; each < row->cells + row->count; each++)
        if (listing_next(&headings))
            buffer_add_string(out, quote_start(cell_text(each), SHOWN_HEADING_CHARACTERS).text);
    listing_finish(&headings);
}

static shown describe_column(const header_fit *fit, size_t column)
{
    const cell *title = header_fit_heading(fit, column);
    return quote_start(title ? cell_text(title) : SPAN(""), LONGEST_FLAG_CHARACTERS);
}

/* Adds which two columns could each be one field, and returns the position of the second. */
static position add_doubt(buffer *out, column_rules rules, const header_fit *fit)
{
    size_t rule = 0;
    while (fit->places[rule].rival == NO_COLUMN)
        rule++;
    const field_place *place = &fit->places[rule];
    buffer_printf(out, "cell %s: %s and the heading of column %s, %s, could each be %s",
                  cell_name(fit->row, place->rival).text, describe_column(fit, place->rival).text,
                  column_name(place->column).text, describe_column(fit, place->column).text,
                  text_show(rules.each[rule].field).text);
    return (position){fit->row->line, (uint32_t)place->rival + 1};
}

bool header_refuse(header_fitter *fitter, const workbook *book, header_fit *fit, fault *error)
{
    buffer words = {0};
    position at = {fit->row->line, 1};
    if (fit->is_complete) {
        at = add_doubt(&words, fitter->mapping->columns, fit);
    } else {
        buffer_printf(&words, "no header was found: the closest row, at %s, lacks ",
                      cell_name(fit->row, fit->row->cells[0].column).text);
        add_missing(&words, fitter->mapping->columns, fit);
    }
    buffer_add_string(&words, ". The row has ");
    add_headings(&words, fit->row);
    buffer_add_string(&words, ". Say which to read, as in");
    size_t length = words.length;
    add_flags(&words, fitter, book, fit);
    buffer_add_string(&words, words.length == length ? " --column FIELD=HEADING" : "");
    fault_at(error, at, "%s (or under [input.columns], which `vetbox init --from FILE` drafts)",
             buffer_string(&words));
    if (words.failed)
        fault_out_of_memory(error);
    buffer_free(&words);
    return false;
}

bool header_refuse_two_sheets(const sheet *first, const sheet *second, fault *error)
{
    buffer flags = {0};
    add_sheet_flag(&flags, first);
    buffer_add_string(&flags, " or ");
    add_sheet_flag(&flags, second);
    fault_set(
        error,
        "the sheets %s and %s could each be the table; give %s, or name one as sheet under [input]",
        text_quote(first->name).text, text_quote(second->name).text, buffer_string(&flags));
    if (flags.failed)
        fault_out_of_memory(error);
    buffer_free(&flags);
    return false;
}

bool header_tell_of_hidden(const sheet *hidden, fault *error)
{
    fault cause = *error;
    return hidden && cause.kind == FAULT_BAD_INPUT &&
           fault_at(
               error, cause.at,
               "%s. The hidden sheet %s was passed over; unhide it, or name it with --sheet or "
               "as sheet under [input]",
               cause.message, text_quote(hidden->name).text);
}

bool header_refuse_sheet(const workbook *book, span wanted, fault *error)
{
    sheet_choice choice = sheet_choice_of(book, wanted);
    suggestion hint = {.typed = wanted};
    for (const sheet *each = book->first_sheet; each; each = each->next) {
        if (sheet_is_passed_over(choice, each)) {
            fault_set(error, "no sheet%s in sight has anything in it",
                      wanted.length ? " of that name" : "");
            return header_tell_of_hidden(each, error);
        }
        if (each->count)
            suggestion_offer(&hint, each->name);
    }
    return fault_set(error, "the workbook has no sheet %s with anything in it%s",
                     text_quote(wanted).text, suggestion_or_choices(&hint).text);
}
