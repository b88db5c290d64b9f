#include "gate/sheet/used_cells.h"

#include "base/pieces.h"
#include "gate/sheet/footer_rows.h"
#include "gate/sheet/formula_cells.h"
#include "model/show.h"

/* Whether a row with this role gives the rule's field. A total's row has its label wherever there
 * was room, so only the columns that it totals count. */
static bool is_used(const used_cells *in, row_role role, const column_rule *rule)
{
    if (role == ROW_TOTAL)
        return mapping_totals(in->layout->mapping, rule->field);
    return role == ROW_LINE ||
           (role == ROW_SUBTOTAL && (rule->type == COLUMN_NUMBER || rule->type == COLUMN_TEXT));
}

static bool stands_for_blank(const column_rule *rule, const cell *in)
{
    for (size_t i = 0; i < rule->blank_count; i++)
        if (span_equals_ignoring_case(rule->blanks[i], cell_text(in)))
            return true;
    return false;
}

/* Whether a cell among the numbers of a subtotal or a total is that row's label. */
static bool is_label(const used_cells *in, row_role role, const column_rule *rule, const cell *own)
{
    bool may_be = role == ROW_SUBTOTAL || (role == ROW_TOTAL && in->layout->mapping->kind &&
                                           spelling_speaks_of_total(cell_text(own)));
    return may_be && ascii_is_letter(own->bytes[0]) && rule->type == COLUMN_NUMBER &&
           !spelling_currency(cell_text(own)).length;
}

cell_place used_cell(const used_cells *in, const sheet_row *row, size_t index)
{
    const column_rule *rule = &in->layout->rules.each[index];
    row_role role = in->roles.each[row - in->layout->body];
    cell_place place = layout_cell(in->layout, row, index);
    if (!place.in && role == ROW_LINE)
        place = task_cell_in_place_of(&in->tasks, row, index);
    const cell *stray = role == ROW_LINE ? footer_stray_name(in->layout, row) : NULL;
    if (stray && (place.in == stray || span_is(rule->field, "description")))
        place.in = place.in ? NULL : stray;
    bool is_read = place.in && is_used(in, role, rule) && !is_label(in, role, rule, place.in) &&
                   !stands_for_blank(rule, place.in);
    return (cell_place){row, is_read ? place.in : NULL};
}

const sheet_row *used_cells_total_row(const used_cells *in)
{
    const table_layout *layout = in->layout;
    const uint8_t *role = memchr(in->roles.each, ROW_TOTAL, (size_t)(layout->end - layout->body));
    return role ? layout->body + (role - in->roles.each) : NULL;
}

const column_rule *used_cells_amount(const used_cells *in)
{
    return &in->layout->rules.each[rules_find(in->layout->rules, "amount")];
}

/* The cells of one sort that a note is about. */
typedef struct {
    buffer text;
    listing names;
    cell_place first;
} noted_cells;

/* The state of the survey. */
typedef struct {
    used_cells *in;
    noted_cells unchecked, unneeded;
    cell_place *currencies; /* for each column, its first sign and its first code */
} cell_survey;

static void note_cell(noted_cells *list, cell_place place)
{
    list->names.out = &list->text;
    list->names.separator = ", ";
    list->first = list->first.in ? list->first : place;
    if (listing_next(&list->names))
        buffer_add_string(&list->text, cell_name(place.row, place.in->column).text);
}

/* Refuses a second currency in one column, since dropping the signs would let dollars and euros be
 * added up. `first` has the column's first sign and its first code, which are compared apart
 * because $ and USD may well be the same. */
static void check_currency(used_cells *in, cell_place place, cell_place first[2])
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

static bool survey_cell(cell_survey *job, cell_place place, const column_rule *rule, bool is_needed)
{
    if (place.in->is_unchecked && is_needed)
        note_cell(&job->unchecked, place);
    return cells_survey(&job->in->cells, place, rule);
}

static bool is_kept_as_text(used_cells *in, cell_place place, size_t rule)
{
    return in->is_unneeded[rule] &&
           !cells_can_read(&in->cells, place, &in->layout->rules.each[rule]);
}

static bool survey_row(cell_survey *job, const sheet_row *row)
{
    used_cells *in = job->in;
    for (size_t i = 0; i < in->layout->rules.count; i++) {
        const column_rule *rule = &in->layout->rules.each[i];
        cell_place place = used_cell(in, row, i);
        size_t unreadable = in->cells.unreadable.count;
        if (!place.in)
            continue;
        if (is_kept_as_text(in, place, i))
            note_cell(&job->unneeded, place);
        else if (!survey_cell(job, place, rule, !in->is_unneeded[i]))
            return false;
        else if (rule->type == COLUMN_NUMBER && in->cells.unreadable.count == unreadable)
            check_currency(in, place, &job->currencies[2 * i]);
    }
    return true;
}

