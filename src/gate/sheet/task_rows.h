/* What a table of tasks leaves unsaid: which task a link means, and a milestone's other date. */
#pragma once

#include "formats/builder.h"
#include "gate/sheet/roles.h"

/* What the entries in a column of links name a task by. */
typedef enum { LINKS_BY_ID, LINKS_BY_POSITION, LINKS_BY_NAME } link_targets;

/* What is known of a table of tasks. For any other table, every rule here is NO_COLUMN. */
typedef struct {
    const table_layout *layout;
    size_t id, name, start, end, links; /* the rules of those fields, or NO_COLUMN */
    size_t duration_column;             /* found by its heading, whether it is mapped or not */
    bool is_of_p6;                      /* its header is that of an export from P6 */
    link_targets targets;
    hash_map rows_by_target; /* unless links are by id */
} task_table;

/* Finds what the links name, with a note in `result` if that is not ids. Returns false when memory
 * runs out. */
bool task_table_start(task_table *tasks, const table_layout *layout, const uint8_t *roles,
                      arena *pool, reading *result);

/* The cell to read for a rule whose own is blank: a milestone's one date. It may be blank too. */
cell_place task_cell_in_place_of(const task_table *tasks, const sheet_row *row, size_t rule);

/* The links of a row, each with the id of its task. One that leads nowhere stays as it is. */
value task_links_by_id(const task_table *tasks, value links, tree_builder *out);

/* The id of a row that has no column for one, such as "row 12". */
value row_number_as_id(const sheet_row *row, tree_builder *out);
