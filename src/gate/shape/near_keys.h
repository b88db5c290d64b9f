/* Which field a writer meant by a key that the shape does not have. */
#pragma once

#include "gate/shape/shape.h"

/* How near a key is to a field's, from the surest to the least sure. */
typedef enum {
    NEAR_BY_NAME,     /* the same letters, or a name that the field lists under `also` */
    NEAR_BY_SPELLING, /* a slip or two away */
    NEAR_BY_WORD,     /* one name is a word of the other, as with start and start_date */
    NEAR_NOT,
} nearness;

nearness key_nearness(span typed, const shape_field *field);

/* Whether two texts differ only in case, spaces and punctuation. */
bool has_same_letters(span a, span b);
