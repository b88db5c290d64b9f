/* A finding's message on a page. A message about JSON spells values as the file does, so that a
 * model can copy them, and so does one of a policy without plain words. A page is for people. */
#pragma once

#include "base/buffer.h"

/* Adds a message with its dates written for people. If it `has_amounts`, its numbers from 1,000 up
 * are written as amounts. What it quotes stays as it is. */
void html_add_prose(buffer *out, span message, bool has_amounts);
