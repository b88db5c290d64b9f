/* This folder works out what an agent's draft should say, from nothing but its inputs.
 *
 * Each function makes a view: a copy of the draft in which some objects have a further member,
 * `computed`, with the right figures. The rules of the contracts compare the two, and
 * docs/reference/drafts.md lists the members. A draft may be wrong in any way. A figure that cannot
 * be worked out is left out, and all that can be still is, so that every fault shows at once.
 *
 * Start with priced.c for an estimate, and with day_network.h for a schedule. day_network.c reads
 * that network, day_passes.c dates it, crews.c weighs its crews, and scheduled.c makes the view of
 * it, from which filled.c fills in a draft. */
#pragma once

#include "base/error.h"
#include "model/value.h"

/* Makes the view of a schedule, with its dates, floats and crews. */
bool draft_schedule(const value *draft, arena *pool, value *view, fault *error);

/* Makes the view of an estimate, with its products, sums and markups. It fails on a figure of too
 * many digits. */
bool draft_price(const value *draft, arena *pool, value *view, fault *error);

/* Makes a copy of a schedule with the dates of its `view` in place of its own, and likewise each
 * float and `critical` that it states. It fails unless the whole draft could be scheduled. */
bool draft_fill(const value *draft, const value *view, arena *pool, value *filled, fault *error);
