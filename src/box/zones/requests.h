/* Which requests a secret's `allow` lets through. A rule is a method and a path, such as
 * "GET /v1/items". A star stands for any method, or for any characters within one step of the path.
 * A star that is the whole last step stands for everything beneath. */
#pragma once

#include "base/error.h"
#include "base/names.h"

bool requests_check_rule(const char *rule, fault *error);

/* Servers differ in how they read an odd path, so one that could mean two things is refused
 * outright: with steps of dots or empty steps, a backslash, a semicolon, or escapes of escapes. */
bool requests_path_is_plain(span path);

/* `path` has no query. It must be plain, and match one rule both with and without its escapes. */
bool requests_allow(const name_list *rules, span method, span path);
