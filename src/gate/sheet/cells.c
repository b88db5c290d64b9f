#include "gate/sheet/cells.h"

#include "base/pieces.h"
#include "gate/formula/grid.h"
#include "gate/sheet/formula_cells.h"
#include "gate/sheet/xlsx_number.h"

/* How messages speak of one convention. */
typedef struct {
    spelling_reader read;
    const char *noun, *key;
    const char *values[2], *descriptions[2];
    cell_flaw flaw;
} convention_words;

static const convention_words number_words = {
    spelling_read_number, "number", "decimal", {".", ","}, {"a decimal point", "a decimal comma"},
    FLAW_NOT_NUMBER};
static const convention_words date_words = {
    spelling_read_date, "date", "dates", {"dmy", "mdy"}, {"the day first", "the month first"},
    FLAW_NOT_DATE};

static void refuse_uncalculated(cell_reader *in, cell_place place)
{
    buffer *cause = &in->readings[0];
    buffer_clear(cause);
    if (in->unreadable.count == 0)
        formula_cells_add_doubt(cause, place);
    unreadable_add(&in->unreadable, place, FLAW_NO_VALUE,
                   "the formula %s has no stored value, and %s; open the workbook in a spreadsheet "
                   "program and save it, or write the value",
                   text_quote(cell_text(place.in)).text, buffer_string(cause));
}

/* Whether a cell has a value. One with an error, or a formula that gave none, joins the
 * unreadable. */
static bool check_stored(cell_reader *in, cell_place place)
{
    if (place.in->kind == CELL_ERROR)
        unreadable_add(&in->unreadable, place, FLAW_ERROR_VALUE,
                       "it holds the error %s; repair its formula",
                       text_show(cell_text(place.in)).text);
    else if (place.in->kind == CELL_UNCALCULATED)
        refuse_uncalculated(in, place);
    return place.in->kind != CELL_ERROR && place.in->kind != CELL_UNCALCULATED;
}

/* Whether a person sees the cell's value. If not, it joins the unreadable. A format that masks a
 * flag is let by, since it may well show a word or a tick in its place. */
static bool check_in_sight(cell_reader *in, cell_place place, column_type type)
{
    bool is_covered = place.in->is_merged_over && !span_is(cell_text(place.in), "0");
    if (!is_covered && (!place.in->is_masked || type == COLUMN_BOOLEAN))
        return true;
    errata_note(in->errata, ERRATUM_CONCEALED_CELLS);
    unreadable_add(&in->unreadable, place, FLAW_CONCEALED, "it holds %s, %s, or clear the cell",
                   text_quote(cell_text(place.in)).text,
                   is_covered ? "which a merged range covers; unmerge the range"
                              : "which its number format does not show; change the format");
    return false;
}

static void check_flag(cell_reader *in, cell_place place)
{
    span text = cell_text(place.in);
    bool flag;
    if (!spelling_is_dash(text) && !spelling_read_flag(text, &flag))
        unreadable_add(&in->unreadable, place, FLAW_NOT_FLAG, "%s is neither yes nor no",
                       text_quote(text).text);
}

static bool stands_for_no_date(span text, const column_rule *rule)
{
    return spelling_is_dash(text) || (rule->no_date.length && span_equals(text, rule->no_date));
}

/* Whether a formula's number is a date that lacks a date's format. A spreadsheet program gives
 * =B2+5 the format of B2, but a library that writes the file does not. Five digits are the years
 * from 1927 to 2173. */
static bool is_unformatted_date(const cell *in)
{
    span text = cell_text(in);
    return in->is_formula && in->kind == CELL_NUMBER && !in->is_percent &&
           span_take_while(&text, ascii_is_digit).length == 5;
}

static value read_unformatted_date(cell_place place, tree_builder *out)
{
    cell_kind kind;
    xlsx_add_number(&out->spelling, cell_text(place.in), (number_format){.style = SHOWN_DATE},
                    place.row->sheet->exact->counts_from_1904, &kind);
    return builder_spelt(out, VALUE_TEXT);
}

/* Whether a cell is text that must be read as a number or a date, which a workbook's own numbers
 * and dates are not. `rule` is used only for a date. */
