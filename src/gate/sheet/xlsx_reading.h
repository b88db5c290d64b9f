/* What the two halves of the workbook's reader share. xlsx_reader.c finds the parts and reads the
 * styles, and xlsx_cells.c reads the shared strings and each sheet's rows. */
#pragma once

#include "gate/sheet/placeholders.h"
#include "gate/sheet/xlsx_number.h"
#include "gate/sheet/xlsx_package.h"
#include "gate/sheet/xlsx_sight.h"

typedef struct listed_sheet {
    struct listed_sheet *next;
    span name;
    const char *part;
    bool is_hidden;
} listed_sheet;

typedef struct {
    xlsx_package package;
    arena scratch;
    workbook_builder out;
    errata_set *errata;
    fault *error;

    span folder;      /* of the part whose relationships are being read */
    hash_map targets; /* of the workbook's relationships, by id */
    hash_map formats; /* those that the workbook defines, by id */
    const char *main_part, *strings_part, *styles_part;
    listed_sheet *first_sheet, *last_sheet;
    bool counts_from_1904;
    formula_results results;
    sheet_sight sight;
    buffer strings; /* of spans */
    buffer styles;  /* of number_formats */
    buffer text;
    uint32_t row_number;
    uint32_t *array_ends; /* for each column, the last row that an array formula fills; or NULL */
} xlsx_reader;

/* For a file of which programs differ in what they show. Returns false. */
static inline bool xlsx_refuse_ambiguous(xlsx_reader *in, const char *problem, span name)
{
    errata_note(in->errata, ERRATUM_CONCEALED_CELLS);
    return fault_set(in->error, "the workbook is damaged: %s %s", problem, text_quote(name).text);
}

/* Visitors of the records of those parts. `reader` is an xlsx_reader. */
bool xlsx_take_shared_string(void *reader, const xml_element *element);
bool xlsx_take_sheet_entry(void *reader, const xml_element *element);
