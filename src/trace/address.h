/* A socket's address. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>

/* Its size is 0 if there is none. */
struct address {
	struct sockaddr_storage bytes;
	socklen_t size;
};

static inline bool address_family_is_ip(int family)
{
	return family == AF_INET || family == AF_INET6;
}

/* From as many of @size bytes as fit. */
struct address address_of(const void *bytes, size_t size);

/* Of IPv4, which takes the first word of @host, or IPv6. Both are in the network's byte order. */
struct address address_of_ip(int family, const uint32_t host[4], uint16_t port);

/* The file that it names, or NULL. The caller frees it. */
char *address_path(const struct address *address);

/* Of IPv4 or IPv6; else 0. */
uint16_t address_port(const struct address *address);
