/* A datum is a value that an expression computes with. Unlike a node of a tree it holds its number
 * parsed, and may be a date or a duration. A list or an object of a tree is not copied: the datum
 * points to its node. */
#pragma once

#include "base/decimal.h"
#include "gate/expr/expr.h"

typedef enum {
    DATUM_NULL,
    DATUM_FLAG,
    DATUM_NUMBER,
    DATUM_TEXT,
    DATUM_DATE,
    DATUM_DURATION,
    DATUM_LIST,
    DATUM_OBJECT,
} datum_kind;

typedef struct datum {
    union {
        bool flag;
        decimal number;
        span text;
        struct {
            moment date;
            int nanoseconds; /* beyond the microseconds of `date` */
        };
        nanosecond_count duration;
        struct {
            const struct datum *parts; /* if it has no node: items, or keys and values in turn */
            size_t count;              /* of items or members */
        };
    };
    const value *node; /* what it was read from, or NULL if it was computed */
    datum_kind kind;
    bool is_in_document; /* `node` is in the document, not in the baseline or the policy */
} datum;

/* The datum_set_ functions return true, so that an evaluator can end with one. */
static inline bool datum_set_flag(datum *out, bool flag)
{
    *out = (datum){.kind = DATUM_FLAG, .flag = flag};
    return true;
}

static inline bool datum_set_number(datum *out, decimal number)
{
    *out = (datum){.kind = DATUM_NUMBER, .number = number};
    return true;
}

static inline bool datum_set_text(datum *out, span text)
{
    *out = (datum){.kind = DATUM_TEXT, .text = text};
    return true;
}

static inline bool datum_set_date(datum *out, instant date)
{
    *out = (datum){.kind = DATUM_DATE, .date = date.when, .nanoseconds = date.nanoseconds};
    return true;
}

static inline bool datum_set_duration(datum *out, nanosecond_count duration)
{
    *out = (datum){.kind = DATUM_DURATION, .duration = duration};
    return true;
}

static inline instant datum_instant(const datum *date)
{
    return (instant){date->date, .nanoseconds = date->nanoseconds};
}

static inline bool datum_is_container(const datum *item)
{
    return item->kind == DATUM_LIST || item->kind == DATUM_OBJECT;
}

/* Every function below that takes a run sets the run's error before it returns false. */

/* Makes a datum of a node, or null of NULL. It fails on a number of too many digits. */
bool datum_read(expr_run *run, const value *node, bool is_in_document, datum *out);

/* Gives the item of a list, or the key of an object, at `index`. */
bool datum_item(expr_run *run, const datum *container, size_t index, datum *out);

/* Looks a key up in an object. `out` may be NULL, to ask only whether it is there. */
bool datum_find(expr_run *run, const datum *object, const datum *key, bool *is_found, datum *out);

/* Compares two values, with all that they hold. Values of different kinds are unequal, and no
 * error. */
bool datum_equals(expr_run *run, const datum *a, const datum *b, bool *same);

#define NOT_A_DATE "%s is not an ISO 8601 date; write a real day as YYYY-MM-DD"

/* Both read a date, or text that holds one. Digits beyond the nanosecond are dropped by the first,
 * and refused by the second. */
bool datum_to_rough_date(expr_run *run, const datum *given, instant *date);
bool datum_to_date(expr_run *run, const datum *given, instant *date);

/* Refuses dates of which only one has a zone. */
bool datum_check_zones(expr_run *run, moment a, moment b);

/* Returns the node that the datum was read from, or else builds a tree with its contents, in which
 * dates and durations are text. Returns NULL with the error set. It fails if computed lists and
 * objects are nested deeper than LIMIT_DEPTH. */
const value *datum_to_tree(expr_run *run, const datum *item);

/* A list of datums that grows in the run's pool. It starts zeroed. */
typedef struct {
    datum *items;
    size_t count, capacity;
} datum_list;

bool datum_list_reserve(expr_run *run, datum_list *list, size_t capacity);
bool datum_list_add(expr_run *run, datum_list *list, const datum *item);
bool datum_list_add_all(expr_run *run, datum_list *list, const datum *other);
bool datum_set_list(datum *out, const datum_list *list);

/* Space for the key of a number. */
typedef struct {
    char bytes[sizeof(decimal_coefficient) + sizeof(int64_t)];
} datum_key_room;

/* Returns a key for a hash map: bytes that two texts, or two numbers, share exactly when they are
 * equal. They may lie in `room`. */
span datum_key(const datum *text_or_number, datum_key_room *room);

/* Words for messages, like those of value_show(), value_show_bare() and value_describe(). */
shown datum_show(const datum *item);
shown datum_show_bare(const datum *item);
shown datum_describe(const datum *item);
const char *datum_kind_name(datum_kind kind);

/* Adds what datum_show() gives, except that a list shows its first items. */
void datum_add_shown(buffer *out, const datum *item);
