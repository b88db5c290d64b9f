#include "box/proxy/curl.h"

#include <dlfcn.h>
#include <fcntl.h>

#define LIBRARY "libcurl.so.4"

enum { CONNECT_SECONDS = 30 };

curl_functions curl;

bool curl_load(fault *error)
{
    const struct {
        const char *name;
        void *place;
    } wanted[] = {
        {"curl_global_init", (void *)&curl.global_init},
        {"curl_easy_init", (void *)&curl.easy_init},
        {"curl_easy_setopt", (void *)&curl.set},
        {"curl_easy_perform", (void *)&curl.easy_perform},
        {"curl_easy_getinfo", (void *)&curl.easy_getinfo},
        {"curl_easy_reset", (void *)&curl.easy_reset},
        {"curl_easy_cleanup", (void *)&curl.easy_cleanup},
        {"curl_slist_append", (void *)&curl.slist_append},
        {"curl_slist_free_all", (void *)&curl.slist_free_all},
    };
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        void *found = library ? dlsym(library, wanted[i].name) : NULL;
        if (!found)
            return fault_set(error, "secrets and a company's proxy need " LIBRARY
                                    ", which cannot be loaded; install the package curl");
        memcpy(wanted[i].place, (void *)&found, sizeof found);
    }
    return curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ||
           fault_set(error, LIBRARY " cannot be started");
}

bool curl_add_line(struct curl_slist **list, span line)
{
    buffer text = {0};
    buffer_add(&text, line);
    struct curl_slist *longer = text.failed ? NULL : curl.slist_append(*list, buffer_string(&text));
    *list = longer ? longer : *list;
    buffer_free(&text);
    return longer;
}

static bool set_address(CURL *handle, CURLoption option, const host_port *host)
{
    buffer text = {0};
    buffer_add_string(&text, "http://");
    host_add_text(&text, host);
    bool ok = !text.failed && !curl.set(handle, option, buffer_string(&text));
    buffer_free(&text);
    return ok;
}

static bool set_login(CURL *handle, const char *value, struct curl_slist **login)
{
    buffer line = {0};
    buffer_printf(&line, "Proxy-Authorization: %s", value);
    bool ok = !line.failed && curl_add_line(login, buffer_span(&line)) &&
              !curl.set(handle, CURLOPT_PROXYHEADER, *login);
    buffer_free(&line);
    return ok;
}

/* CURLHEADER_SEPARATE keeps the two lists of headers apart, so the key never goes to the company's
 * proxy, nor that proxy's log-in to the service. */
bool curl_choose_route(CURL *handle, const company_proxy *proxy, struct curl_slist **login)
{
    bool ok = handle && !curl.set(handle, CURLOPT_NOSIGNAL, 1L) &&
              !curl.set(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS) &&
              !curl.set(handle, CURLOPT_HEADEROPT, (long)CURLHEADER_SEPARATE) &&
              !curl.set(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L) &&
              !curl.set(handle, CURLOPT_NOPROXY, "");
    if (!proxy)
        return ok && !curl.set(handle, CURLOPT_PROXY, "");
    return ok && set_address(handle, CURLOPT_PROXY, &proxy->host) &&
           (!proxy->login || set_login(handle, proxy->login, login));
}

static decision explain_company(long status, const company_proxy *proxy)
{
    if (status != NEEDS_LOGIN)
        return decision_refuse(ZONE_SYSTEM, "The company's proxy refused it with status %ld",
                               status);
    return decision_refuse(ZONE_SYSTEM, "The company's proxy %s",
                           proxy->login
                               ? "did not accept the log-in"
                               : "wants a log-in; give it as http://USER:PASSWORD@HOST:PORT");
}

decision curl_explain(CURL *handle, CURLcode result, const company_proxy *proxy)
{
    long of_tunnel = 0;
    long of_request = 0;
    curl.easy_getinfo(handle, CURLINFO_HTTP_CONNECTCODE, &of_tunnel);
    curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &of_request);
    if (proxy && (of_tunnel >= 300 || of_request == NEEDS_LOGIN))
        return explain_company(of_tunnel >= 300 ? of_tunnel : of_request, proxy);
    if (proxy && (result == CURLE_COULDNT_RESOLVE_PROXY || result == CURLE_COULDNT_CONNECT))
        return decision_refuse(ZONE_SYSTEM, "The company's proxy %s port %u cannot be reached",
                               proxy->host.name, proxy->host.port);
    if (result == CURLE_PEER_FAILED_VERIFICATION)
        return decision_refuse(ZONE_SYSTEM,
                               "Its certificate is not trusted, or is another host's, so nothing "
                               "was sent. SSL_CERT_FILE may name more to trust, in a file that no "
                               "agent can write");
    if (result == CURLE_COULDNT_RESOLVE_HOST || result == CURLE_COULDNT_CONNECT)
        return proxy_failure("Cannot %s",
                             result == CURLE_COULDNT_CONNECT ? "connect" : "resolve it");
    return proxy_failure("The exchange failed, with libcurl's error %d", (int)result);
}

int curl_open_tunnel(company_tunnel *tunnel, const company_proxy *proxy, const host_port *host,
                     decision *answer)
{
    *tunnel = (company_tunnel){.handle = curl.easy_init()};
    CURL *handle = tunnel->handle;
    *answer = proxy_failure(OUT_OF_MEMORY);
    if (!curl_choose_route(handle, proxy, &tunnel->login) ||
        !set_address(handle, CURLOPT_URL, host) || curl.set(handle, CURLOPT_HTTPPROXYTUNNEL, 1L) ||
        curl.set(handle, CURLOPT_CONNECT_ONLY, 1L))
        return -1;
    curl_socket_t connection = -1;
    CURLcode result = curl.easy_perform(handle);
    if (result == CURLE_OK)
        result = curl.easy_getinfo(handle, CURLINFO_ACTIVESOCKET, &connection);
    *answer = result == CURLE_OK ? decision_allow(ZONE_SYSTEM, THROUGH_COMPANY)
                                 : curl_explain(handle, result, proxy);
    /* libcurl leaves the socket non-blocking. */
    return connection >= 0 && fcntl(connection, F_SETFL, 0) == 0
               ? fcntl(connection, F_DUPFD_CLOEXEC, 0)
               : -1;
}

void curl_close_tunnel(const company_tunnel *tunnel)
{
    if (!tunnel->handle)
        return;
    curl.easy_cleanup(tunnel->handle);
    curl.slist_free_all(tunnel->login);
}
