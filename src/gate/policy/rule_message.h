/* Words a finding as its rule asks, and settles which value the finding points at. */
#pragma once

#include "gate/policy/policy.h"

/* Puts the rule's `message` in place of the check's, or else adds the row's name to that. Then
 * settles the context's `at` and `absent`. `spare` is room to write in.
 *
 * Returns false, with the error in the context's expressions, if the rule's message cannot be
 * filled in. The finding then has the check's own. */
bool rule_word_finding(const policy_rule *rule, check_context *context, const trail *where,
                       buffer *spare);

/* Says that the rule's scope has picked nothing. */
void rule_word_empty_scope(const policy_rule *rule, buffer *out);

/* Makes `text` the message, and hands on any lack of memory. */
void message_replace(buffer *message, const buffer *text);
