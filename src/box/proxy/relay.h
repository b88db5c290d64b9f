#pragma once

/* Copies bytes both ways between two sockets until both have ended, or one fails. */
void proxy_relay(int client, int server);
