/* The agent's one way out when it has a list of hosts. Init listens on the box's own loopback, and
 * this process, outside, serves that socket and dials out.
 *
 * It is a process of its own so that it can be killed at once, even in the middle of a name lookup,
 * and it has a thread for each client so that none waits for another. */
#pragma once

#include "box/zones/event_log.h"
#include "box/zones/hosts.h"

#include <sys/types.h>

/* Starts as PROXY_UNSTARTED. */
typedef struct {
    pid_t process;
    int reports;
} proxy;

#define PROXY_UNSTARTED ((proxy){.reports = -1})

/* In init. Returns the socket, or -1. */
int proxy_listen(void);

/* In the supervisor. `listener` stays the caller's. */
bool proxy_start(proxy *server, const name_list *hosts, int listener, fault *error);

/* Passes on one report. Returns false if the proxy has ended. */
bool proxy_take_report(const proxy *server, event_log *log);

/* Passes on the reports that are left. */
void proxy_stop(proxy *server, event_log *log);

/* In the proxy. */
typedef struct {
    const name_list *hosts;
    int reports;
    int box_network; /* the namespace; -1 unless the agent's own localhost comes here too */
} proxy_duty;

typedef struct {
    host_port host;
    decision answer;
} proxy_report;

/* Serves one client to its end. It may leave the thread in the box's network. */
void proxy_serve(const proxy_duty *duty, int client);
