/* Socket families, as -P and -E name them. */
#pragma once
#include "catalog/catalog.h"

/*
 * Sets @disabled, by a call's index, for each call that may make a socket of a family that is in
 * @excluded, or not in @only. Each list is NULL or ends with NULL. Names are as in AF_INET6,
 * PF_INET6 or inet6. One that is unknown, or in @only with no call to make it, is a FAILURE_INPUT.
 */
bool domains_disable(const struct catalog *catalog, const char *const *only,
		     const char *const *excluded, bool *disabled, GError **err);

/* The families whose sockets @syscall can make, with a bit for each number. */
uint64_t domains_of(const struct syscall *syscall);
