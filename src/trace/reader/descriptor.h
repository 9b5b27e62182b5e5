/* What another process's descriptor is. */
#pragma once
#include "trace/reader/socket_info.h"

/* As much as sink_follows() needs, and a pidfd's process. */
struct descriptor descriptor_identify(struct socket_info *sockets, struct caller *caller, int fd);
