#include "box/proxy/exchange.h"

#include "base/pieces.h"
#include "base/system/clock.h"
#include "base/system/file.h"
#include "box/proxy/curl.h"
#include "box/proxy/mask.h"

#include <poll.h>
#include <pthread.h>

enum { MOST_IDLE_HANDLES = 16, IDLE_SECONDS = 30, QUIET_MS = 5000 };

/* One request and its reply, as libcurl's callbacks see them. */
typedef struct {
    proxy_client *client;
    const exchange_order *order;
    CURL *handle;
    http_body body;
    bool wants_head_only, is_old, is_last;
    bool may_reuse;    /* the connection to the server, for another request */
    int64_t last_sent; /* when the client was last written to */

    key_mask mask;
    buffer reply_head, masked, sending;
    bool has_answered; /* the head of the reply has gone to the client */
    bool is_chunked;
} exchange;

/* Handles that wait for another request. A handle keeps its connections to servers, so a client
 * that connects anew for each request does not cost a new handshake each time. */
static struct {
    pthread_mutex_t lock;
    CURL *each[MOST_IDLE_HANDLES];
    size_t count;
} idle = {.lock = PTHREAD_MUTEX_INITIALIZER};

static CURL *take_handle(void)
{
    pthread_mutex_lock(&idle.lock);
    CURL *handle = idle.count ? idle.each[--idle.count] : NULL;
    pthread_mutex_unlock(&idle.lock);
    return handle ? handle : curl.easy_init();
}

static void give_back(CURL *handle, bool may_reuse)
{
    curl.easy_reset(handle);
    pthread_mutex_lock(&idle.lock);
    bool has_room = may_reuse && idle.count < MOST_IDLE_HANDLES;
    if (has_room)
        idle.each[idle.count++] = handle;
    pthread_mutex_unlock(&idle.lock);
    if (!has_room)
        curl.easy_cleanup(handle);
}

static bool is_for_secret(const exchange *self)
{
    return self->client->entrance->kind == DOOR_SECRET;
}

static size_t give_body(char *room, size_t size, size_t count, void *context)
{
    exchange *self = context;
    for (;;) {
        span received = buffer_span(&self->client->received);
        span data = http_body_take(&self->body, &received, size * count);
        memcpy(room, data.bytes, data.length);
        client_use(self->client, self->client->received.length - received.length);
        if (data.length || self->body.state == BODY_DONE)
            return data.length;
        if (self->body.state == BODY_BROKEN || !client_receive(self->client))
            return CURL_READFUNC_ABORT;
    }
}

/* Passes on one header of the reply, unless it is about this connection alone. A secret's reply
 * also loses its cookies, which could stand in for the key, and its encoding, which libcurl has
 * undone. */
static void add_reply_header(exchange *self, http_header header, bool has_body)
{
    buffer *out = &self->masked;
    if (http_header_is_local(header) || (has_body && http_header_is(header, "content-length")) ||
        (is_for_secret(self) && http_header_is(header, "set-cookie alt-svc content-encoding")))
        return;
    buffer_printf(out, "%.*s: ", (int)header.name.length, header.name.bytes);
    if (is_for_secret(self) && http_header_is(header, "location"))
        keyed_add_location(out, self->client->entrance, header.value);
    else
        buffer_add(out, header.value);
    buffer_add_string(out, "\r\n");
}

static bool send_reply_head(exchange *self, long status)
{
    span lines = buffer_span(&self->reply_head);
    span first = span_take_line_at(&lines, '\n');
    bool has_body = !self->wants_head_only && status != 204 && status != 304;
    self->is_chunked = has_body && !self->is_old;
    self->is_last |= self->body.state != BODY_DONE;
    self->may_reuse &= !self->body.is_present || status < 300;
    span_take_until(&first, ' ');
    buffer_printf(&self->masked, "HTTP/1.1 %.*s\r\n", (int)first.length, first.bytes);
    for (http_header header; http_take_header(&lines, &header);)
        add_reply_header(self, header, has_body);
    buffer_printf(&self->masked, "%s%s\r\n",
                  self->is_chunked ? "Transfer-Encoding: chunked\r\n" : "",
                  self->is_last ? "Connection: close\r\n" : "");
    mask_add(&self->mask, buffer_span(&self->masked), &self->sending);
    mask_finish(&self->mask, &self->sending);
    self->sending.failed |= self->reply_head.failed || self->masked.failed;
    buffer_clear(&self->masked);
    self->has_answered = true;
    return client_send(self->client, &self->sending);
}

