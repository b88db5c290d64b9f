/* The words that people and models use for links, in place of those that a schedule reads. */
#pragma once

#include "base/span.h"

/* What a key suggests that it holds. */
typedef enum {
    HINT_NONE,
    HINT_LINKS,        /* predecessors, or a misspelt depends_on */
    HINT_LINKS_OR_WEB, /* links, which may lead to pages or files */
    HINT_LINKS_IF_IDS, /* after or requires, which may hold anything */
    HINT_TASKS,        /* subtasks, which may have links of their own */
    HINT_LAG,
    HINT_TYPE,
    HINT_TYPE_IF_NAMED, /* any other key of a link, whose value may be a type */
    HINT_DAYS_OFF,
} key_hint;

/* Each says what a key of one sort of object suggests. A key that is read gives HINT_NONE. The
 * first serves for the root too. */
key_hint hint_of_task_key(span key);
key_hint hint_of_part_key(span key); /* of an object within a task or the root */
key_hint hint_of_link_key(span key);
key_hint hint_of_calendar_key(span key); /* or of one of its exceptions */

/* Whether a link's key starts with "lag" or "lead". The importer reads or refuses each of those. */
bool is_key_of_lag(span key);

/* Whether `text` names a type of link other than the default, as "SS" and "finish-to-finish" do. */
bool names_other_link_type(span text);

/* Whether `text` is a way to say that there is nothing, such as "None" or "-". */
bool says_nothing(span text);
