/* Knows whether a program cares about the replies on a netlink socket. */
#pragma once
#include "prog/core/prog.h"

/* Whether no call can see the replies to the request that is call @index, or miss them. */
bool replies_are_unread(const struct prog *prog, size_t index);
