/*
 * The kernel's own modules in a crash folder's guest.json. Of the hundreds that a guest may have,
 * a folder names those that its report and its programs point to, and is reproduced with just
 * those, so it is known to be enough.
 */
#pragma once
#include "crash/report.h"
#include "prog/prog.h"
#include "vm/machine.h"

#include <jansson.h>

/* Sets of names. The first starts with the modules that the stack in @report passes through. */
GHashTable *modules_of_report(const char *report);
void modules_add_of_program(GHashTable *modules, const struct prog *prog);

/* What the kernel reported in a module that the user asked for, as it loaded; or NULL. */
const struct report *modules_load_report(const struct machine *machine);

/* Those that @setup names and @base lacks; if @among is given, only those in it too. */
char **modules_beyond(const json_t *setup, const struct machine *base, GHashTable *among);

/* The text of @setup, but that its modules beyond those of @base are @names. */
GBytes *modules_rewrite_setup(const json_t *setup, const struct machine *base,
			      const char *const *names);
