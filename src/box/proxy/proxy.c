#include "box/proxy/proxy.h"

#include "base/limits.h"
#include "base/system/file.h"
#include "box/zones/places.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/nsfs.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

_Static_assert(sizeof(proxy_report) <= PIPE_BUF, "threads share the pipe, so each writes once");

enum { STACK_BYTES = 512 << 10, PAUSE_MILLISECONDS = 50 };

int proxy_listen(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(BOX_PROXY_PORT),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, SOMAXCONN) == 0)
        return listener;
    close_descriptor(&listener);
    return -1;
}

typedef struct {
    proxy_duty duty;
    sem_t free_places;
    sem_t client_taken;
    int next_client;
} service;

static void *serve_next(void *context)
{
    service *shared = context;
    int client = shared->next_client;
    sem_post(&shared->client_taken);
    proxy_serve(&shared->duty, client);
    close(client);
    sem_post(&shared->free_places);
    return NULL;
}

static bool start_thread(service *shared, int listener)
{
    pthread_attr_t attributes;
    pthread_t thread;
    shared->next_client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (shared->next_client < 0)
        return false;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    bool ok = pthread_create(&thread, &attributes, serve_next, shared) == 0;
    pthread_attr_destroy(&attributes);
    if (!ok)
        close(shared->next_client);
    while (ok && sem_wait(&shared->client_taken) != 0)
        ;
    return ok;
}

static _Noreturn void serve_forever(proxy_duty duty, int listener)
{
    service shared = {.duty = duty};
    sem_init(&shared.free_places, 0, LIMIT_PROXY_CLIENTS);
    sem_init(&shared.client_taken, 0, 0);
    for (;;) {
        if (sem_wait(&shared.free_places) != 0 || start_thread(&shared, listener))
            continue;
        sem_post(&shared.free_places);
        poll(NULL, 0, PAUSE_MILLISECONDS);
    }
}

/* Joining the box's user namespace is what lets a thread enter its network later. The process
 * itself stays in the host's. */
static int open_box_network(int listener)
{
    int network = ioctl(listener, SIOCGSKNS);
    SCOPED_DESCRIPTOR owner = ioctl(network, NS_GET_USERNS);
    return setns(owner, CLONE_NEWUSER) == 0 ? network : -1;
}

/* Above all the pipe of orders, whose closing tells init to end the box. */
static void close_all_but(int one, int other)
{
    int low = one < other ? one : other;
    int high = one < other ? other : one;
    syscall(SYS_close_range, STDERR_FILENO + 1, low - 1, 0);
    syscall(SYS_close_range, low + 1, high - 1, 0);
    syscall(SYS_close_range, high + 1, ~0U, 0);
}

static _Noreturn void proxy_main(const name_list *hosts, int listener, int reports,
                                 pid_t supervisor)
{
    close_all_but(listener, reports);
    proxy_duty duty = {hosts, reports,
                       hosts_have_loopback(hosts) ? open_box_network(listener) : -1};
    /* After the change of namespace, which would clear it. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != supervisor)
        _exit(1);
    signal(SIGPIPE, SIG_IGN);
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){descriptors.rlim_max, descriptors.rlim_max});
    serve_forever(duty, listener);
}

bool proxy_start(proxy *server, const name_list *hosts, int listener, fault *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fault_from_errno(error, "cannot start the proxy");
    pid_t supervisor = getpid();
    *server = (proxy){fork(), ends[0]};
    if (server->process == 0)
        proxy_main(hosts, listener, ends[1], supervisor);
    close_descriptor(&ends[1]);
    return server->process > 0 || fault_from_errno(error, "cannot start the proxy");
}

bool proxy_take_report(const proxy *server, event_log *log)
{
    proxy_report report;
    if (read(server->reports, &report, sizeof report) != sizeof report)
        return false;
    events_report(log,
                  &(box_event){EVENT_CONNECT, report.host.name, report.host.port, report.answer});
    return true;
}

void proxy_stop(proxy *server, event_log *log)
{
    if (server->process > 0) {
        kill(server->process, SIGKILL);
        while (waitpid(server->process, NULL, 0) < 0 && errno == EINTR)
            ;
        while (proxy_take_report(server, log))
            ;
    }
    close_descriptor(&server->reports);
    *server = PROXY_UNSTARTED;
}
