/* Regular expressions, matched with PCRE2's interpreter. Its JIT is never used: that counts steps
 * differently, and a replay must reach the same limit that the first run did. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct regex regex;

/* The dialect of a pattern, and whether it must match the whole text. */
typedef enum {
    REGEX_WHOLE_AS_PYTHON, /* the `regex` check */
    REGEX_SEARCH_AS_CEL,   /* anywhere in the text, with ASCII classes */
    REGEX_SEARCH_AS_ECMA,  /* the same, in the dialect of JSON Schema */

    /* As CEL, but with PCRE2's own search and shortcuts, which are several times as fast. They
     * count the steps afresh at each character, so the caller must keep each text short. */
    REGEX_SEARCH_SHORT_TEXT,
} regex_style;

/* Compiles a pattern, or returns NULL. The result lives in `pool` and never changes, so threads may
 * share it. */
const regex *regex_compile_as(regex_style style, span pattern, arena *pool, fault *error);

static inline const regex *regex_compile(span pattern, arena *pool, fault *error)
{
    return regex_compile_as(REGEX_WHOLE_AS_PYTHON, pattern, pool, error);
}

/* Working memory for matches, kept between them. A zeroed matcher is ready. */
typedef struct {
    struct pcre2_real_match_data_8 *data;
    struct pcre2_real_match_context_8 *limits;
} regex_matcher;

typedef enum {
    REGEX_LIMIT_REACHED,
    REGEX_OUT_OF_MEMORY,
    REGEX_NO_MATCH,
    REGEX_MATCH,
} regex_result;

/* Matches within the limits of limits.h. `subject` must be valid UTF-8. */
regex_result regex_match(const regex *pattern, span subject, regex_matcher *matcher);

/* The same, for a caller with an allowance of its own. Adds to `cost` roughly what the match took.
 */
regex_result regex_match_counting(const regex *pattern, span subject, regex_matcher *matcher,
                                  uint64_t *cost);

void regex_matcher_free(regex_matcher *matcher);
