/* A secret's door: each request is checked, and sent to the service with the key. */
#include "box/proxy/exchange.h"

/* Serves one request, and returns whether the client may send another. */
static bool serve_request(proxy_client *client, const http_head *head)
{
    const usable_secret *secret = &client->entrance->secret;
    const host_port *host = &secret->service.host;
    /* Whoever lacks the pass is outside the box, and must not be able to write into its trace. */
    if (!keyed_request_has_pass(client->entrance, head)) {
        client_refuse(client, "404 Not Found", "This is not the secret's address");
        return false;
    }
    /* What goes through a WebSocket could not be checked. This status makes Codex do without
     * one. */
    if (http_head_says(head, "upgrade", SPAN("websocket"))) {
        client_refuse(client, "426 Upgrade Required", "A secret's address takes no WebSocket");
        return false;
    }
    exchange_order order = {
        .host = host,
        .proxy = company_proxy_for(&client->duty->doors->company, host, false),
        .hidden = secret->key,
    };
    decision answer = keyed_request_make(client->entrance, head, &order.request);
    bool goes_on = client_report(client, host, &answer) && answer.allowed &&
                   exchange_run(client, head, &order);
    if (!answer.allowed)
        client_refuse_with(client, &answer);
    exchange_order_free(&order);
    return goes_on;
}

void proxy_serve_secret(proxy_client *client)
{
    http_head head;
    while (client_receive_head(client, &head, "A secret's address takes plain HTTP/1.1") &&
           serve_request(client, &head))
        ;
}
