/* What /proc tells about the sockets of a server and its clients, with no tracing. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * Whether any of @pids holds a socket that listens, or one for datagrams that is bound and has no
 * peer. The set @ports gets the ports of all such sockets in their network namespaces.
 */
bool sockets_find_listeners(const GArray *pids, GHashTable *ports);

/* It grows with each TCP connection and UDP datagram that starts in our network namespace. */
uint64_t sockets_count_traffic(void);

/* It grows with each TCP connection that a listener in our network namespace takes. */
uint64_t sockets_count_incoming(void);

/* Whether a word of the command @words, or a part of one, is the path of a UNIX socket. */
bool sockets_are_named(char *const *words);
