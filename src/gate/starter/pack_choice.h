/* Which of the bundled packs a user's sheet is for, and which sheet of a workbook that is. */
#pragma once

#include "gate/starter/pack_policy.h"
#include "gate/validate/loaded_policy.h"

enum { SHEET_PACK_COUNT = 8, MOST_PACK_FITS = 64 };

/* The name of a pack that reads sheets, without the prefix. NULL after the last. */
const char *sheet_pack_at(size_t index);

/* Reads the cells of a CSV file or a workbook, with no mapping. Returns NULL with the error set. */
const workbook *workbook_read_unmapped(const input *source, arena *pool, fault *error);

/* The sheet with the most rows among those that may be used, or NULL. */
const sheet *workbook_longest_sheet(const workbook *book, sheet_choice sheets);

/* The sheets and the packs to choose from. */
typedef struct {
    const workbook *book;
    sheet_choice sheets;
    const char *wanted;         /* the one pack to try, or NULL for all */
    const char *const *columns; /* as --column gives them, or NULL */
    const registry *known;
} pack_request;

/* A sheet and a pack that fit. */
typedef struct {
    pack_fit own;
    size_t pack; /* as sheet_pack_at() takes it */
    bool is_tried;
} pack_candidate;

/* The candidates, to be tried from the likeliest on. It starts zeroed, and ends with
 * pack_choice_free(). */
typedef struct {
    pack_request request;
    arena *pool;
    loaded_policy loaded[SHEET_PACK_COUNT];
    pack_candidate fits[MOST_PACK_FITS]; /* in the order of the sheets */
    size_t fit_count;
} pack_choice;

/* Finds each pair of a sheet and a pack that fit. */
bool pack_choice_start(pack_choice *in, pack_request request, arena *pool, fault *error);

/* Returns the likeliest fit that it has not returned yet, or NULL. */
const pack_fit *pack_choice_next(pack_choice *in);

void pack_choice_free(pack_choice *in);
