/* The members of a message from another program, with errors that name them. */
#pragma once

#include "base/error.h"
#include "model/value.h"

/* Both fail unless the member is there and is text. The second makes a C string, so it refuses a
 * NUL, which would cut a path or a command short of what the sender means. */
bool member_text(const value *object, const char *key, span *text, fault *error);
bool member_string(const value *object, const char *key, arena *pool, const char **string,
                   fault *error);

/* The same for any value, which the error calls `name`. */
bool value_to_string(const value *node, const char *name, arena *pool, const char **string,
                     fault *error);

/* Whether a member is there and not null. Senders differ in whether they leave out what is unset or
 * make it null. */
static inline bool member_is_given(const value *object, const char *key)
{
    return !value_is_absent_or_null(value_get(object, span_of(key)));
}
