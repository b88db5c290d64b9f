/* Reads Primavera P6's own XML, whose root is <APIBusinessObjects>, into the same model as XER. The
 * files p6xml_*.c share the work through p6xml_reading.h. */
#pragma once

#include "model/reading.h"

/* Whether the first element of these bytes is that root. */
bool p6xml_recognises(span bytes);

bool p6xml_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
