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

/* Returns what follows the first slash, or nothing if there is no slash. */
span diff_name_without_prefix(span name);

/* Turns a file's names into its paths. It refuses a style of prefix other than that of the files
 * before it. */
bool diff_names_settle(diff_parser *in, name_pair names, prefix_style style, file_header *file);
