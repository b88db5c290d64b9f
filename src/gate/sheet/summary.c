#include "gate/sheet/summary.h"

#include "base/pieces.h"
#include "gate/formula/digits.h"
#include "gate/sheet/footer_rows.h"
#include "gate/sheet/spelling.h"

#include <math.h>

enum { MOST_SUMMARY_ROWS = 300, MOST_SUMMARY_CELLS = 16, LONGEST_NAME = 200, MOST_MEANINGS = 4 };

/* The sums that one name may stand for. A name may head a section, and be a line's too. */
typedef struct {
    double sums[MOST_MEANINGS];
    size_t count;
    bool is_section;
} named_sums;

/* The state of holding summaries against one table. */
typedef struct {
    row_signs signs;
    const uint8_t *roles;
    arena scratch;
    hash_map by_name; /* from the key of a name in the table to its named_sums */
    buffer key;
    double all;               /* the sum of all lines */
    double before_markups;    /* the sum of those up to the last that has a quantity and a rate */
    bool is_only_other_sheet; /* so no other sheet can add to the summary's total */
    tree_builder *out;
} summary_reader;

static bool is_between_words(char c)
{
    return !ascii_is_letter(c) && (unsigned char)c < 0x80;
}

/* A name without its numbers, marks and words such as "Subtotal", in lower case. */
static span key_of(summary_reader *in, span text)
{
    buffer_clear(&in->key);
    for (text = text_prefix(text, LONGEST_NAME); text.length;) {
        span_take_while(&text, is_between_words);
        size_t length = 0;
        while (length < text.length && !is_between_words(text.bytes[length]))
            length++;
        span word = {text.bytes, length};
        if (!span_is_among_ignoring_case(word,
                                         "sub subtotal total totals div division section and for"))
            text_add_folded(&in->key, word);
        text = span_after(text, length);
    }
    return buffer_span(&in->key);
}

static named_sums *sums_named(summary_reader *in, const cell *name)
{
    span key = name && name->kind == CELL_TEXT ? key_of(in, cell_text(name)) : SPAN("");
    const void **slot = key.length ? hash_map_slot(&in->by_name, key) : NULL;
    if (slot && !*slot)
        *slot = arena_zeroed(&in->scratch, 1, sizeof(named_sums));
    in->out->failed |= key.length && (!slot || !*slot);
    return slot ? (named_sums *)*slot : NULL;
}

/* Adds an amount that a name may stand for. The first sum gathers every line of that name, and each
 * of the others is the subtotal of one section. */
static void add_meaning(named_sums *named, double amount, bool is_section)
{
    if (!named)
        return;
    named->sums[0] += is_section ? 0 : amount;
    named->count += named->count == 0;
    if (is_section && named->count < MOST_MEANINGS)
        named->sums[named->count++] = amount;
    named->is_section |= is_section;
}

/* Finds a column such as Division, which repeats a section's name on each of its lines. */
static size_t find_section_column(const table_layout *layout)
{
    for (size_t i = 0; layout->header && i < layout->header->count; i++)
        if (span_is_among_ignoring_case(cell_text(&layout->header->cells[i]),
                                        "division section trade category phase package"))
            return layout->header->cells[i].column;
    return NO_COLUMN;
}

static const cell *name_of_row(summary_reader *in, const sheet_row *row)
{
    const cell *name = layout_field_cell(in->signs.layout, row, in->signs.name);
    for (size_t i = 0; !name && i < row->count; i++)
        name = evidence_is_words(&in->signs.fitter.seen, &row->cells[i]) ? &row->cells[i] : NULL;
    return name;
}

static void index_line(summary_reader *in, const sheet_row *row, size_t section_column,
                       const cell **section)
{
    double amount = row_amount(&in->signs, row);
    const cell *own = section_column == NO_COLUMN ? NULL : row_cell(row, section_column).in;
    *section = own ? own : *section;
    named_sums *named = sums_named(in, *section);
    add_meaning(named, amount, false);
    if (named)
        named->is_section = true;
    named_sums *of_line = sums_named(in, name_of_row(in, row));
    if (of_line != named)
        add_meaning(of_line, amount, false);
    in->all += amount;
    if (row_has_quantity_and_rate(&in->signs, row))
        in->before_markups = in->all;
}

/* Enters the names of the table's lines and sections, with their sums. The policy checks a subtotal
 * by itself, so here its stated amount may stand for its lines. */
static void index_table(summary_reader *in)
{
    const table_layout *layout = in->signs.layout;
    size_t section_column = find_section_column(layout);
    const cell *section = NULL;
    for (const sheet_row *row = layout->body; row < layout->end; row++) {
        row_role role = in->roles[row - layout->body];
        bool has_amount = layout_field_cell(layout, row, in->signs.amount) != NULL;
        if (role == ROW_LINE)
            index_line(in, row, section_column, &section);
        else if (role == ROW_SUBTOTAL || (role == ROW_HEADING && has_amount))
            add_meaning(sums_named(in, name_of_row(in, row)), row_amount(&in->signs, row), true);
        if (role == ROW_SUBTOTAL)
            section = NULL;
        else if (role == ROW_HEADING || role == ROW_SKIPPED || role == ROW_BESIDE)
            section = name_of_row(in, row);
    }
}

