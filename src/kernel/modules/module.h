/*
 * Kernel modules to load in a guest. A build folder or an unpacked package has no modules.dep,
 * so dependencies come from the modules themselves.
 */
#pragma once
#include "kernel/files/modinfo.h"
#include "kernel/kernel.h"

struct module {
	char *name;
	char *path;
	bool from_user;   /* and not from the kernel's own modules */
	bool is_optional; /* nobody asked for it, or it is a soft dependency; it may fail to load */
	GBytes *bytes;    /* uncompressed */
	struct object *object;
	int64_t built_at; /* the time that its file had, in seconds since the epoch */
};

/*
 * The modules that @wanted (NULL, or files and names ending with NULL) stand for, with their hard
 * and soft dependencies, in the order of loading, in an array that frees them. A built-in module
 * needs no entry. Every failure is a FAILURE_INPUT.
 */
GPtrArray *module_resolve(const struct kernel *kernel, const char *const *wanted, GError **err);

/* @modules, which it shares, and then those of @names that the kernel has, as optional modules. */
GPtrArray *module_add_optional(const struct kernel *kernel, const GPtrArray *modules,
			       const char *const *names);

/*
 * Starts to read the files that module_add_optional() will need for @names, which may be gone or
 * rebuilt by then. The second waits until that is done, and so does the third.
 */
void module_read_ahead(const struct kernel *kernel, const char *const *names);
void module_await_reading(const struct kernel *kernel);
bool module_is_read(const struct kernel *kernel, const char *name);

/* The file of the kernel's own module, "" if it is built in, or NULL. */
const char *module_look_up(const struct kernel *kernel, const char *name);

/* Whether the kernel surely has no such module. With a bare image, only a guest can tell. */
bool module_is_absent(const struct kernel *kernel, const char *name);

const struct module *module_find(const GPtrArray *modules, const char *name); /* or NULL */

/* The same by what the user typed, since a file need not have the name of its module. */
const struct module *module_find_typed(const GPtrArray *modules, const char *typed);

/* The release that it was built for; the caller frees it. */
char *module_release(const struct module *module);

/* The files alone, to read and not to load: with no kernel and no dependencies. */
GPtrArray *module_read_files(const char *const *paths, GError **err);
