/* What a YAML scalar without quotes means. */
#pragma once

#include "formats/scanner.h"

/* Makes null, a flag, a number or text of `text`, whose place in the source is `start`. Text and
 * numbers are copied. */
bool yaml_resolve_plain(scanner *in, span text, const char *start, value *result);
