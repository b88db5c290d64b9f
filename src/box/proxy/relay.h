/* Joining a client to its server, once the connection is allowed. */
#pragma once

/* Copies bytes both ways between two sockets until both have ended, or one fails. */
void proxy_relay(int client, int server);
