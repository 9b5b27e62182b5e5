/* Decides who makes each check, the kernel or the emulator, and tells the plugin where to look. */
#pragma once
#include "kernel/text/textmap.h"
#include "vm/options/options.h"
#include "wire/checks.h"

struct check_plan {
	unsigned by_kernel, by_emulator; /* enum wire_check */

	/* For each check that neither can make, in the order of their bits; else NULL. */
	const char *why_not[CHECK_COUNT];
};

struct check_means {
	const struct guest_options *options;
	const struct kernel *kernel;
	const struct textmap *map;
	unsigned features; /* enum wire_features */
	bool has_plugin;
};

struct check_plan check_plan_make(unsigned wanted, const struct check_means *means);

/* Fills in all but the state, the chosen code and what changes as the guest runs. */
void check_plan_configure(const struct check_plan *plan, const struct check_means *means,
			  struct wire_checks *out);
