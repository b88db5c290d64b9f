/* A replay together with its report, for the command and the library alike. */
#pragma once

#include "base/system/output.h"
#include "gate/replay/replay.h"

typedef enum { REPLAY_AS_TEXT, REPLAY_AS_JSON, REPLAY_AS_HTML } replay_format;

/* The names that --format takes. NULL after the last. */
const char *replay_format_at(size_t index);

/* As replay_trace(), and writes the report to `out`. Where there is no answer, the report says why,
 * unless it is text: that is left to the caller, who knows where errors go. */
replay_result *replay_and_report(trace_source source, replay_pins pins, const registry *known,
                                 replay_format format, output *out, const char **culprit,
                                 fault *error);
