/* What an export labels its tasks with: parts of the WBS, activity codes and resources.
 *
 * A file may refer to one before it defines it, so each is made when its key is first met and is
 * filled in when its own record is. One that stays empty is left out of the tree. */
#pragma once

#include "base/hash_map.h"

typedef struct label {
    span code, name;
    struct label *parent; /* the part of the WBS above it, or a code's type */
    span calendar_key;    /* of a resource */
    span path;            /* see label_path() */
    uint32_t number;      /* among those of its map, from 0 */
    uint32_t last_use; /* 1 + the index of the last task that was written with this type of code */
} label;

typedef struct label_use {
    struct label_use *next;
    label *own;
} label_use;

/* Each map goes from the file's keys to labels. */
typedef struct {
    hash_map parts, code_types, codes, resources;
    hash_map types_by_name;
} label_book;

/* These return false or NULL when memory runs out. label_for() finds or adds a label. */
bool label_book_init(label_book *book, arena *pool);
label *label_for(hash_map *map, span key);

/* Puts a label at the front of `list`. A NULL label means that memory ran out. */
bool label_attach(label_use **list, label *own, arena *pool);

/* Names the type of code with this key. Types of one name become one, since rules see only that. */
bool label_name_code_type(label_book *book, span key, span name);

/* Sets `path` to the codes from the top of the WBS down to `part`, as in 1.4.2. It is empty for the
 * project's own part, which has no code, and where the parts form a loop or pass the limits. */
bool label_path(label *part, arena *pool);
