/*
 * A kernel, its modules and the guest options: the source of any number of like guests. The first
 * boot settles the accelerator, the source of coverage and the symbols, and is saved for the rest.
 */
#pragma once
#include "kernel/text/operands.h"
#include "vm/checks/chosen.h"
#include "vm/qemu/instance.h"

struct machine;
typedef struct machine Machine;

/* All of it is borrowed. */
struct machine_spec {
	const struct kernel *kernel;
	const GPtrArray *modules;
	const struct guest_options *options;
	const int *stop;                  /* as in struct instance_spec */
	const struct chosen_code *chosen; /* or NULL */
};

/* These hold once machine_settle() or machine_boot() has succeeded. */
struct machine_facts {
	enum accel accel;
	enum coverage coverage;
	bool uses_plugin;          /* to collect it, which may be KCOV's points too */
	struct textmap *textmap;   /* NULL with COVERAGE_NONE, unless the options need symbols */
	struct operands *operands; /* NULL unless it uses the plugin */
	unsigned features;         /* enum wire_features */
	char *digest;              /* of the kernel and the modules */

	struct chosen_code chosen; /* with its focus as functions, and only the checks that run */
	unsigned emulated_checks;  /* of those; the kernel makes the others */
	struct textmap *symbols;   /* @textmap, but the checks have it without coverage too */

	/*
	 * The locations of the modules' blocks that ran as they loaded, such as a probe function's.
	 * NULL unless it uses the plugin, and has a module that is not optional.
	 */
	GBytes *load_blocks; /* of uint32_t */

	/* Of the boot and the loading of modules. These are set even if a module failed. */
	char *boot_console;
	GPtrArray *boot_reports;
};

struct machine *machine_new(const struct machine_spec *spec, GError **err);

/*
 * Another machine, which has the kernel's modules @names as optional ones, after those of @base.
 * The two share their filter, and agree on the locations that both have. @base must have settled,
 * and must outlive it.
 */
struct machine *machine_extend(const struct machine *base, const char *const *names, GError **err);

/* The same with other @options and, unless that is NULL, @chosen code. It borrows both. */
struct machine *machine_vary(const struct machine *base, const char *const *names,
			     const struct guest_options *options, const struct chosen_code *chosen,
			     GError **err);
void machine_free(struct machine *machine); /* accepts NULL */

/*
 * Does the first boot, if that is not done, and keeps its instance for a later machine_boot().
 * Threads may call this together.
 */
bool machine_settle(struct machine *machine, GError **err);

/* Ends the instance that machine_settle() kept, for a thread that will not boot one. */
void machine_drop_first(struct machine *machine);

/*
 * An instance in the clean state: booted, with the modules loaded and the plugin's zones set.
 * QEMU's output holds the boot's console. Threads may call this together.
 */
struct instance *machine_boot(struct machine *machine, GError **err);

const struct machine_spec *machine_spec(const struct machine *machine);
const struct machine_facts *machine_facts(const struct machine *machine);

/*
 * The next thing that the user should hear of, such as a fallback to the emulator, or NULL. The
 * caller frees it. Threads may call this together.
 */
char *machine_take_note(struct machine *machine);

/* Why guests have to boot, and are not restored; or NULL. */
const char *machine_why_no_snapshot(struct machine *machine);

/* Whether the first guest took @module. An optional one may have failed to load. */
bool machine_has_loaded(const struct machine *machine, const char *module);

/* The leaks that its guests have found so far. Threads may call these together. */
bool machine_add_leak(struct machine *machine, uint32_t site); /* true if it is new */
struct wire_known_sites machine_known_leaks(struct machine *machine);

/* The filter of wire/edges.h, which all guests share. */
uint8_t *machine_filter(const struct machine *machine);

/* Where @location was in the first guest. */
uint64_t machine_address(const struct machine *machine, uint32_t location);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)
