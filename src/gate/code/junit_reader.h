/* JUnit XML, in which most runners of tests can report. It has no standard, and each runner has
 * its own dialect. The tree is `tests [{id, name, classname, status, message}]`. */
#pragma once

#include "model/reading.h"

bool junit_read(span bytes, read_options options, arena *pool, reading *result, fault *error);

/* Whether the root of this XML is <testsuites> or <testsuite>. */
bool junit_recognises(span bytes);
