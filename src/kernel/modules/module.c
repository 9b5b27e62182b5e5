#include "kernel/modules/module.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/text/nearest.h"
#include "base/textfile.h"
#include "kernel/files/module_tree.h"
#include "kernel/files/unpack.h"

#include <string.h>
#include <sys/stat.h>

#define MAX_MODULES 600

struct resolver {
	const struct kernel *kernel;
	GHashTable *user_paths; /* by name */
	GHashTable *visited;
	GPtrArray *modules;
	GPtrArray *followers; /* soft dependencies to add after their module */
	bool adds_optional;
};

typedef struct module Module;

static void module_clear(void *data)
{
	struct module *module = data;

	g_free(module->name);
	g_free(module->path);
	object_free(module->object);
	g_clear_pointer(&module->bytes, g_bytes_unref);
}

static void module_free(void *module)
{
	g_atomic_rc_box_release_full(module, module_clear);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Module, module_free)

const char *module_look_up(const struct kernel *kernel, const char *name)
{
	g_autofree char *plain = module_name_of_file(name);

	return kernel->modules ? g_hash_table_lookup(module_tree_index(kernel->modules), plain)
			       : NULL;
}

bool module_is_absent(const struct kernel *kernel, const char *name)
{
	return module_tree_knows_built_in(kernel->modules) && !module_look_up(kernel, name);
}

const struct module *module_find(const GPtrArray *modules, const char *name)
{
	for (size_t i = 0; modules && name && i < modules->len; i++)
		if (g_str_equal(((const struct module *)modules->pdata[i])->name, name))
			return modules->pdata[i];
	return NULL;
}

const struct module *module_find_typed(const GPtrArray *modules, const char *typed)
{
	g_autofree char *name = module_name_of_file(typed);

	for (size_t i = 0; i < modules->len; i++)
		if (g_str_equal(((const struct module *)modules->pdata[i])->path, typed))
			return modules->pdata[i];
	return module_find(modules, name);
}

char *module_release(const struct module *module)
{
	char *release = modinfo_get(module->object, "vermagic");

	if (release)
		release[strcspn(release, " ")] = '\0';
	return release;
}

/* @tree has the file, or is NULL for one of the user's. */
static struct module *module_open(const char *path, struct module_tree *tree, GError **err)
{
	g_autoptr(Module) module = g_atomic_rc_box_new0(struct module);
	struct stat status;

	module->from_user = !tree;
	if (!tree && !stat(path, &status))
		module->built_at = status.st_mtime;
	module->bytes = tree ? module_tree_read(tree, path, &module->built_at, err)
			     : unpack_file(path, err);
	if (!module->bytes)
		return NULL;
	module->path = g_strdup(path);
	module->object = object_new(module->bytes);
	module->name = modinfo_get(module->object, "name");

	g_autofree char *release = module_release(module);
	if (!module->name || !release)
		return fail_null(err, FAILURE_INPUT, "%s: not an %s kernel module; give a .ko file",
				 path, arch_info.name);
	return g_steal_pointer(&module);
}

/* As in the kernel's same_magic(): with modversions, it is the symbols' checksums that decide. */
static bool check_release(const struct module *module, const struct kernel *kernel, GError **err)
{
	g_autofree char *release = module_release(module);
	struct object_section versions;

	return g_str_equal(release, kernel->release) ||
	       object_find_section(module->object, "__versions", &versions) ||
	       fail(err, FAILURE_INPUT,
		    "%s was built for kernel %s, and this is %s; rebuild it against this kernel's "
		    "headers",
		    module->path, release, kernel->release);
}

static bool add_named(struct resolver *resolver, const char *typed, GError **err);

/* A crash folder names every module that was loaded, and also those that then failed to load. */
static void add_optional(struct resolver *resolver, const char *name)
{
	struct module *known = (struct module *)module_find(resolver->modules, name);
	bool adds_optional = resolver->adds_optional;

	if (known && !known->from_user && !adds_optional)
		known->is_optional = true;
	resolver->adds_optional = true;
	add_named(resolver, name, NULL);
	resolver->adds_optional = adds_optional;
}

