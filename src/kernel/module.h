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
	GBytes *bytes;  /* uncompressed */
	struct object *object;
};

/*
 * The modules that @wanted (NULL, or files and names ending with NULL) stand for, each after
 * those that it depends on, in an array that frees them. A built-in module needs no entry.
 * Every failure is a FAILURE_INPUT.
 */
GPtrArray *module_resolve(const struct kernel *kernel, const char *const *wanted, GError **err);

/* The same for files alone, to read and not to load: with no kernel and no dependencies. */
GPtrArray *module_read_files(const char *const *paths, GError **err);

/* The name that a file of this path has as a module, by custom; the caller frees it. */
char *module_name_of_file(const char *path);
