/* This folder is the process that serves a box's doors: its one way out to listed hosts and
 * secrets' services, and the way in to its published ports. Init listens on the box's own loopback,
 * and this process, outside, serves those sockets and dials out.
 *
 * It is a process of its own so that it can be killed at once, even in the middle of a name lookup,
 * and it has a thread for each client so that none waits for another.
 *
 * Start with this header, then serve_hosts.c and serve_secret.c, which serve one client each.
 * http.h, request.h, socks.h and keyed_request.h read what the agent sent. dial.h, relay.h, curl.h
 * and exchange.h carry it on, and mask.h keeps a key out of the reply. */
#pragma once

#include "box/zones/doors.h"
#include "box/zones/event_log.h"
#include "box/zones/plan.h"

#include <sys/types.h>

/* The supervisor's handle on the proxy. It starts as PROXY_UNSTARTED. */
typedef struct {
    pid_t process;
    int reports; /* the pipe on which it reports each connection */
} proxy;

#define PROXY_UNSTARTED ((proxy){.reports = -1})

/* Opens the door's listener, in the caller's network. */
bool proxy_listen(door *entrance, fault *error);

/* Forks the proxy, and returns when that is ready. The supervisor calls this once every door has
 * its listener. The listeners stay the caller's, and so does `box_network`, which is the box's
 * namespace. */
bool proxy_start(proxy *server, const plan *reach, const door_list *doors, int box_network,
                 fault *error);

/* Passes on the reports that have come. Returns false if the proxy has ended. */
bool proxy_take_reports(const proxy *server, event_log *log);

/* Kills the proxy, and passes on the reports that are left. */
void proxy_stop(proxy *server, event_log *log);
