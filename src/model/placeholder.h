/* Placeholders: what people and models write where they have nothing to say yet, such as "TBC",
 * "n/a" or "To be agreed with the client". A field that holds one is as good as blank. */
#pragma once

#include "base/span.h"

/* True for blank text too, and for text of nothing but punctuation. The words are English. */
bool text_is_placeholder(span text);
