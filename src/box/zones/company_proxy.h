/* A company's proxy, through which vetbox's own proxy reaches the listed hosts. */
#pragma once

#include "box/zones/sandbox.h"
#include "box/zones/web_address.h"

/* The value of `[sandbox] proxy` that takes the addresses from the caller's variables. */
#define PROXY_FROM_ENVIRONMENT "env"

typedef struct {
    host_port host;    /* its name is empty if there is no such proxy */
    const char *login; /* the value for the header Proxy-Authorization, or NULL */
} company_proxy;

/* The proxies of the caller's company. Zeroed, it sends everything directly. */
typedef struct {
    company_proxy for_tunnels, for_plain_http;
    const char *bypassed; /* the caller's NO_PROXY, or NULL */
} company_network;

/* Fails unless `setting` is a usable value of `[sandbox] proxy`. */
bool company_check_setting(const char *setting, fault *error);

/* Reads the proxies from the sandbox's setting. Fails if that is "env" and the caller names no
 * proxy, or one that cannot be used. */
bool company_network_read(const sandbox *zones, arena *pool, company_network *network,
                          fault *error);

/* The proxy through which to reach `host`, or NULL if it is to be dialled directly, as the loopback
 * always is. */
const company_proxy *company_proxy_for(const company_network *network, const host_port *host,
                                       bool is_plain_http);

/* The name of a variable in which the caller names a proxy, or NULL. */
const char *company_callers_variable(const sandbox *zones);
