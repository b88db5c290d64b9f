#include "box/proxy/keyed_request.h"

#include "base/pieces.h"
#include "base/text.h"
#include "box/zones/requests.h"

/* The endings of names that hold credentials. Names are compared in lower case and without hyphens
 * or underscores, since servers differ in whether they tell those apart. */
#define CREDENTIAL_ENDINGS "authorization apikey authtoken accesstoken privatetoken securitytoken"

/* Headers and parameters with which a server, or the gateway before it, would act on another
 * method, path or host. */
#define DIVERTING_STARTS "xhttpmethod xmethodoverride xoriginal xrewrite xforwarded forwarded xhost"
#define DIVERTING_PARAMETERS "_method $httpmethod x-http-method-override $req"

/* Headers with which a reply that repeats the key could be fetched in parts, none of which holds it
 * whole. */
#define PART_HEADERS "range ifrange requestrange"

typedef struct {
    char text[128];
} folded_name;

/* Folds a name for comparing. Of a very long one, the start and the end are kept. */
static folded_name fold(span name)
{
    enum { HALF = sizeof(folded_name) / 2 - 1 };
    folded_name folded = {""};
    size_t length = 0;
    for (size_t i = 0; i < name.length; i++)
        if ((i < HALF || name.length - i <= HALF) && name.bytes[i] != '-' && name.bytes[i] != '_')
            folded.text[length++] = ascii_lower(name.bytes[i]);
    return folded;
}

static bool has_part(const folded_name *name, const char *parts, bool at_end)
{
    span whole = span_of(name->text);
    for (span rest = span_of(parts); rest.length;) {
        span part = span_take_until(&rest, ' ');
        if (part.length <= whole.length &&
            span_starts_with(span_after(whole, at_end ? whole.length - part.length : 0), part))
            return true;
    }
    return false;
}

static bool is_dropped_header(http_header header, const secret_settings *secret)
{
    folded_name name = fold(header.name);
    folded_name own = fold((span){secret->header, strcspn(secret->header, ":")});
    return strcmp(name.text, own.text) == 0 ||
           span_is_among(span_of(name.text), "cookie " PART_HEADERS) ||
           has_part(&name, CREDENTIAL_ENDINGS, true) || has_part(&name, DIVERTING_STARTS, false);
}

void outgoing_add_headers(outgoing_request *out, const http_head *head,
                          bool (*is_dropped)(http_header, const secret_settings *),
                          const secret_settings *secret)
{
    http_header header;
    for (span lines = head->headers; http_take_header(&lines, &header);)
        if (!http_header_is_local(header) &&
            !http_header_is(header, "host content-length expect accept-encoding") &&
            header.value.length && !(is_dropped && is_dropped(header, secret)))
            buffer_printf(&out->headers, "%.*s: %.*s\n", (int)header.name.length, header.name.bytes,
                          (int)header.value.length, header.value.bytes);
}

static bool is_credential(span name, span value, const secret_settings *secret)
{
    folded_name folded = fold(name);
    return has_part(&folded, CREDENTIAL_ENDINGS, true) || span_is(value, SECRET_STAND_IN) ||
           (secret->keys_in_query && span_is_among(span_of(folded.text), secret->keys_in_query));
}

static bool is_in_parameter(char byte)
{
    return byte > ' ' && byte < 0x7f && byte != '&' && byte != ';' && byte != '#';
}

/* Adds the query without its credentials, and fails for one that is malformed or diverts. Some
 * servers also end a parameter at a semicolon, so each such part is looked at by itself. */
static bool add_query(buffer *url, span query, const secret_settings *secret)
{
    buffer name = {0};
    bool is_plain = true;
    bool is_first = true;
    for (char before = '&'; is_plain && query.length;) {
        span parameter = span_take_while(&query, is_in_parameter);
        span value = parameter;
        buffer_clear(&name);
        is_plain = web_add_decoded(&name, span_take_until(&value, '=')) && !name.failed &&
                   !span_is_among_ignoring_case(buffer_span(&name), DIVERTING_PARAMETERS);
        if (!is_credential(buffer_span(&name), value, secret)) {
            buffer_printf(url, "%c%.*s", is_first ? '?' : before, (int)parameter.length,
                          parameter.bytes);
            is_first = false;
        }
        before = span_first(query);
        is_plain = is_plain && (!query.length || span_take(&query, "&") || span_take(&query, ";"));
    }
    buffer_free(&name);
    return is_plain;
}

/* The path to put before a request's own. A built-in service's address may end with its version,
 * such as /v1, and the request's path starts with that too, so it is taken off here. */
static span path_of_service(const usable_secret *secret)
{
    span path = secret->service.path;
    span version = span_of(secret->settings->version ? secret->settings->version : "");
    if (span_ends_with(path, version))
        path.length -= version.length;
    return path;
}

static void add_key(buffer *headers, const usable_secret *secret)
{
    const char *form = secret->settings->header;
    const char *place = strstr(form, "{}");
    buffer_printf(headers, "%.*s%s%s\n", (int)(place - form), form, secret->key, place + 2);
}

/* The comparison takes as long for a near miss as for any other, so that the pass cannot be found
 * byte by byte. */
bool keyed_request_has_pass(const door *entrance, const http_head *head)
{
    span pass = span_of(entrance->pass);
    unsigned differences = head->target.length < pass.length;
    for (size_t i = 0; i < pass.length && i < head->target.length; i++)
        differences |= (unsigned char)(pass.bytes[i] ^ head->target.bytes[i]);
    return !differences;
}

static decision refuse(const secret_settings *secret, span method, span path, const char *why)
{
    return decision_refuse(ZONE_SYSTEM, "The secret %s does not allow %s %s%s", secret->name,
                           text_show(method).text, text_show(path).text, why);
}

decision keyed_request_make(const door *entrance, const http_head *head, outgoing_request *out)
{
    const usable_secret *secret = &entrance->secret;
    if (!keyed_request_has_pass(entrance, head))
        return decision_refuse(ZONE_SYSTEM, "This is not the secret's address");
    span query = span_after(head->target, strlen(entrance->pass));
    span path = span_take_until(&query, '?');
    if (!requests_path_is_plain(path))
        return refuse(secret->settings, head->method, path, ", which is no plain path");
    if (!requests_allow(&secret->settings->allow, head->method, path))
        return refuse(secret->settings, head->method, path, "");
    buffer_add(&out->url, secret->service.origin);
    buffer_add(&out->url, path_of_service(secret));
    buffer_add(&out->url, path);
    if (!add_query(&out->url, query, secret->settings))
        return refuse(secret->settings, head->method, path,
                      " with a query that is malformed or names another method");
    outgoing_add_headers(out, head, is_dropped_header, secret->settings);
    add_key(&out->headers, secret);
    decision answer = decision_refuse(ZONE_SYSTEM, "With the secret %s", secret->settings->name);
    answer.allowed = true;
    return answer;
}

void keyed_add_location(buffer *out, const door *entrance, span location)
{
    span origin = entrance->secret.service.origin;
    span base = path_of_service(&entrance->secret);
    span path = span_after(location, span_starts_with(location, origin) ? origin.length : 0);
    bool is_within = span_starts_with(path, base) && !span_starts_with(path, SPAN("//")) &&
                     span_first(span_after(path, base.length)) == '/';
    if (is_within)
        door_add_address(out, entrance);
    buffer_add(out, is_within ? span_after(path, base.length) : location);
}