static bool needs_reading(cell_place place, column_type type, const column_rule *rule)
{
    if (type == COLUMN_DATE)
        return place.in->kind != CELL_DATE && !is_unformatted_date(place.in) &&
               !stands_for_no_date(cell_text(place.in), rule);
    return type == COLUMN_NUMBER && place.in->kind != CELL_NUMBER;
}

static bool read_both_ways(cell_reader *in, const convention_words *words, cell_place place,
                           bool fits[2])
{
    for (size_t i = 0; i < 2; i++) {
        buffer_clear(&in->readings[i]);
        fits[i] =
            words->read(cell_text(place.in), i ? READING_SECOND : READING_FIRST, &in->readings[i]);
    }
    return (!in->readings[0].failed && !in->readings[1].failed) || fault_out_of_memory(in->error);
}

bool cells_survey(cell_reader *in, cell_place place, const column_rule *rule)
{
    if (!check_stored(in, place) || !check_in_sight(in, place, rule->type))
        return true;
    if (rule->type == COLUMN_BOOLEAN)
        check_flag(in, place);
    if (rule->type != COLUMN_TEXT && place.in->kind == CELL_TEXT &&
        span_holds(cell_text(place.in), SPAN("--")))
        errata_note(in->errata, ERRATUM_TABLE_FORMS);
    if (rule->type == COLUMN_DATE && is_unformatted_date(place.in))
        errata_note(in->errata, ERRATUM_TABLE_FORMS);
    if (!needs_reading(place, rule->type, rule))
        return true;
    convention *seen = rule->type == COLUMN_DATE ? &in->dates : &in->numbers;
    const convention_words *words = rule->type == COLUMN_DATE ? &date_words : &number_words;
    bool fits[2];
    if (!read_both_ways(in, words, place, fits))
        return false;
    if ((fits[0] || fits[1]) && rule->type == COLUMN_DATE &&
        spelling_has_foreign_weekday(cell_text(place.in)))
        errata_note(in->errata, ERRATUM_TABLE_FORMS);
    if (!fits[0] && !fits[1])
        unreadable_add(&in->unreadable, place, words->flaw,
                       "%s is not a %s, which %s must be; correct it, or leave its row out "
                       "with skip_rows under [input]",
                       text_quote(cell_text(place.in)).text, words->noun,
                       text_show(rule->field).text);
    for (size_t i = 0; i < 2; i++)
        if (!fits[i] && !seen->misfits[i].in)
            seen->misfits[i] = place;
    if (!seen->doubt.in && fits[0] && fits[1] &&
        !span_equals(buffer_span(&in->readings[0]), buffer_span(&in->readings[1])))
        seen->doubt = place;
    return true;
}

bool cells_can_read(cell_reader *in, cell_place place, const column_rule *rule)
{
    span text = cell_text(place.in);
    bool flag;
    if (place.in->kind == CELL_ERROR || place.in->kind == CELL_UNCALCULATED)
        return false;
    if (rule->type == COLUMN_BOOLEAN)
        return spelling_is_dash(text) || spelling_read_flag(text, &flag);
    return !needs_reading(place, rule->type, rule) ||
           spelling_fits(rule->type == COLUMN_DATE ? spelling_read_date : spelling_read_number,
                         text, &in->readings[0]);
}

static bool refuse_mixture(cell_reader *in, const convention *seen, const convention_words *words)
{
    size_t later = cell_offset(seen->misfits[1]) > cell_offset(seen->misfits[0]);
    cell_place other = seen->misfits[!later];
    return cell_refuse(seen->misfits[later], in->error,
                       "%s has %s, but %s in cell %s has %s; no one reading fits the file, so "
                       "correct the cells (%s under [input] says which is meant)",
                       text_quote(cell_text(seen->misfits[later].in)).text,
                       words->descriptions[!later], text_quote(cell_text(other.in)).text,
                       cell_name(other.row, other.in->column).text, words->descriptions[later],
                       words->key);
}

static bool refuse_doubt(cell_reader *in, cell_place place, const convention_words *words)
{
    bool fits[2];
    return read_both_ways(in, words, place, fits) &&
           cell_refuse(place, in->error,
                       "%s could be %s or %s, and no other cell tells which; set %s = \"%s\" or "
                       "%s = \"%s\" under [input]",
                       text_quote(cell_text(place.in)).text,
                       text_show(buffer_span(&in->readings[0])).text,
                       text_show(buffer_span(&in->readings[1])).text, words->key, words->values[0],
                       words->key, words->values[1]);
}

