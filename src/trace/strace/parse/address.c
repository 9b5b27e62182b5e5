#include "trace/strace/parse/address.h"

#include "trace/strace/parse/value.h"

#include <arpa/inet.h>
#include <linux/netlink.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>

/* As -X raw and -X verbose print what is in network order. */
static bool read_raw(const char *text, void *value, size_t size)
{
	g_autoptr(GString) bytes = text ? strace_read_bytes(text, NULL) : NULL;

	if (!bytes || bytes->len != size)
		return false;
	memcpy(value, bytes->str, size);
	return true;
}

static bool read_port(const char *text, in_port_t *port)
{
	if (!text || !g_str_has_prefix(text, "htons("))
		return read_raw(text, port, sizeof(*port));
	*port = htons(strtoul(text + strlen("htons("), NULL, 10));
	return true;
}

/* The first quoted text after @function. */
static bool read_host(const char *text, const char *function, int family, void *host)
{
	const char *call = strstr(text, function), *quote = call ? strchr(call, '"') : NULL;
	g_autofree char *spelt = quote ? strace_read_text(quote, NULL) : NULL;

	return spelt && inet_pton(family, spelt, host) == 1;
}

static bool read_ipv4(const char *text, struct address *address)
{
	struct sockaddr_in *in = (void *)&address->bytes;

	address->size = sizeof(*in);
	return read_port(strace_find_field(text, "sin_port"), &in->sin_port) &&
	       (read_raw(strace_find_field(text, "sin_addr"), &in->sin_addr,
			 sizeof(in->sin_addr)) ||
		read_host(text, "inet_addr(", AF_INET, &in->sin_addr));
}

static bool read_ipv6(const char *text, struct address *address)
{
	struct sockaddr_in6 *in = (void *)&address->bytes;

	address->size = sizeof(*in);
	return read_port(strace_find_field(text, "sin6_port"), &in->sin6_port) &&
	       (read_raw(strace_find_field(text, "sin6_addr"), &in->sin6_addr,
			 sizeof(in->sin6_addr)) ||
		read_host(text, "inet_pton(", AF_INET6, &in->sin6_addr));
}

static bool read_unix(const char *text, struct address *address)
{
	struct sockaddr_un *un = (void *)&address->bytes;
	const char *path = strace_find_field(text, "sun_path");

	if (!path)
		return true;

	bool abstract = *path == '@', cut;
	g_autoptr(GString) name = strace_read_bytes(path + abstract, &cut);
	if (!name || cut || name->len + abstract > sizeof(un->sun_path))
		return false;
	memcpy(un->sun_path + abstract, name->str, name->len);
	address->size += MIN(name->len + 1, sizeof(un->sun_path));
	return true;
}

static bool read_netlink(const char *text, struct address *address)
{
	struct sockaddr_nl *nl = (void *)&address->bytes;
	uint64_t port = 0, groups = 0;
	bool read = strace_read_field(text, "nl_pid", &port) &&
		    strace_read_field(text, "nl_groups", &groups);

	address->size = sizeof(*nl);
	nl->nl_pid = port;
	nl->nl_groups = groups;
	return read;
}

static bool (*const readers[AF_MAX])(const char *text, struct address *address) = {
	[AF_UNIX] = read_unix,
	[AF_INET] = read_ipv4,
	[AF_INET6] = read_ipv6,
	[AF_NETLINK] = read_netlink,
};

bool strace_read_address(const char *text, struct address *address)
{
	uint64_t family;

	*address = (struct address){ 0 };
	if (!strace_read_field(text, "sa_family", &family))
		return g_str_has_prefix(text, "NULL");
	address->bytes.ss_family = family;
	address->size = sizeof(sa_family_t);
	if (family >= AF_MAX || !readers[family] || readers[family](text, address))
		return true;
	*address = (struct address){ 0 };
	return false;
}

bool strace_read_endpoint(const char *text, struct address *address)
{
	bool is_ipv6 = *text == '[';
	int family = is_ipv6 ? AF_INET6 : AF_INET;
	size_t length = strcspn(text + is_ipv6, is_ipv6 ? "]" : ":");
	g_autofree char *spelt = g_strndup(text + is_ipv6, length);
	const char *colon = strchr(text + is_ipv6 + length, ':');
	uint32_t host[4] = { 0 };

	if (!colon || inet_pton(family, spelt, host) != 1)
		return false;
	*address = address_of_ip(family, host, htons(strtoul(colon + 1, NULL, 10)));
	return true;
}
