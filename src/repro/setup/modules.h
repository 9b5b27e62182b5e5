/*
 * Chooses which of the kernel's own modules a crash folder names. A guest may have hundreds, so the
 * folder names only those that its report and its programs point to. The crash is then reproduced
 * with just those, which shows that they are enough.
 */
#pragma once
#include "crash/parse/modules.h"
#include "crash/parse/report.h"
#include "prog/core/prog.h"
#include "vm/machine.h"

/* Adds to a set of names, such as modules_of_report() gives. */
void modules_add_of_program(GHashTable *modules, const struct prog *prog);

/* The next report, from *@index on, that came as a module of the user's loaded; or NULL. */
const struct report *modules_load_report(const struct machine *machine, size_t *index);

/*
 * Of the modules that a folder has @listed, those that it adds to @base. If @among is given, only
 * those that are in it too. The caller frees this list and the next.
 */
char **modules_added(char *const *listed, const struct machine *base, GHashTable *among);

/* @listed, with @names in place of those that it adds to @base. */
char **modules_replace_added(char *const *listed, const struct machine *base,
			     const char *const *names);
