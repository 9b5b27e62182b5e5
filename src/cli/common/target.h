/* What is tested: the KERNEL argument, modules and guest options, and the machine that they make.
 */
#pragma once
#include "cli/common/flags.h"
#include "crash/parse/report.h"
#include "kernel/fetch.h"
#include "vm/machine.h"
#include "vm/options/table.h"

struct target {
	/* NULL: the build folder that we are in, else the default kernel. */
	const char *kernel_path;
	const char *vmlinux_path; /* or NULL */
	char **module_names;
	const char *const *optional_modules; /* more modules, if the kernel has them; or NULL */
	struct guest_options options;
	int stop;

	/* The caller sets its focus. target_open() does the rest, unless it is from a crash folder.
	 */
	struct chosen_code chosen;
	bool has_stored_choice;
	bool prefers_every_check; /* unless the user says which */

	struct kernel *kernel; /* this and the rest are set by target_open() */
	GPtrArray *modules;
	struct machine *machine;
};
typedef struct target Target;

/* clang-format off */
#define TARGET_INIT { .options = guest_options_default() }

#define TARGET_VMLINUX_FLAG(path) \
	{ "vmlinux", 0, "FILE", "the kernel's debug information, if it is kept apart", flag_text, \
	  .place = &(path) }

#define TARGET_FLAGS(target) \
	TARGET_VMLINUX_FLAG((target).vmlinux_path), \
	{ "module", 0, "FILE|NAME", "load it in the guest, with what it depends on", flag_paths, \
	  .place = &(target).module_names }, \
	{ "guest options", .place = &(target).options, .add_rows = guest_options_add_flags }
/* clang-format on */

/* The first sets only the kernel. The second does that too, if it is not done. */
bool target_open_kernel(struct target *target, GError **err);
bool target_open(struct target *target, GError **err);
/* For @optional_modules: adds the names in @set, which it borrows, in their order. */
void target_add_names(GPtrArray *names, GHashTable *set);

void target_clear(struct target *target);

/* Does the first boot of an open target. Both print what its machine has to say. */
bool target_settle(const struct target *target, GError **err);
void target_say_notes(const struct target *target);

/* To stdout, with source lines where the target has them. */
void target_print_report(const struct target *target, const struct report *report);

/* The path of that kernel, fetched if it is missing or with @again. The caller frees it. */
char *target_fetch_kernel(const struct fetch_flavour *flavour, bool again, GError **err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)