/* As for modprobe, @name is a module or an alias of any number, and they need not exist or load. */
static void add_soft(struct resolver *resolver, const char *name)
{
	g_autofree char *plain = g_strdelimit(g_strdup(name), "-", '_');

	if (g_hash_table_contains(resolver->user_paths, plain) ||
	    module_look_up(resolver->kernel, plain)) {
		add_optional(resolver, plain);
		return;
	}
	g_autoptr(GPtrArray) names =
		module_tree_find_alias(resolver->kernel->modules, name, !resolver->adds_optional);
	for (size_t i = 0; i < names->len; i++)
		add_optional(resolver, names->pdata[i]);
}

/* "softdep=pre: crc32c sha256 post: vfio_iommu_type1" */
static void add_soft_dependencies(struct resolver *resolver, const struct module *module)
{
	g_auto(GStrv) lines = modinfo_all(module->object, "softdep");

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) words = g_strsplit_set(*line, " \t", -1);
		const char *when = "";

		for (char **word = words; *word; word++) {
			if (g_str_equal(*word, "pre:") || g_str_equal(*word, "post:"))
				when = *word;
			else if (**word && g_str_equal(when, "pre:"))
				add_soft(resolver, *word);
			else if (**word && *when)
				g_ptr_array_add(resolver->followers, g_strdup(*word));
		}
	}
}

/* Not straight after their module: they may depend on one that is still waiting for that. */
static void add_followers(struct resolver *resolver)
{
	while (resolver->followers->len) {
		g_autofree char *name = g_ptr_array_steal_index(resolver->followers, 0);

		add_soft(resolver, name);
	}
}

static bool add_file(struct resolver *resolver, const char *path, bool from_user, GError **err)
{
	g_autoptr(Module) module =
		module_open(path, from_user ? NULL : resolver->kernel->modules, err);

	if (!module || !check_release(module, resolver->kernel, err))
		return false;
	if (!g_hash_table_add(resolver->visited, g_strdup(module->name)))
		return true;
	if (g_hash_table_size(resolver->visited) > MAX_MODULES)
		return fail(err, FAILURE_INPUT, "more than the limit of %d modules", MAX_MODULES);

	g_autofree char *depends = modinfo_get(module->object, "depends");
	g_auto(GStrv) names = g_strsplit(depends ? depends : "", ",", -1);
	for (char **name = names; *name; name++) {
		if (!add_named(resolver, *name, err)) {
			g_prefix_error(err, "%s depends on %s: ", path, *name);
			g_hash_table_remove(resolver->visited, module->name);
			return false;
		}
	}
	add_soft_dependencies(resolver, module);
	module->is_optional = resolver->adds_optional && !from_user;
	g_ptr_array_add(resolver->modules, g_steal_pointer(&module));
	return true;
}

static bool not_found(struct module_tree *tree, const char *name, const char *typed, GError **err)
{
	const char *folder = tree ? module_tree_folder(tree) : NULL;
	struct nearest nearest = { .typed = name };
	GHashTableIter iter;

	if (!folder || !g_hash_table_size(module_tree_index(tree)))
		return fail(err, FAILURE_INPUT,
			    "no module \"%s\": the kernel image came without modules; give the "
			    ".ko file, or the kernel's build folder, or a folder with all of its "
			    "packages",
			    typed);
	if (module_tree_lacks(tree, name))
		return fail(
			err, FAILURE_INPUT,
			"module \"%s\" is part of this kernel, but is not in %s; put the package "
			"that holds it, such as linux-modules-extra, beside the kernel's, or "
			"run `make modules`",
			typed, folder);
	g_hash_table_iter_init(&iter, module_tree_index(tree));
	for (void *known; g_hash_table_iter_next(&iter, &known, NULL);)
		nearest_offer(&nearest, known);
	g_autofree char *hint = nearest_hint(&nearest);
	return fail(err, FAILURE_INPUT, "no module \"%s\" in %s%s", typed, folder,
		    *hint ? hint : "; give its .ko file");
}

static bool add_named(struct resolver *resolver, const char *typed, GError **err)
{
	g_autofree char *name = module_name_of_file(typed);
	const char *user_path = g_hash_table_lookup(resolver->user_paths, name);
	const char *path = user_path ?: module_look_up(resolver->kernel, name);

	if (g_hash_table_contains(resolver->visited, name))
		return true;
	if (!path)
		return not_found(resolver->kernel->modules, name, typed, err);
	return g_str_equal(path, MODULE_TREE_BUILT_IN) || add_file(resolver, path, user_path, err);
}

