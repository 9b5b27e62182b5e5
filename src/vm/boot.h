/* How a machine gets a clean instance. Only machine.c and the boot include this. */
#pragma once
#include "vm/checks/plan.h"
#include "vm/machine.h"

struct machine {
	struct machine_spec spec;
	struct machine_facts facts;
	struct instance_spec instance_spec;
	struct region *kernel, *initramfs, *plugin, *checks_plugin;
	struct region *unpacked;     /* the ELF file in the image; or NULL */
	struct object *elf;          /* the same */
	struct region *without_kcov; /* that file with no calls to KCOV, if none are wanted */
	char *qemu_version;
	bool is_temporary;         /* its modules are a choice that will not come again */
	struct region *own_filter; /* NULL if it shares its base's */
	GPtrArray *own_modules;    /* NULL unless it has a base */
	enum accel wanted_accel;   /* which an extension takes from its base */
	GAsyncQueue *notes;
	char *why_no_snapshot; /* set once, atomically */

	GMutex leaks_lock;
	struct wire_known_sites known_leaks;

	GMutex first_boot; /* guards the rest, of which only @first changes once @settled */
	struct instance *first;
	pid_t first_thread; /* started it */
	bool settled;
	GError *failure;
	GError *no_plugin;
	struct check_plan check_plan;
	GArray *zones;
	uint64_t kcov_hook; /* as in struct wire_plugin */
	struct region *snapshot;
	char *loaded_modules; /* the guest's /proc/modules, after a line break */
};

static inline bool machine_wants_checks(const struct machine *machine)
{
	return machine->spec.chosen && machine->spec.chosen->checks;
}

/* Boots, or restores from the cache; and finds the machine's facts, zones and snapshot. */
struct instance *boot_first(struct machine *machine, GError **err);

/* Restores that snapshot or, if it cannot, boots. */
struct instance *boot_again(struct machine *machine, GError **err);
