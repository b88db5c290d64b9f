/* The tags of a reply, and the reasoning that some of them enclose. */
#pragma once

#include "base/span.h"

/* A tag such as <think>, or a model's own token that does the same. */
typedef struct {
    span text, name;
    bool is_closing;
    bool marks_reasoning;
    bool is_in_sentence; /* words and spaces are on both sides, so it may only be spoken of */
} reply_tag;

/* Whether `rest`, which is the end of `whole`, starts with a tag. One in quotes is none. */
bool reply_tag_parse(span whole, span rest, reply_tag *found);

/* Whether a browser shows nothing of the element that the tag opens. */
bool reply_tag_hides(const reply_tag *tag);

/* Whether a tag of reasoning may only be spoken of, or may head a part that the reader is shown. */
bool reply_tag_may_be_prose(const reply_tag *tag);

/* Whether it opens the element in which a chat interface folds reasoning away. */
bool reply_tag_folds_reasoning(const reply_tag *tag);

/* Takes the inside of an element off `rest`, which starts after `opening`. */
span reply_take_element(span whole, span *rest, const reply_tag *opening);

/* Takes reasoning and its closing tag off `rest`, which starts after `opening`. Returns false if
 * the reply ends first. */
bool reply_take_reasoning(span whole, span *rest, const reply_tag *opening);
