/*
 * What a user can choose about a guest. To add an option, give it a field here and a row in
 * table.c. The row gives it its flag, its help, its default and its key in guest.json.
 */
#pragma once
#include "catalog/core/type.h"
#include "wire/shared.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum coverage {
	COVERAGE_AUTO,
	COVERAGE_EMULATOR,
	COVERAGE_KCOV,
	COVERAGE_NONE,
};

enum accel {
	ACCEL_AUTO,
	ACCEL_KVM,
	ACCEL_TCG,
};

enum checks {
	CHECKS_DEFAULT,
	CHECKS_ALL,
	CHECKS_NONE,
};

#define CHECK_COUNT 4 /* of enum wire_check */

/* In the order of their enums or bits, and ending with NULL. */
extern const char *const coverage_names[], *const accel_names[], *const check_names[];

struct guest_options {
	enum coverage coverage;
	enum accel accel;
	enum checks checks;
	enum wire_sandbox sandbox;
	enum arch arch;
	unsigned workers, cpus, memory_mib;
	char **taint, **append, **qemu_args; /* each is NULL, or ends with NULL */

	unsigned named_checks; /* enum wire_check: those that --checks adds */

	/* The rest have no row, since the user does not choose them. */
	bool needs_symbols; /* even with COVERAGE_NONE */
	bool tracks_owners; /* of the slab objects that @checks covers, which is slow */
	uint64_t given;     /* a bit for each row that the command line has set */
};

/* Refuses, with FAILURE_INPUT, options that contradict each other or reach out of the guest. */
bool guest_options_check(const struct guest_options *options, GError **err);

/* The kernel's command line, and the part of it that the options add. The caller frees them. */
char *guest_options_command_line(const struct guest_options *options, enum accel accel);
char *guest_options_chosen_arguments(const struct guest_options *options);
