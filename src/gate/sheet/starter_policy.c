#include "gate/sheet/starter_policy.h"

#include "base/pieces.h"
#include "base/system/file.h"
#include "formats/json_writer.h"
#include "gate/sheet/headings.h"
#include "gate/sheet/layout.h"
#include "gate/sheet/survey.h"
#include "model/show.h"

#include <utf8proc.h>

enum { LONGEST_FIELD = 40 };

typedef struct {
    const char *field; /* NULL if the column is left out */
    bool shares_heading;
} starter_column;

typedef struct {
    sheet_survey seen;
    starter_column *columns;
    size_t summed, label; /* columns of the total's row, or NO_COLUMN */
    arena pool;
    buffer scratch;
    buffer *out;
} starter;

/* Lower-case ASCII words joined by underscores, which is what an expression can name. */
static void add_field_name(buffer *out, span title)
{
    int32_t letters[4 * LONGEST_FIELD];
    title = text_prefix(title, LONGEST_FIELD);
    utf8proc_ssize_t count = utf8proc_decompose(
        (const utf8proc_uint8_t *)title.bytes, (utf8proc_ssize_t)title.length, letters,
        COUNT_OF(letters),
        UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK);
    bool is_after_gap = false;
    for (utf8proc_ssize_t i = 0; count <= (utf8proc_ssize_t)COUNT_OF(letters) && i < count; i++) {
        char c = (char)(letters[i] < 0x80 ? letters[i] : ' ');
        bool is_kept = ascii_is_letter(c) || ascii_is_digit(c);
        if (is_kept && out->length == 0 && ascii_is_digit(c))
            buffer_add_string(out, "column_");
        else if (is_kept && out->length && is_after_gap)
            buffer_add_byte(out, '_');
        if (is_kept)
            buffer_add_byte(out, c);
        is_after_gap = !is_kept;
    }
}

static bool name_column(starter *in, size_t index, hash_map *taken)
{
    const cell *title = in->seen.columns[index].heading;
    buffer *name = &in->scratch;
    buffer_clear(name);
    add_field_name(name, title ? cell_text(title) : SPAN(""));
    if (name->length == 0 || span_is_among(buffer_span(name), "in true false null"))
        buffer_printf(name, "%scolumn_%zu", name->length ? "_" : "", index + 1);
    while (!name->failed && hash_map_get(taken, buffer_span(name)))
        buffer_printf(name, "_%zu", index + 1);
    const void **slot = hash_map_slot(taken, buffer_span(name));
    in->columns[index].field = slot ? arena_string(&in->pool, buffer_span(name)) : NULL;
    if (slot)
        *slot = in;
    return in->columns[index].field != NULL;
}

/* The reader's own index says which headings it could not tell apart. */
static bool find_shared_headings(starter *in)
{
    size_t count = in->seen.column_count;
    column_rule *rules = arena_zeroed(&in->pool, count, sizeof *rules);
    span *names = arena_zeroed(&in->pool, count, sizeof *names);
    for (size_t i = 0; rules && names && i < count; i++) {
        const cell *own = in->seen.columns[i].heading;
        names[i] = own ? cell_text(own) : SPAN("");
        rules[i] = (column_rule){.names = &names[i], .name_count = own != NULL};
    }
    heading_index index;
    if (!rules || !names || !headings_index(&index, (column_rules){rules, count}, &in->pool))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t penalty;
        const heading *found = headings_find(&index, names[i], &penalty);
        in->columns[i].shares_heading = found && found->next;
    }
    return true;
}

static bool name_columns(starter *in)
{
    hash_map taken;
    in->columns = arena_zeroed(&in->pool, in->seen.column_count, sizeof *in->columns);
    if (!in->columns || !hash_map_init(&taken, &in->pool, 0) || !find_shared_headings(in))
        return false;
    for (size_t i = 0; i < in->seen.column_count; i++) {
        const column_survey *seen = &in->seen.columns[i];
        const cell *any = seen->heading ? seen->heading : seen->example;
        if (any && !any->is_in_hidden_column && !name_column(in, i, &taken))
            return false;
    }
    return true;
}

/* A total with no label is known by its blank in the fullest column of text. */
static void choose_total_columns(starter *in)
{
    const column_survey *seen = in->seen.columns;
    in->summed = in->label = NO_COLUMN;
    for (size_t i = 0; in->seen.total && i < in->seen.column_count; i++) {
        const cell *own = row_cell(in->seen.total, i).in;
        bool is_fuller = in->label == NO_COLUMN || seen[i].filled > seen[in->label].filled;
        if (!in->columns[i].field)
            continue;
        if (in->seen.total_label ? own == in->seen.total_label
                                 : !own && seen[i].type == COLUMN_TEXT && is_fuller)
            in->label = i;
        else if (own && seen[i].type == COLUMN_NUMBER && !span_is(cell_text(own), "0"))
            in->summed = i;
    }
    if (in->label == NO_COLUMN)
        in->summed = NO_COLUMN;
}

static void add_total_row(starter *in)
{
    const char *label = in->columns[in->label].field;
    const char *summed = in->columns[in->summed].field;
    buffer *where = &in->scratch;
    buffer_clear(where);
    if (in->seen.total_label) {
        buffer_printf(where, "has(self.%s) && self.%s == ", label, label);
        json_add_safe_text(where, cell_text(in->seen.total_label));
    } else {
        buffer_printf(where, "!has(self.%s) && has(self.%s)", label, summed);
    }
    buffer_add_string(in->out, "total_row = { where = ");
    json_add_safe_text(in->out, buffer_span(where));
    buffer_printf(in->out, ", into = { total = \"%s\" } }\n", summed);
    if (in->seen.columns[in->summed].filled < (size_t)(in->seen.end - in->seen.body))
        buffer_printf(in->out, "skip_rows = \"!has(self.%s)\"    # section headings\n", summed);
}

