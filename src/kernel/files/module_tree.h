/*
 * The files of a kernel's own modules. What has been read stays in memory, so that a rebuild or a
 * cleaned cache cannot change it. Threads may share a tree.
 */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define MODULE_TREE_BUILT_IN "" /* in place of a path */

struct module_tree;

/* @folder is NULL for a kernel that came without modules. It is not looked at until it is needed.
 */
struct module_tree *module_tree_new(const char *folder);
void module_tree_free(struct module_tree *tree); /* accepts NULL */

const char *module_tree_folder(const struct module_tree *tree);

/* Paths by name. It is borrowed, and does not change. */
GHashTable *module_tree_index(struct module_tree *tree);

/* Whether the index is known to have all that the kernel has, built in or not. */
bool module_tree_knows_built_in(struct module_tree *tree);

/* The file that a built-in module would have, from the top of the build; or NULL. To be freed. */
char *module_tree_built_in_path(const struct module_tree *tree, const char *name);

/* Whether the kernel's build made a module @name, whose file is not here. */
bool module_tree_lacks(struct module_tree *tree, const char *name);

/* What it lacks and which packages have that, to follow "without"; or NULL. The caller frees it. */
char *module_tree_lack(struct module_tree *tree);

/* The contents of a file of the index, as it was when that was made, and its time. */
GBytes *module_tree_read(struct module_tree *tree, const char *path, int64_t *built_at,
			 GError **err);
bool module_tree_has_read(struct module_tree *tree, const char *path);

/*
 * A new array of the names of the modules that have @alias. If no modules.alias says, the modules
 * themselves must be read: the crypto ones, and if none of those has it and @everywhere, the rest.
 */
GPtrArray *module_tree_find_alias(struct module_tree *tree, const char *alias, bool everywhere);

/* The same for the drivers with an alias that starts with one of @prefixes. */
GPtrArray *module_tree_find_prefixes(struct module_tree *tree, const char *const *prefixes);

/* Runs @read in a thread, which the second waits for. Once the tree is being freed, reads fail. */
void module_tree_read_ahead(struct module_tree *tree, GThreadFunc read, void *data);
void module_tree_await(struct module_tree *tree);
