#include "report/dashboard/endpoint.h"

#include "base/autoclose.h"
#include "base/failure.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#define DEFAULT_HOST "127.0.0.1"

union address {
	struct sockaddr any;
	struct sockaddr_in four;
	struct sockaddr_in6 six;
};

/* Names are not looked up: what they mean is up to someone else. */
static bool parse_host(const char *host, union address *address)
{
	*address = (union address){ .six = { 0 } };
	if (*host == '[' && g_str_has_suffix(host, "]")) {
		g_autofree char *bare = g_strndup(host + 1, strlen(host) - 2);

		address->any.sa_family = AF_INET6;
		return inet_pton(AF_INET6, bare, &address->six.sin6_addr) == 1;
	}
	address->any.sa_family = AF_INET;
	return inet_pton(AF_INET, g_ascii_strcasecmp(host, "localhost") ? host : DEFAULT_HOST,
			 &address->four.sin_addr) == 1;
}

static bool is_loopback(const union address *address)
{
	const struct in6_addr *six = &address->six.sin6_addr;

	if (address->any.sa_family == AF_INET)
		return ntohl(address->four.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
	return IN6_IS_ADDR_LOOPBACK(six) ||
	       (IN6_IS_ADDR_V4MAPPED(six) && six->s6_addr[12] == IN_LOOPBACKNET);
}

bool endpoint_open(struct endpoint *endpoint, const char *text, GError **err)
{
	const char *colon = strrchr(text, ':');
	g_autofree char *host = colon ? g_strndup(text, colon - text) : g_strdup(DEFAULT_HOST);
	union address address;
	socklen_t size = sizeof(address);
	guint64 port;

	if (!parse_host(host, &address) ||
	    !g_ascii_string_to_unsigned(colon ? colon + 1 : text, 10, 0, G_MAXUINT16, &port, NULL))
		return fail(err, FAILURE_INPUT,
			    "\"%s\" is not [ADDR:]PORT, such as 8080, 0.0.0.0:8080 or [::1]:8080",
			    text);
	address.four.sin_port = htons(port); /* in the same place for both families */

	autoclose int fd =
		socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) ||
	    bind(fd, &address.any, size) || listen(fd, SOMAXCONN) ||
	    getsockname(fd, &address.any, &size))
		return fail(err, FAILURE_INPUT,
			    "cannot listen on %s:%u: %s; choose another, or port 0 for a free one",
			    host, (unsigned)port, g_strerror(errno));
	endpoint->socket = g_steal_fd(&fd);
	endpoint->loopback = is_loopback(&address);
	snprintf(endpoint->address, sizeof(endpoint->address), "%s:%u", host,
		 ntohs(address.four.sin_port));
	snprintf(endpoint->url, sizeof(endpoint->url), "http://%s/", endpoint->address);
	return true;
}

/* Any port will do, since a tunnel may bring the request from another. */
bool endpoint_host_is_local(const char *host)
{
	g_autofree char *name = g_strdup(host ? host : "");
	char *colon = strrchr(name, ':');
	union address address;

	if (colon && !colon[1 + strspn(colon + 1, G_CSET_DIGITS)])
		*colon = '\0';
	return parse_host(name, &address) && is_loopback(&address);
}
