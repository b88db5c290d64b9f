/* Reads Microsoft Project's XML export. The files mspdi_*.c share the work through
 * mspdi_reading.h. */
#pragma once

#include "model/reading.h"

bool mspdi_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
