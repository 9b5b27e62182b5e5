/* The socket that the dashboard or a debugger's server listens on. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct endpoint {
	int socket;
	bool loopback;
	char address[80], url[96];
};

/*
 * Listens on "[ADDR:]PORT". ADDR is an IPv4 address, an IPv6 address in brackets, or localhost.
 * The caller closes the socket. Every failure is a FAILURE_INPUT.
 */
bool endpoint_open(struct endpoint *endpoint, const char *text, GError **err);

/* Whether the Host header @host, which may be NULL, can only mean this machine. */
bool endpoint_host_is_local(const char *host);
