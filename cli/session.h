/* The Python package's way into a run. It is no part of the command's public interface.
 *
 * A box cannot be started from a process with threads. So Python starts `vetbox --session`, and
 * steers it with lines of JSON on a socket. The first line is the configuration, the second names
 * the agent, and the rest are steps. Each gets one reply. Commands inherit the standard streams. */
#pragma once

#include "command.h"

#define SESSION_FLAG "--session"

/* Serves one session on the socket whose number is `descriptor`. */
exit_code session_serve(const char *descriptor, console *io);
