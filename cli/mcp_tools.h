/* The MCP tools that are built on code of the command line. The others are in src/mcp. */
#pragma once

#include "mcp/tool.h"

extern const mcp_tool explain_tool;
extern const mcp_tool run_tool;

/* Ends the box in which the tool `run` has worked, if there is one. */
void mcp_stop_box(void);
