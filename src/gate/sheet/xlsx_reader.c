#include "gate/sheet/xlsx_reader.h"

#include "base/names.h"
#include "base/pieces.h"
#include "gate/sheet/xlsx_reading.h"

static bool read_part(xlsx_reader *in, const char *part, size_t record_depth,
                      bool (*visit)(void *, const xml_element *))
{
    xml_visitor visitor = {.visit = visit, .record_depth = record_depth, .context = in};
    return package_read(&in->package, span_of(part), &visitor);
}

static bool has_role(const xml_element *relationship, const char *role)
{
    span type = xml_attribute(relationship, "Type");
    span last = type;
    while (type.length)
        last = span_take_until(&type, '/');
    return span_is(last, role);
}

static bool read_relationship(void *reader, const xml_element *element)
{
    xlsx_reader *in = reader;
    span target = xml_attribute(element, "Target");
    span folder = span_take(&target, "/") || span_take(&target, "../") ? SPAN("") : in->folder;
    span_take(&target, "./");
    const char *part =
        arena_printf(&in->scratch, "%.*s%s", (int)folder.length, folder.bytes, target.bytes);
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
    span on_saving = xml_attribute(settings, "calcOnSave");
    in->results.is_computed_on_opening |= xml_is_true(xml_attribute(settings, "fullCalcOnLoad"));
    in->results.is_never_computed |= span_is(xml_attribute(settings, "calcMode"), "manual") &&
                                     on_saving.length && !xml_is_true(on_saving);
}

static bool read_workbook_entry(void *reader, const xml_element *element)
{
    xlsx_reader *in = reader;
    if (xml_is(element, "workbookPr"))
        in->counts_from_1904 |= xml_is_true(xml_attribute(element, "date1904"));
    if (xml_is(element, "calcPr"))
        read_calculation(in, element);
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
    return true;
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
    const char *name = strrchr(main, '/') ? strrchr(main, '/') + 1 : main;
    in->folder = span_between(main, name);
    const char *relationships =
        arena_printf(&in->scratch, "%.*s_rels/%s.rels", (int)in->folder.length, main, name);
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

static bool read_sheet(xlsx_reader *in, const listed_sheet *listed)
{
    in->row_number = 0;
    in->array_ends = NULL;
    workbook_add_sheet(&in->out, listed->name, listed->is_hidden);
    if (!read_part(in, listed->part, 2, xlsx_take_sheet_entry))
        return false;
    if (sight_mark_cells(&in->sight, &in->out, in->error))
        return true;
    errata_note(in->errata, ERRATUM_CONCEALED_CELLS);
    return false;
}

static bool read_parts(xlsx_reader *in)
{
    if (!hash_map_init(&in->targets, &in->scratch, 0) ||
        !hash_map_init(&in->formats, &in->scratch, 0))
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

const workbook *xlsx_read(span bytes, errata_set *met, arena *pool, fault *error)
{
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
    const workbook *book = workbook_finish(&in.out, error);
    if (ok && book && placeholders_mark(&in.results, book))
        errata_note(met, ERRATUM_FORMULA_PLACEHOLDER);
    sight_free(&in.sight);
    buffer_free(&in.results.zeros);
    buffer_free(&in.strings);
    buffer_free(&in.styles);
    buffer_free(&in.text);
    arena_free(&in.scratch);
    return ok ? book : NULL;
}
