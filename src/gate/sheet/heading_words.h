/* A heading as a list of words, so that "Est. Qty" and "QuantityEstimated" can be told to speak of
 * a quantity, and "Actual Start" to speak of something other than the start. */
#pragma once

#include "base/span.h"

#include <stdint.h>

/* Longer text is a sentence, and no heading. */
enum { MOST_HEADING_WORDS = 12 };

/* What a word does to a heading if the name that it is compared with lacks that word. */
typedef enum {
    SENSE_PLAIN,
    SENSE_NEUTRAL, /* it adds nothing, as "estimated" or "USD" */
    SENSE_MEASURE, /* it adds nothing to a figure, but makes text a figure: "total", "date" */
    SENSE_FIGURE,
    SENSE_OTHER, /* it makes the heading one of another thing, as "actual" or "%" */
} word_sense;

/* The words of a heading, each as a hash and a word_sense. */
typedef struct {
    uint32_t hashes[MOST_HEADING_WORDS];
    uint8_t senses[MOST_HEADING_WORDS];
    uint8_t count;
    uint8_t head; /* the word that says what the thing is: "owner" in "Risk owner" */
    bool is_too_long;
} heading_words;

/* Splits text into words. Case, accents, plurals, short forms and words such as "of" do not
 * matter. */
heading_words heading_words_of(span text);

/* The words of a heading together with those of the one that stands over it. */
heading_words heading_words_joined(heading_words upper, heading_words lower);

/* How a heading's words fit those of a name, from the best to the worst. */
typedef enum {
    WORDS_SAME,
    WORDS_WITH_NEUTRAL,   /* it has further words, which add nothing */
    WORDS_WITH_MORE,      /* it has further words, which are not known */
    WORDS_OF_OTHER_THING, /* it has a further word such as "actual" */
    WORDS_APART,          /* the heading lacks one of the name's words */
} words_fit;

words_fit heading_words_fit(const heading_words *heading, const heading_words *name);

/* Whether the heading has a word such as "total" or "date" that the name lacks. */
bool heading_words_add_measure(const heading_words *heading, const heading_words *name);

/* Whether the heading's head, or a neutral word after it, is one of the name's. */
bool heading_words_share_head(const heading_words *heading, const heading_words *name);

/* Whether two labels have the same words in the same order, apart from figures and a percent sign.
 */
bool heading_words_are_same_label(const heading_words *a, const heading_words *b);
