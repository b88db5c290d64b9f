#include "gate/sheet/xlsx_reader.h"

#include "base/pieces.h"
#include "gate/formula/calculation.h"
#include "gate/sheet/mapping.h"
#include "gate/sheet/xlsx_reading.h"

static bool read_part(xlsx_reader *in, const char *part, size_t record_depth,
                      bool (*visit)(void *, const xml_element *))
{
    xml_visitor visitor = {
        .visit = visit, .record_depth = record_depth, .context = in, .skips_lines = true};
    return package_read(&in->package, span_of(part), &visitor);
}

/* Whether a relationship's type, which is a URL, ends in this word. */
static bool has_role(const xml_element *relationship, const char *role)
{
    span type = xml_attribute(relationship, "Type");
    span last = type;
    while (type.length)
        last = span_take_until(&type, '/');
    return span_is(last, role);
}

/* The folder of a part, or that above a folder, with its last slash. */
static span folder_of(span path)
{
    path.length -= path.length > 0;
    while (path.length && path.bytes[path.length - 1] != '/')
        path.length--;
    return path;
}

/* The name of the part that a relationship points to, or NULL when memory runs out. */
static const char *target_of(xlsx_reader *in, const xml_element *relationship)
{
    span target = xml_attribute(relationship, "Target");
    span folder = span_take(&target, "/") ? SPAN("") : in->folder;
    folder = span_take(&target, "../") ? folder_of(folder) : folder;
    span_take(&target, "./");
    return arena_printf(&in->scratch, "%.*s%s", (int)folder.length, folder.bytes, target.bytes);
}

/* The name of the part that holds the relationships of `part`, or NULL when memory runs out. It
 * also sets the folder to which their targets are relative. */
static const char *relationships_of(xlsx_reader *in, const char *part)
{
    in->folder = folder_of(span_of(part));
    return arena_printf(&in->scratch, "%.*s_rels/%s.rels", (int)in->folder.length, part,
                        part + in->folder.length);
}

static bool read_relationship(void *reader, const xml_element *element)
{
    xlsx_reader *in = reader;
    const char *part = target_of(in, element);
    const void **slot = part ? hash_map_slot(&in->targets, xml_attribute(element, "Id")) : NULL;
    if (!slot)
        return fault_out_of_memory(in->error);
    if (*slot && strcmp(*slot, part) != 0)
        return xlsx_refuse_ambiguous(in, "two parts have the id", xml_attribute(element, "Id"));
    *slot = part;
    if (has_role(element, "officeDocument"))
        in->main_part = part;
    else if (has_role(element, "sharedStrings"))
        in->strings_part = part;
    else if (has_role(element, "styles"))
        in->styles_part = part;
    return true;
}

static void read_calculation(xlsx_reader *in, const xml_element *settings)
{
    span precision = xml_attribute(settings, "fullPrecision");
    in->is_computed_on_opening |= xml_is_true(xml_attribute(settings, "fullCalcOnLoad"));
    in->exact.book.rounds_as_shown |= precision.length && !xml_is_true(precision);
}

static bool read_workbook_entry(void *reader, const xml_element *element)
{
    xlsx_reader *in = reader;
    if (xml_is(element, "workbookPr"))
        in->exact.book.counts_from_1904 |= xml_is_true(xml_attribute(element, "date1904"));
    if (xml_is(element, "calcPr"))
        read_calculation(in, element);
    if (xml_is(element, "definedName"))
        return xlsx_take_defined_name(in, element);
    if (!xml_is(element, "sheet") || !xml_is(element->parent, "sheets"))
        return true;
    span name = xml_attribute(element, "name");
    const char *part = hash_map_get(&in->targets, xml_attribute(element, "id"));
    if (!part)
        return fault_set(in->error, "the workbook is damaged: the sheet %s is missing",
                         text_quote(name).text);
    listed_sheet *added = arena_alloc(&in->scratch, sizeof *added);
    name.bytes = arena_string(in->out.pool, name);
    if (!added || !name.bytes)
        return fault_out_of_memory(in->error);
    span state = xml_attribute(element, "state");
    bool is_hidden = state.length && !span_equals_ignoring_case(state, SPAN("visible"));
    *added = (listed_sheet){.name = name, .part = part, .is_hidden = is_hidden};
    *(in->last_sheet ? &in->last_sheet->next : &in->first_sheet) = added;
    in->last_sheet = added;
    return xlsx_name_sheet(in, name, in->sheet_count++);
}

static bool find_parts(xlsx_reader *in)
{
    if (package_has(&in->package, SPAN("_rels/.rels")) &&
        !read_part(in, "_rels/.rels", 1, read_relationship))
        return false;
    const char *main = in->main_part;
    const char *dot = main ? strrchr(main, '.') : NULL;
    if (!dot || !span_equals_ignoring_case(span_of(dot), SPAN(".xml")))
        return fault_set(in->error, "this is not an .xlsx workbook; save it as one, or as CSV");
    const char *relationships = relationships_of(in, main);
    if (!relationships || !hash_map_init(&in->targets, &in->scratch, 0))
        return fault_out_of_memory(in->error);
    return read_part(in, relationships, 1, read_relationship) &&
           read_part(in, main, 2, read_workbook_entry);
}

static bool define_format(xlsx_reader *in, span id, span code)
{
    number_format *format = arena_alloc(&in->scratch, sizeof *format);
    const void **slot = format ? hash_map_slot(&in->formats, id) : NULL;
    if (!slot)
        return fault_out_of_memory(in->error);
    *format = number_format_of_code(code);
    *slot = format;
    return true;
}

