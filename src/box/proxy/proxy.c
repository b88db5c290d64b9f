#include "box/proxy/proxy.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/system/descriptors.h"
#include "base/system/file.h"
#include "box/proxy/curl.h"
#include "box/zones/certificates.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/nsfs.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_BYTES = 512 << 10, PAUSE_MILLISECONDS = 50 };
enum { MOST_DOORS = 1 + 3 * LIMIT_DOORS_OF_A_KIND };

static bool bind_to(door *entrance, const struct addrinfo *address)
{
    struct sockaddr_in bound = {0};
    entrance->listener = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    int listener = entrance->listener;
    if (listener < 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, address->ai_addr, address->ai_addrlen) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&bound, &(socklen_t){sizeof bound}) != 0)
        return false;
    if (!entrance->at.port)
        entrance->at.port = ntohs(bound.sin_port);
    return true;
}

bool proxy_listen(door *entrance, fault *error)
{
    char port[8];
    snprintf(port, sizeof port, "%u", entrance->at.port);
    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM,
                              .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV};
    struct addrinfo *address;
    if (getaddrinfo(entrance->at.name, port, &wanted, &address) != 0)
        return fault_out_of_memory(error);
    bool ok =
        bind_to(entrance, address) ||
        fault_set(error, "cannot listen on port %u of the %s's loopback: %s", entrance->at.port,
                  entrance->is_on_host ? "host" : "box", errno_text(errno));
    freeaddrinfo(address);
    return ok;
}

static sem_t free_places;