/* A row of a summary: its name, and of its figures the one that is nearest to a sum it may mean. */
typedef struct {
    cell_place name, figure;
    double amount, expected;
    double percent, base; /* of a markup */
} summary_row;

/* Keeps `sum` as what the row means, if one of its figures is nearer to that than to any before. */
static void try_sum(summary_reader *in, summary_row *found, double sum)
{
    const sheet_row *row = found->name.row;
    for (const cell *each = found->name.in + 1;
         each < row->cells + row->count && each < row->cells + MOST_SUMMARY_CELLS; each++) {
        double amount;
        if (cell_shows_percent(each) || cell_is_concealed(each) ||
            !evidence_number(&in->signs.fitter.seen, each, &amount) ||
            (found->figure.in && fabs(amount - sum) >= fabs(found->amount - found->expected)))
            continue;
        *found = (summary_row){found->name, {row, each}, amount, .expected = sum};
    }
}

static cell_place first_words(summary_reader *in, const sheet_row *row)
{
    for (size_t i = 0; !row->is_hidden && i < row->count && i < MOST_SUMMARY_CELLS; i++)
        if (evidence_is_words(&in->signs.fitter.seen, &row->cells[i]))
            return (cell_place){row, &row->cells[i]};
    return (cell_place){row, NULL};
}

static const named_sums *find_named(summary_reader *in, cell_place name)
{
    return name.in ? hash_map_get(&in->by_name, key_of(in, cell_text(name.in))) : NULL;
}

/* Whether a label names the total of the costs. "Total area" and "Total per m2" are totals of
 * something else. */
static bool is_plain_total(span text)
{
    bool has_total = spelling_has_word(text, "total subtotal direct");
    for (text = span_take_until(&text, '('); text.length;) {
        span_take_while(&text, is_between_words);
        span word = span_take_while(&text, ascii_is_letter);
        if ((word.length || text.length) &&
            !span_is_among_ignoring_case(
                word, "total grand project estimate estimated cost costs "
                      "amount price bid tender contract works sub subtotal direct"))
            return false;
    }
    return has_total;
}

static void put_figure(tree_builder *out, span key, double figure)
{
    digits_add_general(&out->spelling, figure);
    builder_put(out, key, builder_spelt(out, VALUE_NUMBER));
}

static void add_entry(summary_reader *in, summary_row found)
{
    tree_builder *out = in->out;
    out->offset = cell_offset(found.figure);
    size_t mark = builder_open(out);
    builder_put(out, SPAN("description"), builder_text(out, cell_text(found.name.in)));
    put_figure(out, SPAN("amount"), found.amount);
    put_figure(out, SPAN("sum_of_lines"), digits_round(found.expected, 4, ROUND_NEAREST));
    if (found.percent != 0) {
        put_figure(out, SPAN("percent"), found.percent);
        put_figure(out, SPAN("base"), digits_round(found.base, 4, ROUND_NEAREST));
    }
    builder_add(out, builder_close_object(out, mark));
}

/* What a summary has above a row, in the column of that row's figure. */
typedef struct {
    double figures[MOST_SUMMARY_ROWS];
    double sums[MOST_SUMMARY_ROWS + 1]; /* before each figure, and after the last */
    size_t count;
    double of_known_rows;
} summary_column;

/* Reads the figures above one, with their running sum. A total among them is checked by itself, so
 * the sum goes on from what that states. */
static void read_column_above(summary_reader *in, cell_place figure, summary_column *above)
{
    *above = (summary_column){0};
    for (const sheet_row *row = figure.row->sheet->rows; row < figure.row; row++) {
        cell_place name = first_words(in, row);
        const cell *own = row_cell(row, figure.in->column).in;
        double amount;
        if (!name.in || !evidence_number(&in->signs.fitter.seen, own, &amount) ||
            cell_shows_percent(own))
            continue;
        bool is_known = find_named(in, name) != NULL;
        double sum = above->sums[above->count];
        if (is_plain_total(cell_text(name.in)))
            sum = amount;
        else if (is_known || !spelling_speaks_of_total(cell_text(name.in)))
            sum += amount;
        above->of_known_rows += is_known ? amount : 0;
        above->figures[above->count++] = amount;
        above->sums[above->count] = sum;
    }
}

/* Whether a sum of `rows` figures is that of the table. Each of them may be rounded to a whole
 * unit. */
static bool is_sum_of_table(const summary_reader *in, double sum, size_t rows)
{
    double slack = sum == floor(sum) ? 0.5 * (double)rows : 0.005;
    return fabs(sum - in->all) <= slack || fabs(sum - in->before_markups) <= slack;
}

/* Whether one figure, a run of them, or those that name sections, make up the whole table. */
static bool holds_table(const summary_reader *in, const summary_column *above)
{
    for (size_t last = 0; last < above->count; last++) {
        double run = 0;
        for (size_t first = last + 1; first-- > 0;) {
            run += above->figures[first];
            if (is_sum_of_table(in, run, last - first + 1))
                return true;
        }
    }
    return is_sum_of_table(in, above->of_known_rows, above->count);
}

