/* The KERNEL argument and the guest options, and the machine that they make. */
#pragma once
#include "cli/common/flags.h"
#include "crash/parse/report.h"
#include "vm/machine.h"
#include "vm/options/taint.h"

struct target {
	const char
		*kernel_path; /* NULL: the build folder that we are in, else the default kernel */
	const char *vmlinux_path; /* or NULL */
	char **module_names, **taint_names;
	const char *const *optional_modules; /* more modules, if the kernel has them; or NULL */
	struct guest_options options;
	int stop;

	struct kernel *kernel; /* this and the rest are set by target_open() */
	GPtrArray *modules;
	struct machine *machine;
};
typedef struct target Target;

/* clang-format off */
#define TARGET_INIT { .options = { .cpus = 1, .memory_mib = 1024, .workers = 1, \
				   .taint = TAINT_DEFAULT } }

/* For attachments_restore(), which fills in what no option has given. */
#define TARGET_NO_CHECKS ((enum checks)-1)
#define TARGET_NO_SANDBOX ((enum wire_sandbox)-1)
#define TARGET_UNSET { .options = { .coverage = COVERAGE_NONE, .checks = TARGET_NO_CHECKS, \
				    .sandbox = TARGET_NO_SANDBOX } }

#define TARGET_VMLINUX_FLAG(path) \
	{ "vmlinux", 0, "FILE", "the kernel's debug information, if it is kept apart", flag_text, \
	  .place = &(path) }

#define TARGET_FLAGS(target) \
	TARGET_VMLINUX_FLAG((target).vmlinux_path), \
	{ "module", 0, "FILE|NAME", "load it in the guest, with what it depends on", flag_paths, \
	  .place = &(target).module_names }, \
	{ "coverage", 0, "SOURCE", "auto, emulator, kcov or none", flag_choice, \
	  .place = &(target).options.coverage, .choices = coverage_names }, \
	{ "accel", 0, "NAME", "auto, kvm or tcg", flag_choice, \
	  .place = &(target).options.accel, .choices = accel_names }, \
	{ "checks", 0, "SET", "the kernel's debug checks: default, all or none", flag_choice, \
	  .place = &(target).options.checks, .choices = checks_names }, \
	{ "sandbox", 0, "NAME", "who makes the calls: root (default), userns or nobody", flag_choice, \
	  .place = &(target).options.sandbox, .choices = sandbox_names }, \
	{ "taint", 'T', "FLAGS", "the taint flags that are a finding, such as WARN,BAD_PAGE", \
	  flag_list, .place = &(target).taint_names }, \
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

/* The first sets only the kernel. The second does that too, if it is not done. */
bool target_open_kernel(struct target *target, GError **err);
bool target_open(struct target *target, GError **err);
void target_clear(struct target *target);

/* Does the first boot of an open target. Both print what its machine has to say. */
bool target_settle(const struct target *target, GError **err);
void target_say_notes(const struct target *target);

/* To stdout, with source lines where the target has them. */
void target_print_report(const struct target *target, const struct report *report);

/* The path of the default kernel, fetched if it is missing or with @again. The caller frees it. */
char *target_default_kernel(bool again, GError **err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)