static bool settle(cell_reader *in, convention *seen, const convention_words *words)
{
    if (seen->reading != READING_UNSAID) {
        size_t stated = seen->reading == READING_SECOND;
        cell_place misfit = seen->misfits[stated];
        return !misfit.in ||
               cell_refuse(misfit, in->error, "%s is not a %s with %s, as [input] %s = \"%s\" says",
                           text_quote(cell_text(misfit.in)).text, words->noun,
                           words->descriptions[stated], words->key, words->values[stated]);
    }
    if (seen->misfits[0].in && seen->misfits[1].in)
        return refuse_mixture(in, seen, words);
    if (!seen->misfits[0].in && !seen->misfits[1].in && seen->doubt.in)
        return refuse_doubt(in, seen->doubt, words);
    seen->reading = seen->misfits[0].in ? READING_SECOND : READING_FIRST;
    return true;
}

bool cells_settle(cell_reader *in)
{
    return unreadable_check(&in->unreadable, in->errata, in->error) &&
           settle(in, &in->numbers, &number_words) && settle(in, &in->dates, &date_words);
}

/* Makes a value of what the builder has spelt. Most cells are already spelt that way, and need no
 * copy. */
static value respelt(tree_builder *out, value_kind kind, span text)
{
    if (!span_equals(buffer_span(&out->spelling), text))
        return builder_spelt(out, kind);
    buffer_clear(&out->spelling);
    return value_make(kind, text.bytes, text.length, out->offset);
}

static column_type type_of(const cell *in, column_type declared)
{
    if (declared != COLUMN_AS_STORED)
        return declared;
    if (in->kind == CELL_FLAG)
        return COLUMN_BOOLEAN;
    return in->kind == CELL_NUMBER ? COLUMN_NUMBER : COLUMN_TEXT;
}

bool cells_read_number(cell_reader *in, cell_place place, const column_rule *rule, decimal *number)
{
    if (type_of(place.in, rule->type) != COLUMN_NUMBER)
        return false;
    if (!needs_reading(place, COLUMN_NUMBER, NULL))
        return decimal_parse(cell_text(place.in), number);
    buffer *spelt = &in->readings[in->numbers.reading == READING_SECOND];
    buffer_clear(spelt);
    return spelling_read_number(cell_text(place.in), in->numbers.reading, spelt) &&
           !spelt->failed && decimal_parse(buffer_span(spelt), number);
}

static value read_list(cell_reader *in, cell_place place, bool as_links, tree_builder *out)
{
    value list = {0};
    if (!spelling_read_list(cell_text(place.in), as_links, in->errata, out, &list))
        unreadable_add(&in->unreadable, place, FLAW_LAG,
                       "%s has a lag that is not in hours, days or weeks, as in A1020SS+2d",
                       text_quote(cell_text(place.in)).text);
    return list;
}

value cells_read(cell_reader *in, cell_place place, const column_rule *rule, tree_builder *out)
{
    span text = cell_text(place.in);
    column_type type = type_of(place.in, rule->type);
    value_kind kind = type == COLUMN_NUMBER ? VALUE_NUMBER : VALUE_TEXT;
    out->offset = cell_offset(place);
    if (needs_reading(place, type, rule)) {
        if (type == COLUMN_NUMBER)
            spelling_read_number(text, in->numbers.reading, &out->spelling);
        else
            spelling_read_date(text, in->dates.reading, &out->spelling);
        return respelt(out, kind, text);
    }
    if (type == COLUMN_DATE && is_unformatted_date(place.in))
        return read_unformatted_date(place, out);
    if (type == COLUMN_DATE ? stands_for_no_date(text, rule)
                            : type == COLUMN_BOOLEAN && spelling_is_dash(text))
        return builder_null(out);
    bool flag;
    if (type == COLUMN_BOOLEAN && spelling_read_flag(text, &flag))
        return builder_flag(out, flag);
    if (type == COLUMN_LIST || type == COLUMN_LINKS)
        return read_list(in, place, type == COLUMN_LINKS, out);
    return value_make(kind, text.bytes, text.length, out->offset);
}

void cells_free(cell_reader *in)
{
    buffer_free(&in->readings[0]);
    buffer_free(&in->readings[1]);
}
