/*
 * Compiles seccomp filters that cover every ABI. libseccomp cannot be used: in the 32-bit ABIs it
 * takes no call that is newer than itself, and those would slip past.
 */
#pragma once
#include "arch/abi.h"
#include "trace/shape.h"

#include <glib.h>
#include <stdint.h>

struct filter_rule {
	uint32_t verdict; /* SECCOMP_RET_... */
	/*
	 * If set, a call is let through if its flags show that it cannot matter, or if it is an
	 * ACTION_WRITE to a standard stream. Not for a call that socketcall or ipc carries.
	 */
	const struct shape *only_as;
};

/* @verdict is for an argument that has @value in the bits of @mask. */
struct filter_case {
	uint64_t mask, value;
	uint32_t verdict;
};

/* Cases that come before a slot's rule. The first that fits decides. */
struct filter_choice {
	unsigned argument; /* from 1 */
	GArray *cases;     /* or NULL; not for a call that socketcall or ipc carries */
};

/* An array of struct sock_filter; the caller unrefs it. */
GArray *filter_compile(const struct filter_rule rules[SLOT_COUNT]);

/* The same, with a choice for each slot. The result may be longer than the kernel takes. */
GArray *filter_compile_with(const struct filter_rule rules[SLOT_COUNT],
			    const struct filter_choice *choices);