static void *serve(void *context)
{
    static void (*const by_kind[])(proxy_client *) = {
        [DOOR_PROXY] = proxy_serve_hosts,
        [DOOR_SECRET] = proxy_serve_secret,
        [DOOR_LISTED] = proxy_serve_listed,
        [DOOR_PUBLISHED] = proxy_serve_published,
    };
    proxy_client *client = context;
    /* A model's reply comes in small pieces, and each should go on at once. */
    setsockopt(client->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    by_kind[client->entrance->kind](client);
    close(client->socket);
    buffer_free(&client->received);
    memory_free(client);
    sem_post(&free_places);
    return NULL;
}

static bool start_thread(proxy_client accepted)
{
    pthread_attr_t attributes;
    pthread_t thread;
    proxy_client *client = memory_alloc(sizeof *client);
    if (!client)
        return false;
    *client = accepted;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    bool ok = pthread_create(&thread, &attributes, serve, client) == 0;
    pthread_attr_destroy(&attributes);
    if (!ok)
        memory_free(client);
    return ok;
}

static void admit(const proxy_duty *duty, const door *entrance)
{
    while (sem_wait(&free_places) != 0)
        ;
    int socket = accept4(entrance->listener, NULL, NULL, SOCK_CLOEXEC);
    if (socket >= 0 && start_thread((proxy_client){duty, entrance, .socket = socket}))
        return;
    close_descriptor(&socket);
    sem_post(&free_places);
    poll(NULL, 0, PAUSE_MILLISECONDS);
}

static _Noreturn void serve_forever(const proxy_duty *duty)
{
    const door_list *doors = duty->doors;
    struct pollfd watched[MOST_DOORS];
    for (size_t i = 0; i < doors->count; i++)
        watched[i] = (struct pollfd){doors->each[i].listener, POLLIN, 0};
    sem_init(&free_places, 0, LIMIT_PROXY_CLIENTS);
    for (;;)
        if (poll(watched, doors->count, -1) > 0)
            for (size_t i = 0; i < doors->count; i++)
                if (watched[i].revents)
                    admit(duty, &doors->each[i]);
}

/* Closes every descriptor that the proxy does not need. Above all that is the supervisor's pipe of
 * orders, since init ends the box only when all its copies are closed. */
static void close_others(const proxy_duty *duty)
{
    int kept[MOST_DOORS + 2] = {duty->reports, duty->box_network};
    for (size_t i = 0; i < duty->doors->count; i++)
        kept[2 + i] = duty->doors->each[i].listener;
    descriptors_close_all_but(kept, 2 + duty->doors->count);
}

/* Joining the box's user namespace is what lets a thread enter its network later. The process
 * itself stays in the host's. */
static bool prepare_to_dial_inside(int box_network, fault *error)
{
    SCOPED_DESCRIPTOR owner = ioctl(box_network, NS_GET_USERNS);
    return setns(owner, CLONE_NEWUSER) == 0 ||
           fault_from_errno(error, "the proxy cannot reach into the box");
}

static bool prepare(const plan *reach, proxy_duty *duty, fault *error)
{
    static buffer certificates;
    const agent_settings *agent = reach->agent;
    if (agent->secrets.count && certificates_gather(reach->zones, TRUST_FOR_KEYS, &certificates))
        duty->certificates = buffer_span(&certificates);
    if (certificates.failed)
        return fault_out_of_memory(error);
    bool needs_curl = agent->secrets.count || duty->doors->company.for_tunnels.host.name[0];
    return (!needs_curl || curl_load(error)) &&
           (duty->box_network < 0 || prepare_to_dial_inside(duty->box_network, error));
}

/* The proxy's whole life. It first writes one fault to the pipe of reports, which is empty if it is
 * ready. */
static _Noreturn void proxy_main(const plan *reach, proxy_duty duty, pid_t supervisor)
{
    fault error = {0};
    close_others(&duty);
    bool is_ready = prepare(reach, &duty, &error);
    /* The signal at the parent's death is asked for only here, since a change of namespace would
     * clear it. Not being dumpable keeps keys out of core files. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != supervisor ||
        prctl(PR_SET_DUMPABLE, 0) != 0 ||
        !file_write_all(duty.reports, (span){(const char *)&error, sizeof error}) || !is_ready)
        _exit(1);
    signal(SIGPIPE, SIG_IGN);
    descriptors_raise_limit();
    serve_forever(&duty);
}

bool proxy_start(proxy *server, const plan *reach, const door_list *doors, int box_network,
                 fault *error)
{
    const agent_settings *agent = reach->agent;
    bool dials_inside = agent->ports.count || hosts_have_loopback(&agent->hosts);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fault_from_errno(error, "cannot start the proxy");
    proxy_duty duty = {&agent->hosts, doors, .reports = ends[1],
                       .box_network = dials_inside ? box_network : -1};
    pid_t supervisor = getpid();
    *server = (proxy){fork(), ends[0]};
    if (server->process == 0)
        proxy_main(reach, duty, supervisor);
    close_descriptor(&ends[1]);
    if (server->process < 0)
        return fault_from_errno(error, "cannot start the proxy");
    if (read(server->reports, error, sizeof *error) != sizeof *error)
        fault_set(error, "the proxy was killed");
    return fcntl(server->reports, F_SETFL, O_NONBLOCK) == 0 && !error->message[0];
}

/* It takes no more than a pipe can hold, so that a flood cannot keep the supervisor here. */
bool proxy_take_reports(const proxy *server, event_log *log)
{
    enum { MOST_AT_ONCE = 256 };
    proxy_report report;
    for (int i = 0; i < MOST_AT_ONCE; i++) {
        ssize_t length = read(server->reports, &report, sizeof report);
        if (length != sizeof report)
            return length < 0 && errno == EAGAIN;
        events_report(
            log, &(box_event){EVENT_CONNECT, report.host.name, report.host.port, report.answer});
    }
    return true;
}

void proxy_stop(proxy *server, event_log *log)
{
    if (server->process > 0) {
        kill(server->process, SIGKILL);
        while (waitpid(server->process, NULL, 0) < 0 && errno == EINTR)
            ;
        proxy_take_reports(server, log);
    }
    close_descriptor(&server->reports);
    *server = PROXY_UNSTARTED;
}
