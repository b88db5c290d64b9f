/* Reads Primavera P6's XER export. The files xer_*.c share the work through xer_reading.h. */
#pragma once

#include "model/reading.h"

/* `bytes` must be followed by a NUL. */
bool xer_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
