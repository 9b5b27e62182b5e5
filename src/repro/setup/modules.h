/*
 * The kernel's own modules in a crash folder's guest.json. Of the hundreds that a guest may have,
 * a folder names those that its report and its programs point to, and is reproduced with just
 * those, so it is known to be enough.
 */
#pragma once
#include "crash/parse/report.h"
#include "prog/core/prog.h"
#include "vm/machine.h"

#include <jansson.h>

/* As in "f.cold+0x1/0x9 [module]". One after a question mark may be left from another call. */
#define MODULES_FRAME "(?<![\\w.]|\\? )(\\w+)[\\w.]*\\+0x\\w+/0x\\w+(?: \\[(\\w+))?"

/* Sets of names. The first starts with the modules that the stack in @report passes through. */
GHashTable *modules_of_report(const char *report);
void modules_add_of_program(GHashTable *modules, const struct prog *prog);

/* The next report, from *@index on, that came as a module of the user's loaded; or NULL. */
const struct report *modules_load_report(const struct machine *machine, size_t *index);

/* Those that @setup names and @base lacks; if @among is given, only those in it too. */
char **modules_beyond(const json_t *setup, const struct machine *base, GHashTable *among);

/* @setup as the file that a folder holds. */
GBytes *modules_setup_file(const json_t *setup);

/* The same, but that its modules beyond those of @base are @names. */
GBytes *modules_rewrite_setup(const json_t *setup, const struct machine *base,
			      const char *const *names);
