/* The formula evaluator. Each line of the input is the formula of one cell, from E1 down, in a
 * workbook that has a few values, a second sheet and a defined name. */
#include "fuzz.h"

#include "base/pieces.h"
#include "gate/readers/read.h"

#define RELATION "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

static const char fixed_parts[] =
    "_rels/.rels\0<Relationships><Relationship Id='a' Type='" RELATION "/officeDocument' "
    "Target='xl/workbook.xml'/></Relationships>\0"
    "xl/_rels/workbook.xml.rels\0<Relationships>"
    "<Relationship Id='a' Type='" RELATION "/worksheet' Target='a.xml'/>"
    "<Relationship Id='b' Type='" RELATION "/worksheet' Target='b.xml'/></Relationships>\0"
    "xl/workbook.xml\0<workbook xmlns:r='" RELATION "'><sheets><sheet name='S' r:id='a'/>"
    "<sheet name='Other one' r:id='b'/></sheets><definedNames>"
    "<definedName name='Rates'>S!$A$1:$A$3</definedName></definedNames></workbook>\0"
    "xl/b.xml\0<worksheet><sheetData><row><c><v>7</v></c><c><f>S!E1</f></c></row></sheetData>"
    "</worksheet>\0"
    "xl/a.xml\0<worksheet><sheetData>";

static const char *const values_of_rows[] = {
    "<c><v>3</v></c><c t='str'><v>Sand</v></c><c t='b'><v>1</v></c>",
    "<c><v>-2.5</v></c><c t='str'><v>12</v></c><c t='e'><v>#N/A</v></c>",
    "<c><v>46447</v></c><c t='str'><v>\xc3\x89t\xc3\xa9</v></c><c><v>1e308</v></c>",
};

static void add_xml_text(buffer *out, span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '<' || text.bytes[i] == '&')
            buffer_add_string(out, text.bytes[i] == '<' ? "&lt;" : "&amp;");
        else if (text.bytes[i])
            buffer_add_byte(out, text.bytes[i]);
    }
}

/* A formula in braces is an array formula that fills two cells. */
static void add_row(buffer *out, size_t row, span formula)
{
    buffer_printf(out, "<row r='%zu'>%s<c r='E%zu'>", row,
                  row <= COUNT_OF(values_of_rows) ? values_of_rows[row - 1] : "", row);
    if (span_take(&formula, "{="))
        buffer_printf(out, "<f t='array' ref='E%zu:F%zu'>", row, row);
    else
        buffer_add_string(out, "<f>");
    span_take(&formula, "=");
    add_xml_text(out, formula);
    buffer_add_string(out, "</f></c></row>");
}

static buffer workbook_of(span formulas)
{
    buffer parts = {0};
    buffer_add(&parts, (span){fixed_parts, sizeof fixed_parts - 1});
    for (size_t row = 1; formulas.length || row <= COUNT_OF(values_of_rows); row++)
        add_row(&parts, row, formulas.length ? span_take_line(&formulas) : SPAN("1"));
    buffer_add_string(&parts, "</sheetData></worksheet>");
    buffer archive = fuzz_zip(buffer_span(&parts));
    buffer_free(&parts);
    return archive;
}

static verdict judge_formulas(span formulas)
{
    buffer archive = workbook_of(formulas);
    input document = input_from_bytes(ROLE_DOCUMENT, SPAN("d.xlsx"), buffer_span(&archive));
    verdict result = fuzz_judge(fuzz_policy("builtin:workbook"),
                                (submission){.document = &document}, formulas.length);
    input_free(&document);
    buffer_free(&archive);
    return result;
}

/* If the workbook around the formulas were refused, no input would reach the evaluator. */
static void demand_sound_workbook(void)
{
    static bool is_shown;
    DEMAND(is_shown || judge_formulas(SPAN("SUM(Rates)")) != VERDICT_ERROR);
    is_shown = true;
}

void fuzz_formulas(span bytes)
{
    demand_sound_workbook();
    judge_formulas(bytes);
}
