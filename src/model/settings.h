/* Reading the tables of a policy, with errors that point into its file. */
#pragma once

#include "base/date.h"
#include "base/decimal.h"
#include "model/attachment.h"
#include "model/finding.h"

/* A policy's tree mixes values of several files. The bits of an offset from this one up number the
 * parent that it lies in, from 1. */
enum { SETTINGS_FILE_SHIFT = 25 };
_Static_assert(LIMIT_POLICY_BYTES < 1 << SETTINGS_FILE_SHIFT &&
                   LIMIT_PARENT_POLICIES < 1 << (30 - SETTINGS_FILE_SHIFT),
               "both parts fit in an offset");

/* What reading a policy needs. For any other file of settings, set only `source`, `pool` and
 * `error`. */
typedef struct {
    span source;
    arena *pool;
    fault *error;

    struct expr_compiler *expressions;
    attachment_set *files;
    errata_set *errata; /* where loading notes those that it meets */
    const attachment *parents[LIMIT_PARENT_POLICIES];
    size_t parent_count;

    /* For each parent, where the first file names it or the policy that leads to it. An error in
     * the parent shows there, and its message tells the rest. */
    size_t link_offsets[LIMIT_PARENT_POLICIES];
} settings_reader;

/* About the file in which a value stands: its name ("" for the first), the value's text there, and
 * its position. */
const char *settings_origin(const settings_reader *in, const value *given);
const char *settings_text_at(const settings_reader *in, const value *given);
position settings_position(const settings_reader *in, const value *given);

/* The value's own offset, or if it stands in a parent, that of the link to the parent. */
size_t settings_offset_in_first(const settings_reader *in, const value *given);

/* These set an error at a value, and return false. settings_point_at() gives a position to the
 * error that is already set. */
bool settings_fail(settings_reader *in, const value *at, const char *format, ...) PRINTF_LIKE(3);
bool settings_point_at(settings_reader *in, const value *at);
bool settings_wrong_type(settings_reader *in, const char *name, const value *found,
                         const char *expected);

/* Refuses `members`, called `owner`, unless it is a table with none but the `keys`, which end with
 * NULL. An absent table is fine. */
bool settings_check_keys(settings_reader *in, const char *owner, const value *members,
                         const char *const *keys);

/* Reads the text under `key`, which must be there and not be blank. */
bool settings_name(settings_reader *in, const value *members, const char *key, span *name);

/* These read an optional key, and leave the result alone if it is absent. A note is text or a
 * number. */
bool settings_note(settings_reader *in, const value *members, const char *key, span *note);
bool settings_flag(settings_reader *in, const value *members, const char *key, bool *flag);
bool settings_day(settings_reader *in, const value *members, const char *key, moment *day);

/* Reads a key that must be one of `choices`, which end with NULL, and gives its index. */
bool settings_choice(settings_reader *in, const value *members, const char *key,
                     const char *const *choices, size_t *chosen);
