#include "trace/address.h"

#include <glib.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/un.h>

struct address address_of(const void *bytes, size_t size)
{
	struct address address = { .size = MIN(size, sizeof(address.bytes)) };

	memcpy(&address.bytes, bytes, address.size);
	return address;
}

struct address address_of_ip(int family, const uint32_t host[4], uint16_t port)
{
	struct sockaddr_in v4 = { .sin_family = AF_INET, .sin_port = port, .sin_addr = { *host } };
	struct sockaddr_in6 v6 = { .sin6_family = AF_INET6, .sin6_port = port };

	memcpy(&v6.sin6_addr, host, sizeof(v6.sin6_addr));
	return family == AF_INET ? address_of(&v4, sizeof(v4)) : address_of(&v6, sizeof(v6));
}

char *address_path(const struct address *address)
{
	const char *path = (const char *)&address->bytes + offsetof(struct sockaddr_un, sun_path);

	if (address->size <= sizeof(sa_family_t) || address->bytes.ss_family != AF_UNIX || !*path)
		return NULL;
	return g_strndup(path, address->size - sizeof(sa_family_t));
}

uint16_t address_port(const struct address *address)
{
	struct sockaddr_in start; /* IPv6 has its port in the same place */

	memcpy(&start, &address->bytes, sizeof(start));
	return address->size && address_family_is_ip(start.sin_family) ? ntohs(start.sin_port) : 0;
}
