/* Which requests a secret's `allow` lets through. A rule is a method and a path, such as
 * "GET /v1/items". A star stands for any method, or for any characters within one step of the path.
 * A star that is the whole last step stands for everything beneath. */
#pragma once

#include "base/error.h"
#include "base/names.h"

/* Fails unless `rule` is well formed. */
bool requests_check_rule(const char *rule, fault *error);

/* True if `path` can mean only one thing. Servers differ in how they read steps of dots, empty
 * steps, a backslash, a semicolon or escapes of escapes, so a path with any of those is refused
 * outright. */
bool requests_path_is_plain(span path);

/* True if a rule allows the request. `path` has no query. It must be plain, and match one rule both
 * with and without its escapes. */
bool requests_allow(const name_list *rules, span method, span path);
