#include "box/zones/requests.h"

#include "base/pieces.h"
#include "base/text.h"
#include "box/zones/web_address.h"

#include <stdlib.h>
#include <utf8proc.h>

/* TRACE is not among them, since a server answers it with the request's own headers. */
#define METHODS "GET HEAD POST PUT PATCH DELETE OPTIONS"

static bool is_path_character(char byte)
{
    return ascii_is_letter(byte) || ascii_is_digit(byte) ||
           (byte && strchr("/-._~%:@,=+$!*'()&", byte));
}

/* Some servers strip the spaces and dots at the end of a step. */
static bool is_dot_or_space(char byte)
{
    return byte == '.' || byte == ' ';
}

static bool has_plain_steps(span path)
{
    for (size_t i = 0; i < path.length; i++)
        if ((unsigned char)path.bytes[i] < ' ' || strchr("\x7f%\\;?#", path.bytes[i]))
            return false;
    if (!span_take(&path, "/"))
        return false;
    while (path.length) {
        span step = span_take_until(&path, '/');
        span_take_while(&step, is_dot_or_space);
        if (!step.length)
            return false;
    }
    return true;
}

static size_t count_slashes(span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.bytes[i] == '/';
    return count;
}

/* A server that normalises Unicode reads a full-width dot or slash as the plain one. */
static bool is_plain_when_normalised(buffer *decoded)
{
    char *normal = (char *)utf8proc_NFKC((const utf8proc_uint8_t *)buffer_string(decoded));
    bool is_plain = normal && has_plain_steps(span_of(normal)) &&
                    count_slashes(span_of(normal)) == count_slashes(buffer_span(decoded));
    free(normal);
    return is_plain;
}

static bool decode_plain_path(span path, buffer *decoded)
{
    span rest = path;
    span_take_while(&rest, is_path_character);
    return !rest.length && span_first(path) == '/' && web_add_decoded(decoded, path) &&
           !decoded->failed && has_plain_steps(buffer_span(decoded)) &&
           is_plain_when_normalised(decoded);
}

bool requests_path_is_plain(span path)
{
    buffer decoded = {0};
    bool is_plain = decode_plain_path(path, &decoded);
    buffer_free(&decoded);
    return is_plain;
}

bool requests_check_rule(const char *rule, fault *error)
{
    span path = span_of(rule);
    span method = span_take_until(&path, ' ');
    if (!span_is(method, "*") && !span_is_among(method, METHODS))
        return fault_set(error,
                         "%s must start with * or one of " METHODS
                         ", and then have one space and a path, as in \"GET /v1/*\"",
                         text_quote(span_of(rule)).text);
    if (span_holds(path, SPAN("**")))
        return fault_set(error, "%s has **; a final /* already stands for everything beneath",
                         text_quote(span_of(rule)).text);
    buffer decoded = {0};
    bool is_plain = decode_plain_path(path, &decoded);
    bool lacks_memory = decoded.failed;
    buffer_free(&decoded);
    if (lacks_memory)
        return fault_out_of_memory(error);
    return is_plain ||
           fault_set(error, "%s must have a plain path that starts with /, with no host or query",
                     text_quote(span_of(rule)).text);
}

/* Matches one step of a path against one of a rule. Only the latest star ever needs another try. */
static bool step_matches(span pattern, span step)
{
    span after_star = {0};
    span retry = {0};
    while (step.length) {
        if (span_take(&pattern, "*")) {
            after_star = pattern;
            retry = step;
        } else if (pattern.length && span_first(pattern) == span_first(step)) {
            pattern = span_after(pattern, 1);
            step = span_after(step, 1);
        } else if (after_star.bytes) {
            pattern = after_star;
            step = retry = span_after(retry, 1);
        } else {
            return false;
        }
    }
    return !pattern.length || span_is(pattern, "*");
}

static bool is_no_slash(char byte)
{
    return byte != '/';
}

static bool path_matches(span pattern, span path)
{
    while (span_take(&pattern, "/")) {
        if (!span_take(&path, "/"))
            return false;
        if (span_is(pattern, "*"))
            return true;
        if (!step_matches(span_take_while(&pattern, is_no_slash),
                          span_take_while(&path, is_no_slash)))
            return false;
    }
    return !path.length;
}

static bool rule_allows(const char *rule, span method, span path, span decoded_path)
{
    span pattern = span_of(rule);
    span allowed_method = span_take_until(&pattern, ' ');
    buffer decoded = {0};
    bool allows = (span_is(allowed_method, "*") || span_equals(allowed_method, method)) &&
                  path_matches(pattern, path) && web_add_decoded(&decoded, pattern) &&
                  !decoded.failed && path_matches(buffer_span(&decoded), decoded_path);
    buffer_free(&decoded);
    return allows;
}

bool requests_allow(const name_list *rules, span method, span path)
{
    buffer decoded = {0};
    bool is_plain = span_is_among(method, METHODS) && decode_plain_path(path, &decoded);
    bool allows = false;
    for (size_t i = 0; is_plain && !allows && i < rules->count; i++)
        allows = rule_allows(rules->each[i], method, path, buffer_span(&decoded));
    buffer_free(&decoded);
    return allows;
}
