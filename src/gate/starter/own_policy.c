#include "gate/starter/own_policy.h"

#include "base/pieces.h"
#include "formats/json_writer.h"
#include "gate/sheet/headings.h"
#include "gate/starter/own_rules.h"

#include <utf8proc.h>

enum { LONGEST_FIELD = 40 };

/* The state of drafting a policy with rules of its own. */
typedef struct {
    sheet_survey seen;
    const char **fields;  /* for each column; NULL if it is left out */
    bool *shares_heading; /* for each column: whether another has the same heading */
    size_t summed, label; /* columns of the total's row, or NO_COLUMN */
    arena pool;
    buffer scratch;
    buffer *out;
} own_draft;

/* Adds a heading as lower-case ASCII words joined by underscores, which an expression can name. */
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

static bool name_column(own_draft *in, size_t index, hash_map *taken)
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
    in->fields[index] = slot ? arena_string(&in->pool, buffer_span(name)) : NULL;
    if (slot)
        *slot = in;
    return in->fields[index] != NULL;
}

/* Fills in `shares_heading`. It asks the reader's own index, so the two agree on which headings are
 * the same. */
static bool find_shared_headings(own_draft *in)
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
        in->shares_heading[i] = found && found->next;
    }
    return true;
}

static bool name_columns(own_draft *in)
{
    hash_map taken;
    in->fields = (const char **)arena_zeroed(&in->pool, in->seen.column_count, sizeof *in->fields);
    in->shares_heading = arena_zeroed(&in->pool, in->seen.column_count, sizeof(bool));
    if (!in->fields || !in->shares_heading || !hash_map_init(&taken, &in->pool, 0) ||
        !find_shared_headings(in))
        return false;
    for (size_t i = 0; i < in->seen.column_count; i++) {
        const column_survey *seen = &in->seen.columns[i];
        const cell *any = seen->heading ? seen->heading : seen->example;
        if (any && !any->is_in_hidden_column && !name_column(in, i, &taken))
            return false;
    }
    return true;
}

/* Sets `summed` and `label`. A total with no label is known by its blank in the fullest column of
 * text. */
static void choose_total_columns(own_draft *in)
{
    const column_survey *seen = in->seen.columns;
    in->summed = in->label = NO_COLUMN;
    for (size_t i = 0; in->seen.total && i < in->seen.column_count; i++) {
        const cell *own = row_cell(in->seen.total, i).in;
        bool is_fuller = in->label == NO_COLUMN || seen[i].filled > seen[in->label].filled;
        if (!in->fields[i])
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

static void add_total_row(own_draft *in)
{
    const char *label = in->fields[in->label];
    const char *summed = in->fields[in->summed];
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

static void add_column(own_draft *in, size_t index)
{
    const column_survey *seen = &in->seen.columns[index];
    buffer_printf(in->out, "%s = { ", in->fields[index]);
    if (seen->heading && !in->shares_heading[index]) {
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

static void add_rows(own_draft *in)
{
    buffer_add_string(in->out, "rows = \"rows\"\n");
    if (in->summed != NO_COLUMN)
        add_total_row(in);
    else if (in->seen.lines < (size_t)(in->seen.end - in->seen.body))
        buffer_add_string(in->out, "skip_rows = \"size(self) < 2\"    # section headings\n");
}

static bool add_all(own_draft *in, const sheet *chosen, bool is_lenient, fault *error)
{
    if (!survey_sheet(chosen, is_lenient, &in->pool, &in->seen) || !name_columns(in))
        return fault_out_of_memory(error);
    choose_total_columns(in);
    add_rows(in);
    buffer_add_string(in->out, "\n[input.columns]\n");
    for (size_t i = 0; i < in->seen.column_count; i++)
        if (in->fields[i])
            add_column(in, i);
    return own_rules_add(in->out, &in->seen, in->fields, in->summed) > 0 ||
           fault_set(error, "no pack fits the table, and no rule holds in all its rows; "
                            "builtin:workbook checks any workbook");
}

bool own_policy_add(buffer *out, const sheet *chosen, bool is_lenient, fault *error)
{
    own_draft in = {.out = out};
    bool ok = add_all(&in, chosen, is_lenient, error);
    out->failed |= in.scratch.failed;
    buffer_free(&in.scratch);
    arena_free(&in.pool);
    return ok;
}
