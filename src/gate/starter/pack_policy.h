/* A draft policy that extends a bundled pack, and says where a sheet has the pack's columns. */
#pragma once

#include "base/names.h"
#include "gate/sheet/header_choice.h"

/* How one sheet fits one pack. It lives in the fitter's pool. */
typedef struct {
    const char *pack; /* its name, without the prefix */
    const table_mapping *mapping;
    header_fit fit;
    size_t lines;    /* about how many the table has */
    bool is_guessed; /* headings alone did not settle it */
    bool has_parts;  /* its amount is the sum of two other columns */
} pack_fit;

/* Whether the sheet fits, by its headings or else by the evidence of its cells. With `is_wanted`,
 * a column may also be guessed from nothing but the type of its cells. */
bool pack_fit_sheet(header_fitter *fitter, const sheet *in, bool is_wanted, pack_fit *result);

/* What a draft says besides its columns. */
typedef struct {
    bool has_blanks;      /* words among figures stand for nothing */
    name_list unassessed; /* the rules that the sheet lacks something for, and so only warn */
} pack_extras;

/* Adds the [input.columns] of the draft, and then its rules. */
void pack_policy_add(buffer *out, const pack_fit *chosen, const pack_extras *extras);
