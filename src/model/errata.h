/* Errata: the corrections of result that vetbox has made since its first traces.
 *
 * Replay judges an old trace's inputs again with today's code. Where a correction changes the
 * result, an honest trace would look forged. So the corrected code calls errata_note() when it
 * meets the case that it corrects, and replay lets that erratum explain a difference in an earlier
 * trace. The old behaviour is not kept anywhere. CONTRIBUTING.md says how to add one. */
#pragma once

#include "base/limits.h"

#include <stdbool.h>
#include <stddef.h>

/* Each is the index of a row in errata_table.c. Users see the row's name, never this number. */
typedef enum {
    ERRATUM_SCOPE_TYPE,
    ERRATUM_UNNAMED_ITEM,
    ERRATUM_PLACEHOLDER_ACTION,
    ERRATUM_FINDING_LIMIT,
    ERRATUM_HIDDEN_SHEET,
    ERRATUM_FORMULA_PLACEHOLDER,
    ERRATUM_PERCENT_AS_AMOUNT,
    ERRATUM_WORKBOOK_FORMS,
    ERRATUM_UNREADABLE_CELLS,
    ERRATUM_CONCEALED_CELLS,
    ERRATUM_ROW_FORMAT,
    ERRATUM_EXCUSED_LINK,
    ERRATUM_UNREAD_LINKS,
    ERRATUM_CALENDAR_HOURS,
    ERRATUM_XER_FORMS,
    ERRATUM_LINK_TARGET,
    ERRATUM_SCHEDULE_NULLS,
    ERRATUM_SCHEDULE_BLANKS,
    ERRATUM_REPLY_ANSWER,
    ERRATUM_REPLY_FORMS,
    ERRATUM_YAML_FORMS,
    ERRATUM_YAML_DIRECTIVES,
    ERRATUM_SCHEMA_DRAFTS,
    ERRATUM_NANOSECONDS,
    ERRATUM_OWN_BASELINE,
    ERRATUM_FORMULA_VALUES,
    ERRATUM_TABLE_FORMS,
    ERRATUM_SCHEMA_ADDRESSES,
    ERRATA_COUNT
} erratum_id;

/* One row of the table. */
typedef struct {
    const char *name;
    size_t revision;      /* of the traces that were first written with the correction */
    const char *sentence; /* for users: what was wrong, and what happens now */
} erratum;

/* The table. Rows that are not in use are zeroed. */
extern const erratum errata[LIMIT_ERRATA];

/* A set of errata. A zeroed one is empty. */
typedef struct {
    uint64_t bits[LIMIT_ERRATA / 64];
} errata_set;

/* Adds an erratum to `met`, which may be NULL. Call it only where the earlier code could have given
 * another result. */
void errata_note(errata_set *met, erratum_id id);

bool errata_have(errata_set set, size_t id);
bool errata_are_any(errata_set set);
void errata_add_all(errata_set *total, errata_set more);

/* Those of `set` that a trace of this revision was written without. */
errata_set errata_since(errata_set set, size_t revision);

/* Whether any correction at all was made after this revision. */
bool errata_exist_since(size_t revision);
