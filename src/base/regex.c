#include "base/regex.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/regex_dialect.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* The last two switch off shortcuts that do work without counting it as steps. */
#define COMPILE_OPTIONS                                                                            \
    (PCRE2_UTF | PCRE2_ANCHORED | PCRE2_ALT_CIRCUMFLEX | PCRE2_NEVER_BACKSLASH_C |                 \
     PCRE2_NO_AUTO_POSSESS | PCRE2_NO_START_OPTIMIZE)

static const uint32_t style_options[] = {
    [REGEX_WHOLE_AS_PYTHON] = COMPILE_OPTIONS | PCRE2_UCP | PCRE2_ENDANCHORED,
    [REGEX_SEARCH_AS_CEL] = COMPILE_OPTIONS | PCRE2_DOLLAR_ENDONLY,
    [REGEX_SEARCH_AS_ECMA] = COMPILE_OPTIONS | PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS |
                             PCRE2_MATCH_UNSET_BACKREF,
    [REGEX_SEARCH_SHORT_TEXT] =
        PCRE2_UTF | PCRE2_ALT_CIRCUMFLEX | PCRE2_NEVER_BACKSLASH_C | PCRE2_DOLLAR_ENDONLY,
};

/* The limit on a match's memory. It stops a pattern with very many groups, whose every level of
 * depth is large. */
enum { MOST_HEAP_KIB = 1 << 20 };

/* PCRE2 counts backtracking, but not the text that a lookahead or a possessive repeat runs over.
 * That would allow quadratic time, so a text longer than this is matched by a slower copy of the
 * pattern, with a meter that counts it. */
enum { LONGEST_UNMETERED_TEXT = 256 };

struct regex {
    pcre2_code *code;
    pcre2_code *metered; /* NULL if the pattern is too large to hold the meter, or needs none */
};

typedef struct {
    size_t last_position;
    uint64_t steps_left;
} meter;

static int count_movement(pcre2_callout_block *state, void *context)
{
    meter *used = context;
    size_t moved = state->current_position > used->last_position
                       ? state->current_position - used->last_position
                       : 0;
    used->last_position = state->current_position;
    if (moved > used->steps_left)
        return PCRE2_ERROR_MATCHLIMIT;
    used->steps_left -= moved;
    return 0;
}

static void *alloc_in_arena(size_t size, void *pool)
{
    return arena_alloc(pool, size);
}

static void leave_in_arena(void *block, void *pool)
{
    (void)block;
    (void)pool;
}

static void *alloc_on_heap(size_t size, void *unused)
{
    (void)unused;
    return memory_alloc(size);
}

static void free_on_heap(void *block, void *unused)
{
    (void)unused;
    memory_free(block);
}

static bool compile_into(regex *compiled, span pattern, uint32_t options, arena *pool, fault *error)
{
    pcre2_general_context *memory =
        pcre2_general_context_create(alloc_in_arena, leave_in_arena, pool);
    pcre2_compile_context *settings = memory ? pcre2_compile_context_create(memory) : NULL;
    if (!settings)
        return fault_out_of_memory(error);
    pcre2_set_newline(settings, PCRE2_NEWLINE_LF);
    int code;
    PCRE2_SIZE offset;
    compiled->code =
        pcre2_compile((PCRE2_SPTR)pattern.bytes, pattern.length, options, &code, &offset, settings);
    compiled->metered = NULL;
    if (compiled->code && !(options & PCRE2_ANCHORED))
        return true;
    if (compiled->code) {
        compiled->metered = pcre2_compile((PCRE2_SPTR)pattern.bytes, pattern.length,
                                          options | PCRE2_AUTO_CALLOUT, &code, &offset, settings);
        return compiled->metered || code != PCRE2_ERROR_HEAP_FAILED || fault_out_of_memory(error);
    }
    if (code == PCRE2_ERROR_HEAP_FAILED)
        return fault_out_of_memory(error);
    PCRE2_UCHAR cause[256];
    pcre2_get_error_message(code, cause, sizeof cause);
    const char *words = (const char *)cause;
    fault_set(error, "%s", words);
    return fault_mark_borrowed(error, words, words);
}

static bool translate(regex_style style, span pattern, buffer *out, fault *error)
{
    if (style == REGEX_WHOLE_AS_PYTHON)
        return regex_translate(pattern, out, error);
    if (style == REGEX_SEARCH_AS_ECMA)
        return regex_translate_ecma(pattern, out, error);
    buffer_add(out, pattern);
    return !out->failed || fault_out_of_memory(error);
}

