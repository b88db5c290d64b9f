/* UTF-8 text, and how to show text that an agent chose. */
#pragma once

#include "base/buffer.h"
#include "base/limits.h"

#include <stdint.h>

static inline bool text_is_continuation(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The length of the byte-order mark that `text` starts with, or 0. */
static inline size_t text_bom_length(span text)
{
    return span_starts_with(text, SPAN("\xef\xbb\xbf")) ? 3 : 0;
}

/* Reads the first character. Returns its length in bytes, or 0 if it is not UTF-8. */
size_t text_decode(span text, int32_t *code_point);

/* Adds a character as UTF-8. Returns false, and adds nothing, for a surrogate or a number beyond
 * Unicode. */
bool text_encode(buffer *out, int64_t code_point);

/* How many leading bytes are valid UTF-8. */
size_t text_valid_length(span text);

size_t text_character_count(span text);

/* The first `count` characters. */
span text_prefix(span text, size_t count);

/* Whether it has nothing but white space and characters of no width. */
bool text_is_blank(span text);

/* Without the blank characters at either end. */
span text_trimmed(span text);

/* Copies as much of `text` as fits to `room`, with one space for each run of white space, and none
 * at the start. */
span text_on_one_line(span text, char *room, size_t size);

/* Adds `text` in lower case and without spaces, hyphens and underscores, so that labels which
 * people spell in several ways ("In Progress", "in-progress") become equal. */
void text_add_folded(buffer *out, span text);

/* Adds `text` as text_add_folded() does, and also without the marks that only part its words.
 * Before a digit a mark may be part of a size or a level, as in 1.5 or -1, so there it stays. */
void text_add_letters(buffer *out, span text);

/* True for a character that can break a line, steer a terminal or reorder what is displayed. */
bool text_is_unsafe(int32_t code_point);

/* Adds `text` with unsafe characters and stray bytes as backslash escapes. Escaping text a second
 * time changes nothing. */
void text_add_escaped(buffer *out, span text);

/* Adds valid UTF-8 as it is, and anything else escaped. */
void text_add_valid(buffer *out, span text);

/* Escaped text, cut to a readable length. It is returned by value so that it can stand in a
 * printf argument, as in text_show(name).text, with nothing to free. */
typedef struct {
    char text[LIMIT_SHOWN_CHARACTERS * 6 + 8];
} shown;

/* The text without quotes, and in single quotes. */
shown text_show(span text);
shown text_quote(span text);
