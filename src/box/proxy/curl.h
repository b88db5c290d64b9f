/* libcurl, which speaks to secrets' services and to a company's proxy. It brings some thirty
 * libraries with it, which would slow the start of every command. So only the proxy's process loads
 * it, and only if it has that work to do. */
#pragma once

#include "box/proxy/client.h"

#include <curl/curl.h>

#define THROUGH_COMPANY "Named in network, and reached through the company's proxy"

/* The status with which a company's proxy asks for a log-in. */
enum { NEEDS_LOGIN = 407 };

/* The functions of libcurl that the proxy calls. */
typedef struct {
    CURLcode (*global_init)(long flags);
    CURL *(*easy_init)(void);
    CURLcode (*set)(CURL *handle, CURLoption option, ...);
    CURLcode (*easy_perform)(CURL *handle);
    CURLcode (*easy_getinfo)(CURL *handle, CURLINFO what, ...);
    void (*easy_reset)(CURL *handle);
    void (*easy_cleanup)(CURL *handle);
    struct curl_slist *(*slist_append)(struct curl_slist *list, const char *line);
    void (*slist_free_all)(struct curl_slist *list);
} curl_functions;

extern curl_functions curl;

/* Fills in `curl`. It must be called before any thread starts. */
bool curl_load(fault *error);

/* Adds a copy of `line` to the list. */
bool curl_add_line(struct curl_slist **list, span line);

/* Sends the handle through `proxy`, or directly if that is NULL, whatever the variables say. The
 * caller frees `login` once the handle is done. */
bool curl_choose_route(CURL *handle, const company_proxy *proxy, struct curl_slist **login);

/* Says in vetbox's own words why a transfer failed. It counts as a refusal, and so is shown to the
 * user, if a certificate or the company's proxy was the cause. */
decision curl_explain(CURL *handle, CURLcode result, const company_proxy *proxy);

/* A tunnel through a company's proxy. The caller ends with curl_close_tunnel(). */
typedef struct {
    CURL *handle;
    struct curl_slist *login;
} company_tunnel;

/* Returns a connection to the host, which the caller closes, or -1. */
int curl_open_tunnel(company_tunnel *tunnel, const company_proxy *proxy, const host_port *host,
                     decision *answer);
void curl_close_tunnel(const company_tunnel *tunnel);
