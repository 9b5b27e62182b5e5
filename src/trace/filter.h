/*
 * Seccomp filters for all three x86 entries. libseccomp cannot be used: on i386 and x32 it takes
 * no call that is newer than itself, and those would slip past.
 */
#pragma once
#include "abi/slot.h"
#include "trace/shape.h"

#include <glib.h>
#include <stdint.h>

struct filter_rule {
	uint32_t verdict; /* SECCOMP_RET_... */
	/*
	 * If set, a call is let through if its flags show that it cannot matter, or if it is an
	 * ACTION_WRITE to a standard stream. Not for a call that i386 carries in another.
	 */
	const struct shape *only_as;
};

/* An array of struct sock_filter; the caller unrefs it. */
GArray *filter_compile(const struct filter_rule rules[SLOT_COUNT]);
