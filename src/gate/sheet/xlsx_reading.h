/* What the parts of the workbook's reader share. They make two things at once: the cells as a
 * person sees them, and the exact grid on which formulas are computed.
 *
 * xlsx_reader.c finds the parts of the file and reads the styles, and xlsx_cells.c reads the shared
 * strings and each sheet's rows. xlsx_grid.c and xlsx_names.c fill the grid. */
#pragma once

#include "base/names.h"
#include "gate/formula/grid.h"
#include "gate/sheet/formula_cells.h"
#include "gate/sheet/xlsx_package.h"
#include "gate/sheet/xlsx_sight.h"

/* A sheet as the workbook's main part lists it. */
typedef struct listed_sheet {
    struct listed_sheet *next;
    span name;
    const char *part;
    bool is_hidden;
} listed_sheet;

/* The grid while it grows. */
typedef struct {
    grid book;                      /* all but its lists */
    buffer cells, formulas, sheets; /* those lists */
    buffer homes;                   /* a formula_home for each formula */

    /* The rest is of the sheet in hand. */
    grid_sheet sheet;
    hash_map shared;        /* from a shared formula's number to the index of its first cell's */
    uint32_t *array_owners; /* for each column, the last array that reached it, plus one */
    size_t array_bottom, array_end; /* no array reaches below this row, or into this column */
    uint32_t models[64];            /* by column, the last formula that was no copy, plus one */
} exact_cells;

/* The state of reading one workbook. */
typedef struct {
    xlsx_package package;
    arena scratch;
    workbook_builder out;
    exact_cells exact;
    errata_set *errata;
    fault *error;

    span folder;      /* of the part whose relationships are being read */
    hash_map targets; /* of the workbook's relationships, by id */
    hash_map formats; /* those that the workbook defines, by id */
    const char *main_part, *strings_part, *styles_part;
    name_list table_parts; /* of the sheet in hand */
    listed_sheet *first_sheet, *last_sheet;
    uint32_t sheet_count;
    bool is_computed_on_opening, has_tables; /* the second is of the sheet in hand */
    sheet_sight sight;
    buffer strings;      /* of spans */
    buffer styles;       /* of number_formats */
    buffer text;         /* room for spelling one value */
    uint32_t row_number; /* of the row in hand, from 1 */
} xlsx_reader;

/* Refuses a file that programs would show in different ways, and returns false. */
static inline bool xlsx_refuse_ambiguous(xlsx_reader *in, const char *problem, span name)
{
    errata_note(in->errata, ERRATUM_CONCEALED_CELLS);
    return fault_set(in->error, "the workbook is damaged: %s %s", problem, text_quote(name).text);
}

/* These visit the XML of the shared strings, of a sheet and of a table. `reader` is an
 * xlsx_reader. */
bool xlsx_take_shared_string(void *reader, const xml_element *element);
bool xlsx_take_sheet_entry(void *reader, const xml_element *element);
bool xlsx_take_table(void *reader, const xml_element *element);

/* Copies text into the workbook's pool, and undoes escapes such as _x000D_. */
span xlsx_keep_text(xlsx_reader *in, span written);

/* These enter names in the grid, and are in xlsx_names.c. They fail only when memory runs out, and
 * the first two leave it to the caller to set that error. */
bool xlsx_start_names(xlsx_reader *in);
bool xlsx_index_as(hash_map *among, span key, uint32_t index);
bool xlsx_name_sheet(xlsx_reader *in, span name, uint32_t index);
bool xlsx_take_defined_name(xlsx_reader *in, const xml_element *element);

/* These start and end a sheet of the grid. They and all below are in xlsx_grid.c. */
bool xlsx_start_exact_sheet(xlsx_reader *in);
void xlsx_end_exact_sheet(xlsx_reader *in, const listed_sheet *listed);

/* Adds a cell to the grid, with any formula. Returns whether its stored value is to be shown, which
 * it is not if the formula has yet to give it one. */
bool xlsx_keep_cell(xlsx_reader *in, const xml_element *element, size_t column, operand stored,
                    number_format format);

/* A file may leave out cells that an array fills. These add them: those of the row in hand up to
 * the column `end`, and those of whole rows up to the row `end`. */
bool xlsx_fill_arrays(xlsx_reader *in, size_t column, size_t end);
bool xlsx_fill_array_rows(xlsx_reader *in, uint32_t end);

/* Moves the grid into the workbook's pool. Returns NULL when memory runs out. */
grid *xlsx_finish_grid(xlsx_reader *in);
void xlsx_free_exact(exact_cells *exact);
