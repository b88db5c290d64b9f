/* A specimen: the document that is being probed, with a way to list its places and to damage one.
 *
 * A tree is damaged as a tree. A sheet is damaged in its cells and then read again, so that the
 * policy's [input] table is probed along with its rules. The original is never changed. */
#pragma once

#include "gate/policy/probe_settings.h"
#include "gate/sheet/workbook.h"

/* A place that can be damaged. It lasts only for the call that receives it. */
typedef struct {
    const value *node;
    const trail *where;
    damage_set kinds; /* those that the format can hold here */
    cell_place cell;  /* in a sheet */
} probe_place;

/* One thing that is done to a place. */
typedef struct {
    damage_kind kind;
    value replacement; /* the new value, or the misspelt key or heading */
} damage;

/* Called for each place. Returns false to stop the walk. */
typedef bool (*place_visitor)(const probe_place *place, void *context);

typedef struct specimen {
    const reading *document;

    /* Visits every place, in the same order each time. Returns false if the visitor stopped it. */
    bool (*walk)(const struct specimen *self, place_visitor visit, void *context);

    /* Reads the document with that damage into `result`, which lives in `pool`. It fails if the
     * reader refuses it. If `place` is NULL, the document goes the same way undamaged. */
    bool (*read_damaged)(const struct specimen *self, const probe_place *place, const damage *done,
                         arena *pool, reading *result, fault *error);
} specimen;

/* Make the specimen of a tree or of a sheet, in `pool`. Both return NULL on an error. */
const specimen *specimen_of_tree(const reading *document, arena *pool, fault *error);
const specimen *specimen_of_sheet(const reading *document, const input *source,
                                  const struct table_mapping *mapping, arena *pool, fault *error);

/* The damage that changes one value into another of its type. */
#define DAMAGE_TO_CONTENTS ((damage_set_of(DAMAGE_TYPE) - 1))
