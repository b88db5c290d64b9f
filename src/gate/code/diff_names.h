/* The names in a diff's headers, and the paths that they stand for. */
#pragma once

#include "gate/code/diff_parser.h"

typedef struct {
    span old, new;
} name_pair;

/* Reads a name that is all of `text`, or all of it before a tab. git puts one with unusual bytes
 * in quotes, with the escapes of C. */
bool diff_name_read(diff_parser *in, span text, span *name);

/* Reads the two names that follow "diff --git ". A space may be part of either, so this takes what
 * other lines have said: the names after --- and +++, and the paths of a rename or a copy. */
bool diff_names_split(diff_parser *in, span text, name_pair marked, name_pair moved,
                      name_pair *names);

/* What follows the first slash. Empty if there is none. */
span diff_name_without_prefix(span name);

/* Makes a file's paths of its names, and holds the whole diff to one style of prefix. */
bool diff_names_settle(diff_parser *in, name_pair names, prefix_style style, file_header *file);
