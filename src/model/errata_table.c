/* The one table of errata. A row is never changed or removed once it is released.
 *
 * Nothing else is in this file, so that tests/errata can link a table of its own in its place. */
#include "model/errata.h"

const erratum errata[LIMIT_ERRATA] = {{0}};

_Static_assert((int)ERRATA_COUNT <= LIMIT_ERRATA, "each erratum has a row");
