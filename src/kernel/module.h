/*
 * Kernel modules to load in a guest. A build folder or an unpacked package has no modules.dep,
 * so dependencies come from the modules themselves.
 */
#pragma once
#include "kernel/kernel.h"

struct module {
	char *name;
	char *path;
	bool from_user; /* and not from the kernel's own modules */
	bool is_spare;  /* nobody asked for it by name, so it may fail to load */
	GBytes *bytes;  /* uncompressed */
	struct object *object;
};

/*
 * The modules that @wanted (NULL, or files and names ending with NULL) stand for, each after
 * those that it depends on, in an array that frees them. A built-in module needs no entry.
 * Every failure is a FAILURE_INPUT.
 */
GPtrArray *module_resolve(const struct kernel *kernel, const char *const *wanted, GError **err);

/* @modules, which it shares, and then as spares those of @names that the kernel has as files. */
GPtrArray *module_add_spares(const struct kernel *kernel, const GPtrArray *modules,
			     const char *const *names);

/* The kernel's own modules, for module_look_up(). It is empty if they are not known. */
GHashTable *module_index(const struct kernel *kernel);

/* The module's file, "" if it is built in, or NULL. */
const char *module_look_up(GHashTable *index, const char *name);

const struct module *module_find(const GPtrArray *modules, const char *name); /* or NULL */

/* The files alone, to read and not to load: with no kernel and no dependencies. */
GPtrArray *module_read_files(const char *const *paths, GError **err);

/* The name that a file of this path has as a module, by custom; the caller frees it. */
char *module_name_of_file(const char *path);