/* libcurl gives the lines one by one, with those of interim replies and of trailers. */
static size_t take_header_line(const char *bytes, size_t size, size_t count, void *context)
{
    exchange *self = context;
    span line = {bytes, size * count};
    long status = 0;
    if (self->has_answered)
        return line.length;
    if (!ascii_is_space(span_first(line)))
        buffer_add(&self->reply_head, line);
    if (span_trimmed(line).length)
        return line.length;
    curl.easy_getinfo(self->handle, CURLINFO_RESPONSE_CODE, &status);
    bool ok = status < 200 ||
              (!(self->order->proxy && status == NEEDS_LOGIN) && send_reply_head(self, status));
    buffer_clear(&self->reply_head);
    return ok ? line.length : 0;
}

static bool send_masked(exchange *self)
{
    if (self->is_chunked && self->masked.length)
        buffer_printf(&self->sending, "%zx\r\n", self->masked.length);
    buffer_add(&self->sending, buffer_span(&self->masked));
    buffer_add_string(&self->sending, self->is_chunked && self->masked.length ? "\r\n" : "");
    self->sending.failed |= self->masked.failed;
    self->last_sent = clock_milliseconds();
    buffer_clear(&self->masked);
    return client_send(self->client, &self->sending);
}

static size_t take_data(const char *bytes, size_t size, size_t count, void *context)
{
    exchange *self = context;
    mask_add(&self->mask, (span){bytes, size * count}, &self->masked);
    return self->has_answered && send_masked(self) ? size * count : 0;
}

/* Returns true to make libcurl give up. It calls this about once a second while nothing arrives. A
 * model that goes on writing for a client that has gone costs money. A client that has only closed
 * its own side looks the same at first, so it counts as gone once the reply has been quiet for a
 * while. */
static int has_client_gone(void *context, curl_off_t expected_in, curl_off_t done_in,
                           curl_off_t expected_out, curl_off_t done_out)
{
    const exchange *self = context;
    (void)expected_in, (void)done_in, (void)expected_out, (void)done_out;
    return clock_milliseconds() - self->last_sent > QUIET_MS &&
           poll(&(struct pollfd){self->client->socket, POLLRDHUP, 0}, 1, 0) > 0;
}

/* A header with no value keeps libcurl from adding one of its own by that name. */
static bool list_headers(const outgoing_request *request, struct curl_slist **list)
{
    bool ok = !request->headers.failed;
    for (span lines = buffer_span(&request->headers); ok && lines.length;)
        ok = curl_add_line(list, span_take_until(&lines, '\n'));
    return ok && curl_add_line(list, SPAN("Expect:")) &&
           curl_add_line(list, SPAN("Accept-Encoding: identity"));
}

static bool describe_request(exchange *self, const char *url, const char *method,
                             const struct curl_slist *headers)
{
    CURL *handle = self->handle;
    curl_off_t length = self->body.is_chunked ? -1 : (curl_off_t)self->body.left;
    if (self->body.is_present && !self->wants_head_only &&
        (curl.set(handle, CURLOPT_UPLOAD, 1L) ||
         curl.set(handle, CURLOPT_INFILESIZE_LARGE, length)))
        return false;
    return !curl.set(handle, CURLOPT_URL, url) && !curl.set(handle, CURLOPT_PATH_AS_IS, 1L) &&
           !curl.set(handle, CURLOPT_CUSTOMREQUEST, method) &&
           (!self->wants_head_only || !curl.set(handle, CURLOPT_NOBODY, 1L)) &&
           !curl.set(handle, CURLOPT_HTTPHEADER, headers) &&
           !curl.set(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1) &&
           !curl.set(handle, CURLOPT_MAXAGE_CONN, (long)IDLE_SECONDS) &&
           !curl.set(handle, CURLOPT_TCP_KEEPALIVE, 1L);
}

static bool connect_streams(exchange *self)
{
    CURL *handle = self->handle;
    return !curl.set(handle, CURLOPT_READFUNCTION, give_body) &&
           !curl.set(handle, CURLOPT_READDATA, self) &&
           !curl.set(handle, CURLOPT_HEADERFUNCTION, take_header_line) &&
           !curl.set(handle, CURLOPT_HEADERDATA, self) &&
           !curl.set(handle, CURLOPT_WRITEFUNCTION, take_data) &&
           !curl.set(handle, CURLOPT_WRITEDATA, self) &&
           !curl.set(handle, CURLOPT_XFERINFOFUNCTION, has_client_gone) &&
           !curl.set(handle, CURLOPT_XFERINFODATA, self) &&
           !curl.set(handle, CURLOPT_NOPROGRESS, 0L);
}

