/* Telling a program's options from its operands, as getopt does. */
#pragma once

#include "box/commands/inspector.h"

/* Names with spaces between them, as in "-o --output". NULL is the empty set. */
typedef const char *name_set;

bool set_has(name_set set, span name);

static inline bool names_standard_input(const char *path)
{
    return set_has("/dev/stdin /dev/fd/0 /proc/self/fd/0", span_of(path));
}

/* Reads a program's words one by one. The caller sets `rest`, `with_value` and
 * `with_attached_value`. An option that is in none of those sets takes no value. */
typedef struct {
    word_list rest;
    name_set with_value[4];
    name_set with_attached_value; /* which is optional, as in sed's -i.bak */
    const char *cluster;          /* the letters left of a word such as -rf */
    bool has_only_operands;
    char short_name[2];
} option_reader;

typedef struct {
    span name;         /* with its dashes; empty for an operand */
    const char *value; /* the operand itself, or the option's value; empty if there is none */
} option;

/* Takes the next option or operand, and returns false at the end. `found->name` lasts until the
 * next call. */
bool option_next(option_reader *reader, option *found);
