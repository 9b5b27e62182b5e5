/* The KERNEL argument and the guest options, and the machine that they make. */
#pragma once
#include "cli/flags.h"
#include "vm/machine.h"

struct target {
	const char
		*kernel_path; /* NULL: the build folder that we are in, else the default kernel */
	char **module_names;
	struct guest_options options;
	int stop;

	struct kernel *kernel; /* this and the rest are set by target_open() */
	GPtrArray *modules;
	struct machine *machine;
};
typedef struct target Target;

/* clang-format off */
#define TARGET_INIT { .options = { .cpus = 1, .memory_mib = 1024, .workers = 1 } }

#define TARGET_FLAGS(target) \
	{ "module", 0, "FILE|NAME", "load it in the guest, with what it depends on", flag_paths, \
	  .place = &(target).module_names }, \
	{ "coverage", 0, "SOURCE", "auto, emulator, kcov or none", flag_choice, \
	  .place = &(target).options.coverage, .choices = coverage_names }, \
	{ "accel", 0, "NAME", "auto, kvm or tcg", flag_choice, \
	  .place = &(target).options.accel, .choices = accel_names }, \
	{ "children", 'C', "N", "workers in each guest (default 1)", flag_unsigned, \
	  .place = &(target).options.workers, 1, WIRE_MAX_LANES }, \
	{ "cpus", 0, "N", "processors in each guest (default 1)", flag_unsigned, \
	  .place = &(target).options.cpus, 1, 255 }, \
	{ "memory", 0, "SIZE", "memory of each guest (default 1G)", flag_size, \
	  .place = &(target).options.memory_mib, 64, 1 << 20 }, \
	{ "append", 0, "ARGS", "more kernel arguments, split as a shell would", flag_words, \
	  .place = &(target).options.append }, \
	{ "qemu-args", 0, "ARGS", "more QEMU arguments, split likewise", flag_words, \
	  .place = &(target).options.qemu_args }
/* clang-format on */

bool target_open(struct target *target, GError **err);
void target_clear(struct target *target);

/* The path of the default kernel, fetched if it is missing or with @again. The caller frees it. */
char *target_default_kernel(bool again, GError **err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)
