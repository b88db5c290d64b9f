/* Reads a CSV file or a workbook as a tree for the rules. Its cells are read first, and then the
 * table among them is found and mapped, as the policy's [input] says.
 *
 * Start with workbook.h for the cells, mapping.h for [input], and read_table() in read.c. That and
 * open.c take these steps, each in the files that are named:
 *
 *   1. Bytes to cells: csv_reader, markdown_cells, or xlsx_reader with the other xlsx_* files,
 *      zip_archive, range and formula_cells.
 *   2. The sheet, the header and the columns: layout. It matches exact headings through
 *      header_search and headings, and looser ones through header_choice, header_fit, header_claims
 *      and heading_words. If that fails, header_errors and column_guess say what to try.
 *   3. The role of each row, such as line or total: roles, with row_signs and table_end.
 *   4. Values outside the table: labels, and summary for those on other sheets.
 *   5. Cells to typed values: used_cells and cells, which read text through spelling.h. What cannot
 *      be read, or is refused by percentages, is gathered in unreadable.
 *   6. What the tree gains beside the rows: sums, markups, task_rows and table_legend.
 *   7. What the user is told of all this: notes, doubt_notes and unread_columns.
 *
 * Steps 2 to 4 look at cells through evidence.h, which need not know how the file spells its
 * numbers. A policy that judges every cell takes only step 1, and gets the tree of cell_tree.h.
 *
 * In this folder a rule is a column_rule, which maps one field, unless it is called the policy's. A
 * table "of some kind" is one whose [input] gives a `kind`. */
#pragma once

#include "gate/sheet/layout.h"
#include "gate/sheet/open.h"

/* Finds the table among the cells, and maps it. The result lives in `pool`, and points into the
 * cells and the mapping. */
bool table_read(const workbook *book, read_options options, arena *pool, reading *result,
                fault *error);

/* The same from the bytes of a file. */
bool csv_table_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
bool xlsx_table_read(span bytes, read_options options, arena *pool, reading *result, fault *error);

/* Makes `mapping` state the decimal mark and the order of day and month that the cells show. */
bool table_settle_spelling(const workbook *book, table_mapping *mapping, arena *pool, fault *error);
