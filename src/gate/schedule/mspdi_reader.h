/* Microsoft Project's XML export. */
#pragma once

#include "model/reading.h"

bool mspdi_read(span bytes, read_options options, arena *pool, reading *result, fault *error);