/* Compiles the pattern again, with a prefix that searches. PCRE2's own search starts its count
 * afresh at each character, which would allow quadratic time. So the pattern does the searching
 * itself. It has been compiled alone, so its brackets match. */
static bool compile_as_search(regex *compiled, span pattern, uint32_t options, arena *pool,
                              fault *error)
{
    if (span_starts_with(pattern, SPAN("^")) && !memchr(pattern.bytes, '|', pattern.length))
        return true;
    buffer search = {0};
    buffer_add(&search, SPAN("(?s:.*?)(?:"));
    buffer_add(&search, pattern);
    buffer_add(&search, SPAN("\\E)"));
    bool ok = search.failed ? fault_out_of_memory(error)
                            : compile_into(compiled, buffer_span(&search), options, pool, error);
    buffer_free(&search);
    return ok;
}

const regex *regex_compile_as(regex_style style, span pattern, arena *pool, fault *error)
{
    regex *compiled = arena_alloc(pool, sizeof *compiled);
    if (!compiled) {
        fault_out_of_memory(error);
        return NULL;
    }
    buffer translated = {0};
    uint32_t options = style_options[style];
    bool ok = translate(style, pattern, &translated, error) &&
              compile_into(compiled, buffer_span(&translated), options, pool, error) &&
              (style == REGEX_WHOLE_AS_PYTHON || style == REGEX_SEARCH_SHORT_TEXT ||
               compile_as_search(compiled, buffer_span(&translated), options, pool, error));
    buffer_free(&translated);
    return ok ? compiled : NULL;
}

static bool prepare(regex_matcher *matcher)
{
    pcre2_general_context *memory = pcre2_general_context_create(alloc_on_heap, free_on_heap, NULL);
    if (!memory)
        return false;
    matcher->data = pcre2_match_data_create(1, memory);
    matcher->limits = pcre2_match_context_create(memory);
    pcre2_general_context_free(memory);
    if (!matcher->data || !matcher->limits) {
        regex_matcher_free(matcher);
        return false;
    }
    pcre2_set_depth_limit(matcher->limits, LIMIT_REGEX_DEPTH);
    pcre2_set_heap_limit(matcher->limits, MOST_HEAP_KIB);
    return true;
}

static uint64_t most_steps(span subject)
{
    return LIMIT_REGEX_STEPS + (uint64_t)subject.length * LIMIT_REGEX_STEPS_PER_BYTE;
}

static regex_result match_within(uint64_t steps, const regex *pattern, span subject,
                                 regex_matcher *matcher)
{
    if (!matcher->data && !prepare(matcher))
        return REGEX_OUT_OF_MEMORY;
    pcre2_set_match_limit(matcher->limits, steps < INT32_MAX ? (uint32_t)steps : INT32_MAX);
    meter used = {.steps_left = steps};
    bool is_metered = pattern->metered && subject.length > LONGEST_UNMETERED_TEXT;
    pcre2_set_callout(matcher->limits, is_metered ? count_movement : NULL, &used);
    int status =
        pcre2_match(is_metered ? pattern->metered : pattern->code, (PCRE2_SPTR)subject.bytes,
                    subject.length, 0, PCRE2_NO_UTF_CHECK, matcher->data, matcher->limits);
    if (status >= 0)
        return REGEX_MATCH;
    if (status == PCRE2_ERROR_NOMATCH)
        return REGEX_NO_MATCH;
    return status == PCRE2_ERROR_NOMEMORY ? REGEX_OUT_OF_MEMORY : REGEX_LIMIT_REACHED;
}

regex_result regex_match(const regex *pattern, span subject, regex_matcher *matcher)
{
    return match_within(most_steps(subject), pattern, subject, matcher);
}

/* PCRE2 does not tell how many steps it took, so the limit is raised until it is enough. */
regex_result regex_match_counting(const regex *pattern, span subject, regex_matcher *matcher,
                                  uint64_t *cost)
{
    enum { GROWTH = 4 };
    uint64_t most = most_steps(subject);
    for (uint64_t known = 16 + subject.length;; known *= GROWTH) {
        *cost += known;
        uint64_t tried = known * GROWTH < most ? known * GROWTH : most;
        regex_result result = match_within(tried, pattern, subject, matcher);
        if (result != REGEX_LIMIT_REACHED || tried == most)
            return result;
    }
}

void regex_matcher_free(regex_matcher *matcher)
{
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->limits);
    *matcher = (regex_matcher){0};
}
