/* One question to the zones, as `vetbox check` and the library ask it. */
#pragma once

#include "box/zones/access.h"

typedef enum { ASK_WRITE, ASK_READ, ASK_COMMAND } question_kind;

/* A path starts at the current folder, and a command where `run` would start it. An unknown agent
 * is refused. Returns false if there is no answer. */
bool question_ask(const sandbox *zones, const char *agent_name, question_kind kind,
                  const char *subject, decision *answer, fault *error);

/* One line, without its end. */
void question_add_answer(buffer *out, const decision *answer, bool as_json);