/* Finds what a summary's total stands for. A summary may add rows of its own, so that may also be
 * the sum of its own column, but only if the whole table is in that column. */
static void try_total(summary_reader *in, summary_row *found)
{
    summary_column above;
    try_sum(in, found, in->all);
    if (!found->figure.in)
        return;
    read_column_above(in, found->figure, &above);
    bool is_partial = spelling_has_word(cell_text(found->name.in), "sub subtotal direct");
    if (holds_table(in, &above) || (is_partial && above.count))
        try_sum(in, found, above.sums[above.count]);
    if (!spelling_has_word(cell_text(found->name.in), "grand") &&
        amounts_are_same(found->amount, in->before_markups))
        try_sum(in, found, in->before_markups);
}

static void try_base(summary_row *found, double base)
{
    double share = copysign(base * found->percent / 100, found->amount);
    if (found->base != 0 && fabs(found->amount - share) >= fabs(found->amount - found->expected))
        return;
    found->base = base;
    found->expected = share;
}

/* Takes a row for a markup if it has a percentage, and after that its only figure. Its base is
 * whichever sum or figure above explains that best. */
static void try_markup(summary_reader *in, summary_row *found)
{
    const sheet_row *row = found->name.row;
    const cell *end = row->cells + row->count;
    const cell *figure = found->name.in + 1;
    figure += figure < end && cell_shows_percent(figure);
    decimal percent;
    if (figure >= end || cell_shows_percent(figure) || !footer_percent_of(figure - 1, &percent) ||
        (figure + 1 < end && !cell_shows_percent(figure + 1) &&
         evidence_is_number(&in->signs.fitter.seen, figure + 1)) ||
        !evidence_number(&in->signs.fitter.seen, figure, &found->amount) || !percent.coefficient)
        return;
    summary_column above;
    found->figure = (cell_place){row, figure};
    digits_read_number(span_of(decimal_show(percent).text), &found->percent);
    read_column_above(in, found->figure, &above);
    try_base(found, in->all);
    for (size_t i = 0; i < above.count; i++) {
        try_base(found, above.sums[i + 1]);
        try_base(found, above.figures[i]);
    }
}

/* Whether a sheet is a summary of the table: it is called one, or it names two sections with a
 * figure each. In the second case the table's names must be most of its rows of figures, or it
 * could be a list of rates or another estimate. */
static bool is_summary(summary_reader *in, const sheet *other)
{
    size_t sections = 0;
    size_t known = 0;
    size_t with_figures = 0;
    if (other->is_hidden || other == in->signs.layout->sheet || other->count > MOST_SUMMARY_ROWS)
        return false;
    for (const sheet_row *row = other->rows; row < sheet_end(other); row++) {
        summary_row found = {.name = first_words(in, row)};
        if (found.name.in)
            try_sum(in, &found, 0);
        const named_sums *named = found.figure.in ? find_named(in, found.name) : NULL;
        with_figures += found.figure.in != NULL;
        known += named != NULL;
        sections += named && named->is_section;
    }
    bool is_called_so = spelling_has_word(other->name, "summary cover recap overview");
    return is_called_so ? sections || (!in->signs.layout->other_header && in->is_only_other_sheet)
                        : sections > 1 && 2 * sections >= known && 2 * known >= with_figures;
}

static void read_sheet(summary_reader *in, const sheet *other)
{
    for (const sheet_row *row = other->rows; row < sheet_end(other); row++) {
        summary_row found = {.name = first_words(in, row)};
        const named_sums *named = find_named(in, found.name);
        if (found.name.in && is_plain_total(cell_text(found.name.in)))
            try_total(in, &found);
        else if (found.name.in && !named)
            try_markup(in, &found);
        else
            for (size_t i = 0; named && i < named->count; i++)
                if (named->sums[i] != 0 || named->count == 1)
                    try_sum(in, &found, named->sums[i]);
        if (found.figure.in && isfinite(found.expected))
            add_entry(in, found);
    }
}

value summary_read(const table_layout *layout, const table_roles *roles, tree_builder *out)
{
    summary_reader in = {.roles = roles->each, .out = out};
    size_t list = builder_open(out);
    if (layout->mapping->kind != TABLE_COSTS || !layout->book->first_sheet->next ||
        rules_find(layout->rules, "quantity") == NO_COLUMN)
        return (value){0};
    bool ok = row_signs_start(&in.signs, layout, &in.scratch) &&
              hash_map_init(&in.by_name, &in.scratch, 0);
    in.is_only_other_sheet = !layout->book->first_sheet->next->next;
    if (ok)
        index_table(&in);
    for (const sheet *each = layout->book->first_sheet; ok && each; each = each->next)
        if (is_summary(&in, each))
            read_sheet(&in, each);
    out->failed |= !row_signs_finish(&in.signs) || !ok || in.key.failed;
    buffer_free(&in.key);
    arena_free(&in.scratch);
    return builder_open(out) > list ? builder_close_list(out, list) : (value){0};
}