static bool is_path(const char *wanted)
{
	return strchr(wanted, '/') || module_is_file_name(wanted);
}

typedef struct resolver Resolver;

static struct resolver resolver_start(const struct kernel *kernel, GPtrArray *modules)
{
	return (struct resolver){
		.kernel = kernel,
		.user_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
		.visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.modules = modules,
		.followers = g_ptr_array_new_with_free_func(g_free),
	};
}

static void resolver_clear(struct resolver *resolver)
{
	g_hash_table_unref(resolver->user_paths);
	g_hash_table_unref(resolver->visited);
	g_ptr_array_unref(resolver->followers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resolver, resolver_clear)

static void note_user_path(struct resolver *resolver, const char *path)
{
	g_hash_table_insert(resolver->user_paths, module_name_of_file(path), g_strdup(path));
}

static void note_neighbours(struct resolver *resolver, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autoptr(GPtrArray) paths = textfile_list(folder, "", NULL);

	for (size_t i = 0; paths && i < paths->len; i++)
		if (module_is_file_name(paths->pdata[i]))
			note_user_path(resolver, paths->pdata[i]);
}

GPtrArray *module_resolve(const struct kernel *kernel, const char *const *wanted, GError **err)
{
	g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(module_free);

	if (!wanted || !*wanted)
		return g_steal_pointer(&modules);

	/* A user's module may depend on one that was built beside it, or that is named later. */
	g_auto(Resolver) resolver = resolver_start(kernel, modules);
	for (const char *const *each = wanted; *each; each++)
		if (is_path(*each))
			note_neighbours(&resolver, *each);
	/* One that is named goes before any that only lies beside another. */
	for (const char *const *each = wanted; *each; each++)
		if (is_path(*each))
			note_user_path(&resolver, *each);
	for (const char *const *each = wanted; *each; each++) {
		if (!(is_path(*each) ? add_file(&resolver, *each, true, err)
				     : add_named(&resolver, *each, err)))
			return NULL;
		add_followers(&resolver);
	}
	return g_steal_pointer(&modules);
}

GPtrArray *module_add_optional(const struct kernel *kernel, const GPtrArray *modules,
			       const char *const *names)
{
	GPtrArray *all = g_ptr_array_new_with_free_func(module_free);

	for (size_t i = 0; modules && i < modules->len; i++)
		g_ptr_array_add(all, g_atomic_rc_box_acquire(modules->pdata[i]));
	if (!names || !*names)
		return all;

	g_auto(Resolver) resolver = resolver_start(kernel, all);
	resolver.adds_optional = true;
	for (size_t i = 0; i < all->len; i++)
		g_hash_table_add(resolver.visited,
				 g_strdup(((struct module *)all->pdata[i])->name));
	for (; *names; names++) {
		if (module_look_up(kernel, *names))
			add_named(&resolver, *names, NULL);
		add_followers(&resolver);
	}
	return all;
}

struct reading {
	const struct kernel *kernel;
	char **names;
};

static void *read_ahead(void *data)
{
	g_autofree struct reading *reading = data;
	g_auto(GStrv) names = reading->names;

	g_ptr_array_unref(module_add_optional(reading->kernel, NULL, (const char *const *)names));
	return NULL;
}

void module_read_ahead(const struct kernel *kernel, const char *const *names)
{
	struct reading reading = { kernel, g_strdupv((char **)names) };

	module_tree_read_ahead(kernel->modules, read_ahead, g_memdup2(&reading, sizeof(reading)));
}

void module_await_reading(const struct kernel *kernel)
{
	module_tree_await(kernel->modules);
}

bool module_is_read(const struct kernel *kernel, const char *name)
{
	const char *path = module_look_up(kernel, name);

	if (!path || !*path)
		return false;
	module_await_reading(kernel);
	return module_tree_has_read(kernel->modules, path);
}

GPtrArray *module_read_files(const char *const *paths, GError **err)
{
	g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(module_free);

	for (; paths && *paths; paths++) {
		struct module *module = module_open(*paths, NULL, err);

		if (!module)
			return NULL;
		g_ptr_array_add(modules, module);
	}
	return g_steal_pointer(&modules);
}
