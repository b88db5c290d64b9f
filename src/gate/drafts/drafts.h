/* This folder works out what an agent's draft should say, from nothing but its inputs.
 *
 * Each function makes a view: a copy of the draft in which some objects have a further member,
 * `computed`, with the right figures. The rules of the contracts compare the two, and
 * docs/reference/drafts.md lists the members. A draft may be wrong in any way. A figure that cannot
 * be worked out is left out, and all that can be still is, so that every fault shows at once. */
#pragma once

#include "base/error.h"
#include "model/value.h"

/* For a schedule: dates, floats and crews. Start reading at day_network.h. */
bool draft_schedule(const value *draft, arena *pool, value *view, fault *error);

/* For an estimate: products, sums and markups. It fails on a figure of too many digits. */
bool draft_price(const value *draft, arena *pool, value *view, fault *error);

/* A copy of a schedule with the dates of its `view` in place of its own, and likewise each float
 * and `critical` that it states. It fails unless the whole draft could be scheduled. */
bool draft_fill(const value *draft, const value *view, arena *pool, value *filled, fault *error);