static bool read_style(void *reader, const xml_element *element)
{
    xlsx_reader *in = reader;
    span id = xml_attribute(element, "numFmtId");
    if (xml_is(element->parent, "numFmts"))
        return define_format(in, id, xml_attribute(element, "formatCode"));
    if (!xml_is(element->parent, "cellXfs"))
        return true;
    const number_format *defined = hash_map_get(&in->formats, id);
    int64_t number;
    span_take_number(&id, &number);
    number_format format = defined ? *defined : number_format_built_in(number);
    buffer_add(&in->styles, (span){(const char *)&format, sizeof format});
    return !in->styles.failed || fault_out_of_memory(in->error);
}

static bool list_table(void *reader, const xml_element *element)
{
    xlsx_reader *in = reader;
    return !has_role(element, "table") ||
           names_add(&in->table_parts, &in->scratch, target_of(in, element)) ||
           fault_out_of_memory(in->error);
}

/* Reads the tables that Excel has defined on a sheet. If the part of one is missing, formulas just
 * do not find its name. */
static bool read_tables(xlsx_reader *in, const listed_sheet *listed)
{
    const char *relationships = relationships_of(in, listed->part);
    in->table_parts.count = 0;
    if (!relationships)
        return fault_out_of_memory(in->error);
    if (package_has(&in->package, span_of(relationships)) &&
        !read_part(in, relationships, 1, list_table))
        return false;
    for (size_t i = 0; i < in->table_parts.count; i++)
        if (package_has(&in->package, span_of(in->table_parts.each[i])) &&
            !read_part(in, in->table_parts.each[i], 0, xlsx_take_table))
            return false;
    return true;
}

static bool read_sheet(xlsx_reader *in, const listed_sheet *listed)
{
    in->row_number = 0;
    in->has_tables = false;
    workbook_add_sheet(&in->out, listed->name, listed->is_hidden);
    if (!xlsx_start_exact_sheet(in) || !read_part(in, listed->part, 2, xlsx_take_sheet_entry) ||
        !xlsx_fill_array_rows(in, UINT32_MAX) || (in->has_tables && !read_tables(in, listed)))
        return false;
    xlsx_end_exact_sheet(in, listed);
    if (sight_mark_cells(&in->sight, &in->out, in->error))
        return true;
    errata_note(in->errata, ERRATUM_CONCEALED_CELLS);
    return false;
}

static bool read_parts(xlsx_reader *in)
{
    if (!hash_map_init(&in->targets, &in->scratch, 0) ||
        !hash_map_init(&in->formats, &in->scratch, 0) || !xlsx_start_names(in))
        return fault_out_of_memory(in->error);
    if (!find_parts(in) || (in->styles_part && !read_part(in, in->styles_part, 2, read_style)) ||
        (in->strings_part && !read_part(in, in->strings_part, 1, xlsx_take_shared_string)))
        return false;
    for (const listed_sheet *each = in->first_sheet; each; each = each->next)
        if (!read_sheet(in, each))
            return fault_add_context(in->error, "sheet %s", text_quote(each->name).text);
    return in->first_sheet ||
           fault_set(in->error, "this is not an .xlsx workbook: it has no sheets");
}

/* Computes the formulas, and gives their values to the cells. A workbook without any needs no grid,
 * unless the policy judges its cells. */
static bool compute(xlsx_reader *in, workbook *book, read_options options)
{
    book->unpacked_bytes = in->package.unpacked;
    if (in->exact.formulas.length == 0 && !in->exact.formulas.failed && !options.mapping->has_cells)
        return true;
    grid *exact = xlsx_finish_grid(in);
    if (!exact)
        return fault_out_of_memory(in->error);
    book->exact = exact;
    for (sheet *each = book->first_sheet; each; each = each->next)
        each->exact = exact;
    if (!calculation_run(exact, options.as_of, book->unpacked_bytes, in->out.pool, in->error))
        return false;
    /* A policy that judges cells reads them from the grid, and needs no table. */
    return options.mapping->has_cells ||
           formula_cells_fill(book, (const formula_home *)in->exact.homes.bytes, in->errata,
                              in->out.pool) ||
           fault_out_of_memory(in->error);
}

const workbook *xlsx_read(span bytes, read_options options, arena *pool, fault *error)
{
    errata_set *met = options.errata;
    xlsx_reader in = {.out = {.pool = pool, .result.format = "xlsx"},
                      .errata = met,
                      .error = error,
                      .folder = SPAN("")};
    bool ok = package_open(&in.package, bytes, &in.scratch, error) && read_parts(&in);
    if (in.package.has_zip64_entries)
        errata_note(met, ERRATUM_WORKBOOK_FORMS);
    if (!ok && in.package.directory.count > in.package.directory.stated_count)
        errata_note(met, ERRATUM_CONCEALED_CELLS);
    package_close(&in.package);
    in.out.failed |= in.text.failed;
    workbook *book = workbook_finish(&in.out, error);
    ok = ok && book && compute(&in, book, options);
    sight_free(&in.sight);
    xlsx_free_exact(&in.exact);
    buffer_free(&in.strings);
    buffer_free(&in.styles);
    buffer_free(&in.text);
    arena_free(&in.scratch);
    return ok ? book : NULL;
}
