/* Markdown's fenced blocks. */
#pragma once

#include "base/span.h"

typedef enum { BLOCK_OTHER, BLOCK_JSON, BLOCK_YAML } block_kind;

/* A line of three or more backticks or tildes, with its label. */
typedef struct {
    size_t indent, length;
    char mark;
    span label;
    block_kind kind; /* as far as the label says */
} fence;

/* What stands between two fences. */
typedef struct {
    block_kind kind;
    span contents;
    bool is_plain; /* it has the label, and the closing line, that a reply is asked to give */
} fenced_block;

/* Whether `line`, from where it is indented, is a fence. */
bool fence_parse(span line, fence *found);

/* Takes a block off `rest`, which starts below its opening fence. False if it is never closed. */
bool fence_take_block(span *rest, fence opening, fenced_block *taken);