/* Sets what a secret's request needs: the certificates to trust, and decoding. A service may
 * compress its reply though it was asked not to, and the key could not be found in that. */
static bool protect_key(const exchange *self)
{
    span trusted = self->client->duty->certificates;
    struct curl_blob blob = {(void *)trusted.bytes, trusted.length, CURL_BLOB_COPY};
    return !curl.set(self->handle, CURLOPT_ACCEPT_ENCODING, "identity") &&
           (!trusted.length || !curl.set(self->handle, CURLOPT_CAINFO_BLOB, &blob));
}

static CURLcode perform(exchange *self, const char *url, const char *method)
{
    struct curl_slist *headers = NULL;
    struct curl_slist *login = NULL;
    bool is_ready = curl_choose_route(self->handle, self->order->proxy, &login) &&
                    list_headers(&self->order->request, &headers) &&
                    (self->may_reuse || curl_add_line(&headers, SPAN("Connection: close"))) &&
                    describe_request(self, url, method, headers) && connect_streams(self) &&
                    (!is_for_secret(self) || protect_key(self));
    CURLcode result = is_ready ? curl.easy_perform(self->handle) : CURLE_FAILED_INIT;
    curl.slist_free_all(headers);
    curl.slist_free_all(login);
    return result;
}

/* A reply that broke off lacks its last chunk, which is how the client can tell. */
static bool conclude(exchange *self, CURLcode result)
{
    self->may_reuse &= result == CURLE_OK;
    if (result == CURLE_OK && self->has_answered) {
        mask_finish(&self->mask, &self->masked);
        return send_masked(self) &&
               (!self->is_chunked || file_write_all(self->client->socket, SPAN("0\r\n\r\n"))) &&
               !self->is_last;
    }
    if (self->has_answered)
        return false;
    if (result == CURLE_ABORTED_BY_CALLBACK) {
        client_refuse(self->client, "400 Bad Request", "The body is malformed or cut short");
        return false;
    }
    decision answer = curl_explain(self->handle, result, self->order->proxy);
    client_report(self->client, self->order->host, &answer);
    client_refuse(self->client, "502 Bad Gateway", answer.reason);
    return false;
}

/* A server that answers without reading a body takes that body for the start of the next request,
 * and that request's key or log-in for its own. So a connection ends with the first body. Only a
 * built-in service's is kept, to save a handshake at each turn of a model, and only if it accepts a
 * POST, which it must have read. */
static bool may_reuse_connection(const exchange *self, span method)
{
    if (!is_for_secret(self))
        return false;
    return !self->body.is_present ||
           (span_is(method, "POST") &&
            secret_built_in(self->client->entrance->secret.settings->name));
}

/* Takes what is needed from `head`, and then drops its bytes, so that it must not be used again. */
static bool accept_head(exchange *self, const http_head *head, buffer *method)
{
    proxy_client *client = self->client;
    if (!http_body_start(head, &self->body)) {
        client_refuse(client, "400 Bad Request", "The length of the body is unclear");
        return false;
    }
    self->wants_head_only = span_is(head->method, "HEAD");
    self->may_reuse = may_reuse_connection(self, head->method);
    self->is_old = head->is_old;
    self->is_last =
        head->is_old || !is_for_secret(self) || http_head_says(head, "connection", SPAN("close"));
    buffer_add(method, head->method);
    bool is_waiting = http_head_says(head, "expect", SPAN("100-continue"));
    client_use(client, client->received.length - head->rest.length);
    return !method->failed &&
           (!is_waiting || file_write_all(client->socket, SPAN("HTTP/1.1 100 Continue\r\n\r\n")));
}

bool exchange_run(proxy_client *client, const http_head *head, exchange_order *order)
{
    exchange self = {client, order, .handle = take_handle(), .last_sent = clock_milliseconds()};
    buffer method = {0};
    if (order->hidden && strlen(order->hidden) >= SHORTEST_SECRET)
        self.mask.key = span_of(order->hidden);
    bool goes_on =
        self.handle && !order->request.url.failed && accept_head(&self, head, &method) &&
        conclude(&self, perform(&self, buffer_string(&order->request.url), buffer_string(&method)));
    if (self.handle)
        give_back(self.handle, self.may_reuse);
    buffer *const all[] = {&method, &self.mask.held, &self.reply_head, &self.masked, &self.sending};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        buffer_free(all[i]);
    return goes_on;
}

void exchange_order_free(exchange_order *order)
{
    buffer_free(&order->request.url);
    buffer_free(&order->request.headers);
}
