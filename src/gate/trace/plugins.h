/* The plugins that a trace names. Replay never loads them: its caller must have done so. */
#pragma once

#include "gate/trace/reader.h"
#include "model/registry.h"

/* Reads a header's list into `pool`. Returns false if it is no such list. */
bool plugins_read(trace_reader *in, const value *written, arena *pool, plugin_list *plugins);

/* Checks that each recorded plugin is loaded, and stops the reader with an error if one is not. A
 * plugin whose file has changed is a divergence. */
bool plugins_check(trace_reader *in, plugin_list recorded, const registry *known);
