/* Netlink, for the pseudo-calls that set something up with it. */
#pragma once
#include <linux/netlink.h>
#include <stddef.h>
#include <stdint.h>

struct netlink_request {
	struct nlmsghdr header;
	char payload[8192];
};

/* @fixed is the family's own header, such as a struct ifinfomsg. */
void netlink_start(struct netlink_request *request, int type, int flags, const void *fixed,
		   size_t size);
void netlink_start_generic(struct netlink_request *request, int family, int command, int flags);

/* An attribute that finds no room is left out. */
void netlink_put(struct netlink_request *request, int type, const void *data, size_t size);
void netlink_put_u32(struct netlink_request *request, int type, uint32_t value);

/* What is put between these two is nested. The second takes what the first returned. */
size_t netlink_begin_nest(struct netlink_request *request, int type);
void netlink_end_nest(struct netlink_request *request, size_t start);

/*
 * Sends the request, and reads its acknowledgement. Returns that, which a few commands make a
 * positive number; or -1, with errno. The last answer before it, if any, replaces the request.
 */
int netlink_send(int fd, struct netlink_request *request);

/* The value of an attribute in @message, if it has at least @size bytes; else NULL. */
const void *netlink_find(const struct nlmsghdr *message, size_t fixed_size, int type, size_t size);

/* The number of a generic netlink family; or -1, with errno. */
int netlink_find_family(int fd, const char *name);
