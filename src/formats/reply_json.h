/* Telling JSON from prose without parsing it, since a malformed answer is an answer too. */
#pragma once

#include "base/span.h"

/* Whether its first character, after any space, is a brace or a bracket. */
bool reply_starts_like_json(span text);

/* What the start of a text looks like, from the least sure to the most. */
typedef enum {
    OPENS_NOTHING,
    OPENS_NUMBERS,      /* [1, which may be a citation */
    OPENS_LIST,         /* of anything else but objects */
    OPENS_LOOSE_OBJECT, /* {} or {name: */
    OPENS_OBJECT,       /* {" or [{" */
} json_opening;

json_opening reply_json_opening(span text);

/* A run of text that is meant as JSON, whether or not it is sound. */
typedef struct {
    span text;
    bool is_closed;
    bool has_object, has_comma;
} json_stretch;

/* Takes the JSON that `text` starts with: from an opening bracket to the one that closes it, or to
 * where it breaks off. If a string does not end on its line, nothing after it can be told from
 * data, so the stretch takes all of `text`. */
json_stretch reply_json_stretch(span text);

/* The same for a list that may be prose. It breaks off at the first thing that is not JSON. */
json_stretch reply_json_strict_stretch(span text);

/* The length of the string that `rest`, which is the end of `whole`, starts with, or 0. A lone
 * quote is common in prose, so a string counts only if it has JSON's punctuation on both sides. */
size_t reply_json_string_in_prose(span whole, span rest);

/* Whether a line can only be from the middle or the end of some JSON. */
bool reply_json_is_fragment(span line);
