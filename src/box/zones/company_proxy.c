#include "box/zones/company_proxy.h"

#include <nettle/base64.h>

/* Each list is in order of preference. A caller who names a proxy for only one of the two kinds of
 * traffic has the other go through it too, since a direct way out is seldom there. */
static const char *const tunnel_variables[] = {
    "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY", "http_proxy", "HTTP_PROXY", NULL};
static const char *const plain_variables[] = {
    "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY", "https_proxy", "HTTPS_PROXY", NULL};
static const char *const bypass_variables[] = {"no_proxy", "NO_PROXY", NULL};

static const char *first_set(const sandbox *zones, const char *const *names)
{
    while (*names && !sandbox_variable(zones, *names))
        names++;
    return *names;
}

const char *company_callers_variable(const sandbox *zones)
{
    return first_set(zones, tunnel_variables);
}

static bool encode_login(span written, arena *pool, const char **login, fault *error)
{
    buffer plain = {0};
    bool ok = web_add_decoded(&plain, written) ||
              fault_set(error, "a %% in its log-in must be written as %%25");
    if (!memchr(written.bytes, ':', written.length))
        buffer_add_byte(&plain, ':');
    char *encoded = arena_zeroed(pool, BASE64_ENCODE_RAW_LENGTH(plain.length) + 1, 1);
    if (encoded && !plain.failed) {
        base64_encode_raw(encoded, plain.length, (const uint8_t *)buffer_span(&plain).bytes);
        *login = arena_printf(pool, "Basic %s", encoded);
    }
    buffer_free(&plain);
    return ok && (*login || fault_out_of_memory(error));
}

/* As with curl and pip, the scheme may be left out. */
static bool read_proxy(const char *text, arena *pool, company_proxy *proxy, fault *error)
{
    const char *whole = strstr(text, "://") ? text : arena_printf(pool, "http://%s", text);
    web_address address;
    if (!whole)
        return fault_out_of_memory(error);
    if (!span_equals_ignoring_case((span){whole, strcspn(whole, ":")}, SPAN("http")))
        return fault_set(error, "only a proxy at an http:// address can be used");
    if (!web_address_parse(whole, &address, error))
        return false;
    if (address.path.length)
        return fault_set(error, "a proxy's address has no path; in a password, write / as %%2F");
    *proxy = (company_proxy){.host = address.host};
    return !address.login.length || encode_login(address.login, pool, &proxy->login, error);
}

bool company_check_setting(const char *setting, fault *error)
{
    if (strcmp(setting, PROXY_FROM_ENVIRONMENT) == 0)
        return true;
    if (!strchr(setting, ':'))
        return fault_set(error, "proxy is \"env\", or an address such as \"http://proxy:3128\"");
    arena pool = {0};
    company_proxy ignored;
    bool ok = read_proxy(setting, &pool, &ignored, error) || fault_add_context(error, "proxy");
    arena_free(&pool);
    return ok;
}

static bool read_variable(const sandbox *zones, const char *const *names, arena *pool,
                          company_proxy *proxy, fault *error)
{
    const char *name = first_set(zones, names);
    if (!name)
        return fault_set(error, "proxy is \"env\", but none of HTTPS_PROXY, HTTP_PROXY and "
                                "ALL_PROXY is set; set one, or take that setting out");
    return read_proxy(sandbox_variable(zones, name), pool, proxy, error) ||
           fault_add_context(error, "%s", name);
}

bool company_network_read(const sandbox *zones, arena *pool, company_network *network, fault *error)
{
    const char *bypass = first_set(zones, bypass_variables);
    *network = (company_network){.bypassed = bypass ? sandbox_variable(zones, bypass) : NULL};
    if (!zones->proxy)
        return true;
    if (strcmp(zones->proxy, PROXY_FROM_ENVIRONMENT) == 0)
        return read_variable(zones, tunnel_variables, pool, &network->for_tunnels, error) &&
               read_variable(zones, plain_variables, pool, &network->for_plain_http, error);
    bool ok = read_proxy(zones->proxy, pool, &network->for_tunnels, error);
    network->for_plain_http = network->for_tunnels;
    return ok;
}

const company_proxy *company_proxy_for(const company_network *network, const host_port *host,
                                       bool is_plain_http)
{
    const company_proxy *proxy = is_plain_http ? &network->for_plain_http : &network->for_tunnels;
    return proxy->host.name[0] && !host_is_loopback(host) && !hosts_bypass(network->bypassed, host)
               ? proxy
               : NULL;
}