static void add_setting(buffer *out, const char *key, span text)
{
    if (text.length == 0)
        return;
    buffer_printf(out, "%s = ", key);
    json_add_safe_text(out, text);
    buffer_add_byte(out, '\n');
}

static void add_opening(starter *in, const input *source, const sheet *chosen)
{
    span file = span_of(file_base_name(input_label(source)));
    buffer_printf(
        in->out,
        "# Drafted from %s. Correct the names and types, then add your own rules.\n"
        "# `vetbox convert FILE --policy POLICY` shows what the rules see.\n"
        "#\n"
        "# To take the rules of a bundled policy, put extends = \"builtin:budget\" or the "
        "like in place\n"
        "# of domain, remove rows and the rules, and give the columns that policy's keys.\n"
        "\n[policy]\nname = \"my-table\"\n",
        text_show(file).text);
    buffer_add_string(in->out, "domain = \"general\"\n\n[input]\nrows = \"rows\"\n");
    add_setting(in->out, "sheet", chosen->name);
    add_setting(in->out, "encoding", span_of(source->encoding ? source->encoding : ""));
    buffer_add_string(in->out,
                      "# decimal = \",\"    # or \".\"; needed only if the numbers leave it open\n"
                      "# dates = \"dmy\"    # or \"mdy\"; likewise\n");
    if (in->summed != NO_COLUMN)
        add_total_row(in);
}

static void add_column(starter *in, size_t index)
{
    const column_survey *seen = &in->seen.columns[index];
    buffer_printf(in->out, "%s = { ", in->columns[index].field);
    if (seen->heading && !in->columns[index].shares_heading) {
        buffer_add_string(in->out, "header = ");
        json_add_safe_text(in->out, cell_text(seen->heading));
    } else {
        buffer_printf(in->out, "column = \"%s\"", column_name(index).text);
    }
    if (seen->type != COLUMN_TEXT)
        buffer_printf(in->out, ", type = \"%s\"", seen->type == COLUMN_DATE ? "date" : "number");
    buffer_add_string(in->out, " }");
    if (seen->example)
        buffer_printf(in->out, "    # as in %s",
                      text_quote(text_prefix(cell_text(seen->example), LONGEST_FIELD)).text);
    buffer_add_byte(in->out, '\n');
}

static void add_rules(starter *in)
{
    size_t lines = in->summed != NO_COLUMN ? in->seen.columns[in->summed].filled
                                           : (size_t)(in->seen.end - in->seen.body);
    buffer_add_string(in->out, "\n[[rule]]\n"
                               "id = \"ROW-001\"\n"
                               "description = \"No row leaves these cells blank\"\n"
                               "severity = \"fail\"\n"
                               "check = \"required\"\n"
                               "params = { scope = \"rows[]\", fields = [");
    for (size_t i = 0, listed = 0; i < in->seen.column_count; i++)
        if (in->columns[i].field && in->seen.columns[i].filled >= lines)
            buffer_printf(in->out, "%s\"%s\"", listed++ ? ", " : "", in->columns[i].field);
    buffer_add_string(in->out, "] }\n");
    if (in->summed != NO_COLUMN)
        buffer_printf(
            in->out,
            "\n[[rule]]\n"
            "id = \"ROW-002\"\n"
            "description = \"The rows add up to the total\"\n"
            "severity = \"fail\"\n"
            "check = \"sum_equals\"\n"
            "params = { items = \"rows\", field = \"%s\", total = \"total\", tolerance = 0 }\n",
            in->columns[in->summed].field);
}

static const sheet *choose_sheet(const workbook *book, const char *name, fault *error)
{
    const sheet *chosen = NULL;
    sheet_choice choice = layout_choose_sheets(book, span_of(name ? name : ""));
    for (const sheet *each = book->first_sheet; each; each = each->next)
        if (layout_may_use(choice, each) && (!name || each->name.length) &&
            each->count > (chosen ? chosen->count : 0))
            chosen = each;
    if (!chosen)
        layout_refuse_sheet(book, choice.wanted, error);
    return chosen;
}

static void add_hidden_sheets(buffer *out, const workbook *book, const sheet *chosen)
{
    listing names = {.out = out, .separator = ", "};
    for (const sheet *each = book->first_sheet; each; each = each->next) {
        if (!each->is_hidden || !each->count || each == chosen)
            continue;
        buffer_add_string(out, names.count ? "" : "# These hidden sheets were passed over: ");
        if (listing_next(&names))
            buffer_add_string(out, text_quote(each->name).text);
    }
    listing_finish(&names);
    buffer_add_string(out, names.count ? "\n" : "");
}

static bool start_from_sheet(starter *in, const input *source, const workbook *book,
                             const sheet *chosen)
{
    if (!survey_sheet(chosen, &in->pool, &in->seen) || !name_columns(in))
        return false;
    choose_total_columns(in);
    add_opening(in, source, chosen);
    add_hidden_sheets(in->out, book, chosen);
    buffer_add_string(in->out, "\n[input.columns]\n");
    for (size_t i = 0; i < in->seen.column_count; i++)
        if (in->columns[i].field)
            add_column(in, i);
    add_rules(in);
    return !in->scratch.failed && !in->out->failed;
}

bool starter_policy_write(const input *source, const workbook *book, const char *sheet_name,
                          buffer *out, fault *error)
{
    starter in = {.out = out};
    const sheet *chosen = choose_sheet(book, sheet_name, error);
    bool ok = chosen && (start_from_sheet(&in, source, book, chosen) || fault_out_of_memory(error));
    buffer_free(&in.scratch);
    arena_free(&in.pool);
    return ok;
}
