/* The system calls that trapline knows, compiled from syzlang descriptions. */
#pragma once
#include "catalog/core/type.h"

#include <glib.h>

struct catalog;
typedef struct catalog Catalog;

/* A description or, if @name ends in ".const", its constants. */
struct catalog_source {
	const char *name;
	const char *text;
};

/*
 * Compiles @sources together; they need not outlive the call. On failure, returns NULL and sets
 * FAILURE_INPUT with a message that starts "file:line:column: ".
 */
struct catalog *catalog_compile(const struct catalog_source *sources, size_t count, GError **err);

/* The same, but the first @builtin_count count as built in, so the others may redefine them. */
struct catalog *catalog_compile_over(const struct catalog_source *sources, size_t count,
				     size_t builtin_count, GError **err);

/*
 * Compiles the built-in descriptions, if @builtin, with @paths (NULL, or ending with NULL). A
 * path is a description, read with the "PATH.const" beside it, or a folder of *.txt.
 * @more is NULL, or one more description, which is in no file.
 */
struct catalog *catalog_load_with(enum arch arch, bool builtin, const char *const *paths,
				  const struct catalog_source *more, GError **err);

static inline struct catalog *catalog_load_for(enum arch arch, bool builtin,
					       const char *const *paths, GError **err)
{
	return catalog_load_with(arch, builtin, paths, NULL, err);
}

static inline struct catalog *catalog_load(bool builtin, const char *const *paths, GError **err)
{
	return catalog_load_for(ARCH_64, builtin, paths, err);
}

void catalog_free(struct catalog *catalog); /* accepts NULL */

/* Calls are sorted by name. */
size_t catalog_syscall_count(const struct catalog *catalog);
const struct syscall *catalog_syscall(const struct catalog *catalog, size_t index);
const struct syscall *catalog_find(const struct catalog *catalog, const char *name); /* or NULL */

size_t catalog_resource_count(const struct catalog *catalog);
const struct resource *catalog_resource(const struct catalog *catalog, size_t index);

/* The struct or union of that name, or NULL. Templates have no entry. */
const struct type *catalog_find_type(const struct catalog *catalog, const char *name);

/* Whether a .const file gives @name, which need not be one that a call uses. */
bool catalog_constant(const struct catalog *catalog, const char *name, uint64_t *value);

/* Names of the calls that were described but cannot run here, such as another architecture's. */
const GPtrArray *catalog_set_aside(const struct catalog *catalog);

/* The files that catalog_load() read from @paths, constants included. */
const GPtrArray *catalog_user_files(const struct catalog *catalog);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)
