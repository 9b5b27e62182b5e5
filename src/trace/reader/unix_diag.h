/* Asks the kernel about the UNIX sockets of our own network namespace. */
#pragma once
#include "trace/address.h"

/* Leaves @peer as it is if the socket with that inode has no peer with a name. */
void unix_diag_name_peer(uint64_t inode, struct address *peer);
