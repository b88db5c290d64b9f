#include "gate/starter/glance.h"

#include "formats/json_writer.h"
#include "gate/readers/read.h"
#include "gate/readers/readers.h"
#include "gate/schedule/tree_projects.h"
#include "gate/sheet/header_errors.h"
#include "gate/starter/pack_choice.h"

/* How much of a file is shown. A person needs only enough to recognise it. */
enum {
    ROWS_BELOW_HEADER = 20,
    MOST_ROWS = 60,
    MOST_COLUMNS = 100,
    MOST_CELL_CHARACTERS = 200,
    MOST_ENTRIES = 20,
    MOST_KEYS = 50,
    MOST_LEVELS = 4,
};

static const char *comma_unless_first(size_t index)
{
    return index ? "," : "";
}

static void add_row(buffer *out, const sheet_row *row)
{
    buffer_printf(out, "{\"number\":%u,\"cells\":{", row->number);
    for (size_t i = 0; i < row->count && i < MOST_COLUMNS; i++) {
        const cell *each = &row->cells[i];
        buffer_printf(out, "%s\"%s\":", comma_unless_first(i), column_name(each->column).text);
        json_add_safe_text(out, text_prefix(cell_text(each), MOST_CELL_CHARACTERS));
    }
    buffer_add_string(out, "}}");
}

/* Adds the rows from the top to some way below the header, or the last of those if they are
 * many. */
static void add_rows(buffer *out, const sheet *in, const sheet_row *header)
{
    size_t end = (size_t)(header - in->rows) + 1 + ROWS_BELOW_HEADER;
    end = end < in->count ? end : in->count;
    size_t start = end > MOST_ROWS ? end - MOST_ROWS : 0;
    buffer_printf(out, ",\"row_count\":%zu,\"rows\":[", in->count);
    for (size_t i = start; i < end; i++) {
        buffer_add_string(out, comma_unless_first(i - start));
        add_row(out, &in->rows[i]);
    }
    buffer_add_byte(out, ']');
}

/* Whether a header was found with rows below it. The closest thing to one may be a last row that
 * reads "Total". */
static bool has_header(const pack_fit *fit)
{
    return fit->fit.row && header_fit_body(&fit->fit) < sheet_end(fit->fit.row->sheet);
}

static void add_field(buffer *out, const pack_fit *fit, size_t index)
{
    const column_rule *rule = &fit->mapping->columns.each[index];
    const field_place *place = &fit->fit.places[index];
    buffer_add_string(out, "{\"field\":");
    json_add_safe_text(out, rule->field);
    buffer_add_string(out, ",\"usual_heading\":");
    json_add_safe_text(out, rule->name_count ? rule->names[0] : rule->field);
    buffer_printf(out,
                  ",\"required\":%s,\"column\":", rule_must_be_placed(rule) ? "true" : "false");
    if (!has_header(fit) || place->column == NO_COLUMN) {
        buffer_add_string(out, "null,\"guessed\":false}");
        return;
    }
    bool is_guessed = place->rival != NO_COLUMN || place->strength >= CLAIM_BY_CELLS;
    buffer_printf(out, "\"%s\",\"guessed\":%s}", column_name(place->column).text,
                  is_guessed ? "true" : "false");
}

/* Adds the member `table`. `fit` has no row if there is no mapping to look for. */
static void add_table(buffer *out, const sheet *in, const pack_fit *fit)
{
    buffer_add_string(out, ",\"table\":{\"sheet\":");
    json_add_safe_text(out, in->name);
    const sheet_row *header = has_header(fit) ? header_fit_body(&fit->fit) - 1 : in->rows;
    buffer_printf(out, ",\"header_row\":%u", header->number);
    add_rows(out, in, header);
    buffer_add_string(out, ",\"fields\":[");
    for (size_t i = 0; fit->fit.row && i < fit->mapping->columns.count; i++) {
        buffer_add_string(out, comma_unless_first(i));
        add_field(out, fit, i);
    }
    buffer_add_string(out, "]}");
}

static void add_sheet_names(buffer *out, const workbook *book)
{
    size_t count = 0;
    buffer_add_string(out, ",\"sheets\":[");
    for (const sheet *each = book->first_sheet; each; each = each->next) {
        if (!each->count || !each->name.length)
            continue;
        buffer_add_string(out, comma_unless_first(count++));
        json_add_safe_text(out, each->name);
    }
    buffer_add_byte(out, ']');
}

