/* The steps of a machine's boot that set up the checks on its chosen code. For boot.c alone. */
#pragma once
#include "vm/boot.h"

/* Once the features are known. Fails if a check that is needed cannot run in such a guest. */
bool boot_checks_plan(struct machine *machine, struct instance *instance, GError **err);

/* Appends what a guest with its modules loaded depends on, for its key in the cache. */
void boot_checks_describe(const struct machine *machine, GString *out);

/* Once the modules have loaded, since a failure of that says more than one of the focus. */
bool boot_checks_resolve_focus(struct machine *machine, GError **err);

/* The rest do nothing unless the emulator makes a check. This one comes before the modules. */
bool boot_checks_start(const struct machine *machine, struct instance *instance, GError **err);

/* Says which module is about to load, or with NULL, that none is. */
void boot_checks_expect(const struct machine *machine, struct instance *instance,
			const struct module *module);

/* Once the modules are at @zones. What was found as they loaded then joins the console. */
bool boot_checks_locate(const struct machine *machine, struct instance *instance,
			const GArray *zones, GError **err);