static bool survey_all(cell_survey *job)
{
    const used_cells *in = job->in;
    const table_layout *layout = in->layout;
    for (size_t i = 0; i < layout->mapping->labels.count; i++) {
        const column_rule *rule = &layout->mapping->labels.each[i];
        if (in->labels.values[i].in && !survey_cell(job, in->labels.values[i], rule,
                                                    mapping_needs(layout->mapping, rule->field)))
            return false;
    }
    if (in->roles.total_aside.in &&
        !survey_cell(job, in->roles.total_aside, used_cells_amount(in), true))
        return false;
    for (const sheet_row *row = layout->body; row < layout->end; row++)
        if (role_is_read(in->roles.each[row - layout->body]) && !survey_row(job, row))
            return false;
    return true;
}

static bool add_notes(cell_survey *job, arena *pool, reading *result)
{
    buffer *text = &job->unchecked.text;
    listing_finish(&job->unchecked.names);
    listing_finish(&job->unneeded.names);
    if (job->unchecked.first.in) {
        buffer_add_string(text, job->unchecked.names.count > 1 ? ". Of the first, " : ": ");
        formula_cells_add_doubt(text, job->unchecked.first);
        if (!reading_add_note(result, pool, NOTE_UNCHECKED_CELLS, cell_offset(job->unchecked.first),
                              "rules read values that could not be checked, in %s",
                              buffer_string(text)))
            return false;
    }
    if (job->unneeded.first.in) {
        errata_note(job->in->cells.errata, ERRATUM_TABLE_FORMS);
        if (!reading_add_note(result, pool, NOTE_LEFT_OUT, cell_offset(job->unneeded.first),
                              "no rule needs these cells, which cannot be read and stay text: %s",
                              buffer_string(&job->unneeded.text)))
            return false;
    }
    return !text->failed && !job->unneeded.text.failed;
}

bool used_cells_survey(used_cells *in, arena *pool, reading *result)
{
    const table_layout *layout = in->layout;
    bool *is_unneeded = arena_zeroed(pool, layout->rules.count, sizeof *is_unneeded);
    cell_survey job = {in, .currencies =
                               arena_zeroed(pool, 2 * layout->rules.count, sizeof(cell_place))};
    if (!is_unneeded || !job.currencies)
        return fault_out_of_memory(in->cells.error);
    for (size_t i = 0; i < layout->rules.count; i++)
        is_unneeded[i] = !mapping_needs(layout->mapping, layout->rules.each[i].field);
    in->is_unneeded = is_unneeded;
    bool ok = survey_all(&job) &&
              (add_notes(&job, pool, result) || fault_out_of_memory(in->cells.error)) &&
              cells_settle(&in->cells);
    buffer_free(&job.unchecked.text);
    buffer_free(&job.unneeded.text);
    return ok;
}

/* The digit of a rating such as "3 - Possible" or "Major (4)", as a list on a form offers them.
 * Scales differ in their words, so only the digit counts. Any other value is given back as it
 * is. */
static value rating_of(const used_cells *in, size_t rule, value read)
{
    column_rules rules = in->layout->rules;
    span text = read.kind == VALUE_TEXT ? value_span(&read) : SPAN("");
    if (!span_is_among(rules.each[rule].field, "likelihood severity") ||
        rules_find(rules, "likelihood") == NO_COLUMN || text.length < sizeof "1 Low" - 1)
        return read;
    const char *last = text.bytes + text.length - 1;
    size_t digits = 0;
    for (size_t i = 0; i < text.length; i++)
        digits += ascii_is_digit(text.bytes[i]);
    bool leads = ascii_is_digit(text.bytes[0]) && (ascii_is_letter(*last) || *last == ')') &&
                 strchr(" -.:)", text.bytes[1]);
    bool trails = *last == ')' && last[-2] == '(' && ascii_is_digit(last[-1]);
    return digits == 1 && (leads || trails)
               ? value_make(VALUE_TEXT, leads ? text.bytes : last - 1, 1, read.offset)
               : read;
}

value used_cell_read(used_cells *in, cell_place place, size_t rule, tree_builder *out)
{
    if (is_kept_as_text(in, place, rule))
        return cell_as_value(place);
    value read = cells_read(&in->cells, place, &in->layout->rules.each[rule], out);
    if (in->layout->mapping->kind == TABLE_REGISTER)
        return rating_of(in, rule, read);
    return rule == in->tasks.links ? task_links_by_id(&in->tasks, read, out) : read;
}