/* Leaves in `best` the sheet where the most columns are found, whether or not they are enough. */
static bool fit_mapping(const table_mapping *mapping, pack_request request, arena *pool,
                        pack_fit *best)
{
    header_fitter fitter;
    bool ok = header_fitter_start(&fitter, mapping, pool);
    bool is_whole = false;
    for (const sheet *each = request.book->first_sheet; ok && each; each = each->next) {
        pack_fit tried = {.mapping = mapping};
        if (!sheet_may_be_used(request.sheets, each))
            continue;
        bool fits = pack_fit_sheet(&fitter, each, true, &tried);
        if (tried.fit.row && (!best->fit.row || fits > is_whole ||
                              (fits == is_whole && tried.fit.placed > best->fit.placed))) {
            *best = tried;
            is_whole = fits;
        }
    }
    header_fitter_free(&fitter);
    return ok && !fitter.lacks_memory;
}

static void add_fit(buffer *out, pack_request request, const pack_fit *fit)
{
    if (fit->pack)
        buffer_printf(out, ",\"pack\":\"%s\"", fit->pack);
    add_sheet_names(out, request.book);
    const sheet *shown_sheet =
        fit->fit.row ? fit->fit.row->sheet : workbook_longest_sheet(request.book, request.sheets);
    add_table(out, shown_sheet, fit);
}

static bool add_likeliest_fit(buffer *out, pack_request request, arena *pool, fault *error)
{
    pack_choice choice = {0};
    bool ok = pack_choice_start(&choice, request, pool, error);
    if (ok) {
        const pack_fit *best = pack_choice_next(&choice);
        add_fit(out, request, best ? best : &(pack_fit){0});
    }
    pack_choice_free(&choice);
    return ok;
}

static bool add_workbook(buffer *out, const input *source, const policy *rules,
                         const registry *known, arena *pool, fault *error)
{
    const workbook *book = workbook_read_unmapped(source, pool, error);
    if (!book)
        return false;
    span wanted = source->sheet ? span_of(source->sheet) : SPAN("");
    pack_request request = {book, sheet_choice_of(book, wanted), .known = known};
    if (!workbook_longest_sheet(book, request.sheets))
        return header_refuse_sheet(book, wanted, error);
    if (!rules)
        return add_likeliest_fit(out, request, pool, error);
    pack_fit fit = {0};
    if (rules->input.table.columns.count && !fit_mapping(&rules->input.table, request, pool, &fit))
        return fault_out_of_memory(error);
    add_fit(out, request, &fit);
    return true;
}

static void add_projects(buffer *out, const value *root)
{
    value projects = tree_projects(root);
    buffer_add_string(out, ",\"projects\":[");
    for (size_t i = 0; i < value_length(&projects); i++) {
        const value *project = value_item(&projects, i);
        const value *date = value_get(project, SPAN("data_date"));
        buffer_printf(out, "%s{\"project\":", comma_unless_first(i));
        json_add_safe_text(out, tree_project_name(project));
        buffer_add_string(out, ",\"data_date\":");
        json_add_safe_text(out, value_is(date, VALUE_TEXT) ? value_span(date) : SPAN(""));
        buffer_add_byte(out, '}');
    }
    buffer_add_byte(out, ']');
}

/* Adds the first few entries of each list and members of each object, with null for all else. */
static void add_outline(buffer *out, const value *node, size_t levels)
{
    bool is_object = node->kind == VALUE_OBJECT;
    if (!levels || !value_is_container(node)) {
        buffer_add_string(out, "null");
        return;
    }
    buffer_add_byte(out, is_object ? '{' : '[');
    for (size_t i = 0; i < value_length(node) && i < (is_object ? MOST_KEYS : MOST_ENTRIES); i++) {
        buffer_add_string(out, comma_unless_first(i));
        if (is_object) {
            json_add_safe_text(out, value_span(value_key_at(node, i)));
            buffer_add_byte(out, ':');
        }
        add_outline(out, value_child_at(node, i), levels - 1);
    }
    buffer_add_byte(out, is_object ? '}' : ']');
}

static bool add_tree(buffer *out, const input *source, arena *pool, fault *error)
{
    reading document;
    if (!read_input(source, (read_options){.encoding = source->encoding}, pool, &document, error))
        return false;
    if (document.family == FAMILY_SCHEDULE) {
        add_projects(out, &document.root);
        return true;
    }
    buffer_add_string(out, ",\"outline\":");
    add_outline(out, &document.root, MOST_LEVELS);
    return true;
}

bool glance_add(buffer *out, const input *source, const policy *rules, const registry *known,
                fault *error)
{
    if (source->unreadable)
        return fault_set(error, "%s", source->unreadable);
    const input_format *format = input_format_of(source);
    buffer_printf(out, "{\"format\":\"%s\",\"family\":\"%s\"", format->name,
                  format_family_name(format->family));
    arena pool = {0};
    bool ok = true;
    if (format->family == FAMILY_SHEET)
        ok = add_workbook(out, source, rules, known, &pool, error);
    else if (!input_format_has_lines(format))
        ok = add_tree(out, source, &pool, error);
    arena_free(&pool);
    buffer_add_byte(out, '}');
    return ok;
}
