/* Knows the calls that send a request to the kernel on a netlink socket. */
#pragma once
#include "catalog/core/type.h"
#include "wire/ack.h"

/* It goes by the socket's resource, so it needs nothing that syzkaller's descriptions lack. */
enum wire_send netlink_send_of(const struct syscall *syscall);
