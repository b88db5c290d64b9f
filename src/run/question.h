/* One question to the zones, as `vetbox check` and the library ask it. */
#pragma once

#include "box/zones/access.h"

typedef enum { ASK_WRITE, ASK_READ, ASK_COMMAND } question_kind;

/* Sets `answer`. A path starts at the current folder, and a command where `run` would start it. An
 * unknown agent is refused. Returns false if there is no answer. */
bool question_ask(const sandbox *zones, const char *agent_name, question_kind kind,
                  const char *subject, decision *answer, fault *error);

/* Adds the answer as one line, with no line break. */
void question_add_answer(buffer *out, const decision *answer, bool as_json);
