#include "kernel/files/module_tree.h"

#include "base/failure.h"
#include "base/order.h"
#include "kernel/files/modinfo.h"
#include "kernel/files/unpack.h"

#include <fnmatch.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#define LOCKED(tree)                                                                               \
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(tree)->lock)

struct file {
	struct stat status;
	GBytes *bytes; /* once it is read */
	bool gave_aliases;
};

struct alias {
	const char *pattern, *module;
};

struct module_tree {
	char *folder;
	GThread *reader;
	int is_ending;

	GMutex lock; /* guards the rest */
	GHashTable *index;
	GHashTable *files; /* by path */
	GPtrArray *lacked; /* names */
	bool knows_built_in;

	GStringChunk *strings;
	GArray *aliases;
	bool has_all_aliases;
};

static void free_file(void *data)
{
	struct file *file = data;

	g_bytes_unref(file->bytes);
	g_free(file);
}

struct module_tree *module_tree_new(const char *folder)
{
	struct module_tree *tree = g_new0(struct module_tree, 1);

	tree->folder = g_strdup(folder);
	g_mutex_init(&tree->lock);
	tree->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file);
	tree->lacked = g_ptr_array_new_with_free_func(g_free);
	tree->strings = g_string_chunk_new(1 << 16);
	return tree;
}

void module_tree_free(struct module_tree *tree)
{
	if (!tree)
		return;
	g_atomic_int_set(&tree->is_ending, 1);
	module_tree_await(tree);
	g_free(tree->folder);
	g_mutex_clear(&tree->lock);
	g_clear_pointer(&tree->index, g_hash_table_unref);
	g_hash_table_unref(tree->files);
	g_ptr_array_unref(tree->lacked);
	g_string_chunk_free(tree->strings);
	g_clear_pointer(&tree->aliases, g_array_unref);
	g_free(tree);
}

const char *module_tree_folder(const struct module_tree *tree)
{
	return tree->folder;
}

/* The entries of one of the kernel's lists, which end in newlines or NULs. NULL if it is absent. */
static char **read_list(const struct module_tree *tree, const char *name)
{
	g_autofree char *path = tree->folder ? g_build_filename(tree->folder, name, NULL) : NULL;
	g_autofree char *text = NULL;
	size_t size;

	if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
	    !g_file_get_contents(path, &text, &size, NULL))
		return NULL;
	for (size_t i = 0; i < size; i++)
		text[i] = text[i] ?: '\n';
	return g_strsplit(text, "\n", -1);
}

char *module_tree_built_in_path(const struct module_tree *tree, const char *name)
{
	g_auto(GStrv) lines = read_list(tree, "modules.builtin");

	for (char **line = lines; line && *line; line++) {
		g_autofree char *its_name = module_name_of_file(*line);

		if (g_str_equal(its_name, name) && g_pattern_match_simple("kernel/*.ko", *line))
			return g_strdup(*line + strlen("kernel/"));
	}
	return NULL;
}

static void index_file(struct module_tree *tree, const char *path)
{
	g_autofree char *name = module_name_of_file(path);
	const char *other = g_hash_table_lookup(tree->index, name);
	struct file file = { 0 };

	/* As for depmod, updates/ goes before the rest. */
	if (stat(path, &file.status) ||
	    (other && strstr(other + strlen(tree->folder), "/updates/")))
		return;
	g_hash_table_insert(tree->index, g_steal_pointer(&name), g_strdup(path));
	g_hash_table_insert(tree->files, g_strdup(path), g_memdup2(&file, sizeof(file)));
}

static void index_folder(struct module_tree *tree, const char *folder)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (module_is_file_name(name))
			index_file(tree, path);
		else if (!strchr(name, '.') && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
			index_folder(tree, path);
	}
}

static void make_index(struct module_tree *tree)
{
	g_auto(GStrv) built_in = read_list(tree, "modules.builtin");
	g_auto(GStrv) built = read_list(tree, "modules.order");

	tree->index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	if (tree->folder)
		index_folder(tree, tree->folder);
	tree->knows_built_in = built_in;
	for (char **line = built_in; line && *line && **line; line++)
		g_hash_table_insert(tree->index, module_name_of_file(*line),
				    g_strdup(MODULE_TREE_BUILT_IN));
	for (char **line = built; line && *line && **line; line++) {
		g_autofree char *name = module_name_of_file(*line);

		if (!g_hash_table_contains(tree->index, name))
			g_ptr_array_add(tree->lacked, g_steal_pointer(&name));
	}
}

GHashTable *module_tree_index(struct module_tree *tree)
{
	LOCKED(tree);

	if (!tree->index)
		make_index(tree);
	return tree->index;
}

bool module_tree_knows_built_in(struct module_tree *tree)
{
	module_tree_index(tree);
	return tree->knows_built_in;
}

bool module_tree_lacks(struct module_tree *tree, const char *name)
{
	module_tree_index(tree);
	return g_ptr_array_find_with_equal_func(tree->lacked, name, g_str_equal, NULL);
}

char *module_tree_lack(struct module_tree *tree)
{
	module_tree_index(tree);
	if (!g_hash_table_size(tree->files))
		return g_strdup("its modules; put its linux-modules or kernel-modules packages in "
				"the same folder");
	if (tree->lacked->len)
		return g_strdup_printf(
			"%u of its modules, such as %s; put its other packages, such "
			"as linux-modules-extra or kernel-modules-extra, in the same "
			"folder",
			tree->lacked->len, (const char *)tree->lacked->pdata[0]);
	if (!tree->knows_built_in)
		return g_strdup("its list of built-in modules; put its linux-base package in the "
				"same folder");
	return NULL;
}

static bool is_unchanged(const struct file *file, const char *path)
{
	struct stat now;

	return !stat(path, &now) && now.st_size == file->status.st_size &&
	       !memcmp(&now.st_mtim, &file->status.st_mtim, sizeof(now.st_mtim));
}

static GBytes *read_file(const struct module_tree *tree, const struct file *file, const char *path,
			 GError **err)
{
	if (file->bytes)
		return g_bytes_ref(file->bytes);
	if (g_atomic_int_get(&tree->is_ending))
		return fail_null(err, FAILURE_CANCELLED, "cancelled");
	g_autoptr(GBytes) bytes = unpack_file(path, err);
	if (bytes && !is_unchanged(file, path))
		return fail_null(err, FAILURE_INPUT,
				 "%s has changed since this run began; start it again", path);
	return g_steal_pointer(&bytes);
}

GBytes *module_tree_read(struct module_tree *tree, const char *path, int64_t *built_at,
			 GError **err)
{
	LOCKED(tree);
	struct file *file = g_hash_table_lookup(tree->files, path);

	*built_at = file->status.st_mtime;
	if (!file->bytes)
		file->bytes = read_file(tree, file, path, err);
	return file->bytes ? g_bytes_ref(file->bytes) : NULL;
}

bool module_tree_has_read(struct module_tree *tree, const char *path)
{
	LOCKED(tree);
	const struct file *file = g_hash_table_lookup(tree->files, path);

	return file && file->bytes;
}

static void add_alias(struct module_tree *tree, const char *pattern, const char *module)
{
	struct alias alias = { g_strdelimit(g_string_chunk_insert(tree->strings, pattern), "-",
					    '_'),
			       g_string_chunk_insert_const(tree->strings, module) };

	g_array_append_val(tree->aliases, alias);
}

static void read_alias_lists(struct module_tree *tree)
{
	g_auto(GStrv) loadable = read_list(tree, "modules.alias");
	g_auto(GStrv) built_in = read_list(tree, "modules.builtin.modinfo");

	tree->aliases = g_array_new(false, false, sizeof(struct alias));
	tree->has_all_aliases = loadable;
	/* "alias crypto-crc32c crc32c_generic" */
	for (char **line = loadable; line && *line; line++) {
		g_auto(GStrv) words = g_strsplit(*line, " ", 3);

		if (g_strv_length(words) == 3 && g_str_equal(words[0], "alias"))
			add_alias(tree, words[1], words[2]);
	}
	/* "crc32c_generic.alias=crypto-crc32c" */
	for (char **line = built_in; line && *line; line++) {
		g_auto(GStrv) parts = g_strsplit(*line, ".alias=", 2);

		if (g_strv_length(parts) == 2)
			add_alias(tree, parts[1], parts[0]);
	}
}

/* Of the modules that have @part in their paths. */
static void read_aliases(struct module_tree *tree, const char *part)
{
	GHashTableIter each;
	struct file *file;
	const char *path;

	g_hash_table_iter_init(&each, tree->files);
	while (!tree->has_all_aliases &&
	       g_hash_table_iter_next(&each, (void **)&path, (void **)&file)) {
		if (file->gave_aliases || !strstr(path + strlen(tree->folder), part))
			continue;
		g_autoptr(GBytes) bytes = read_file(tree, file, path, NULL);
		g_autoptr(Object) object = bytes ? object_new(bytes) : NULL;
		g_auto(GStrv) aliases = modinfo_all(object, "alias");
		g_autofree char *name = module_name_of_file(path);

		for (char **alias = aliases; *alias; alias++)
			add_alias(tree, *alias, name);
		file->gave_aliases = true;
	}
}

static bool match_aliases(const struct module_tree *tree, const char *name, GPtrArray *modules)
{
	for (size_t i = 0; i < tree->aliases->len; i++) {
		const struct alias *alias = &g_array_index(tree->aliases, struct alias, i);

		if (!fnmatch(alias->pattern, name, 0))
			g_ptr_array_add(modules, (char *)alias->module);
	}
	return modules->len;
}

GPtrArray *module_tree_find_prefixes(struct module_tree *tree, const char *const *prefixes)
{
	GPtrArray *modules = g_ptr_array_new();

	module_tree_index(tree);
	LOCKED(tree);
	if (!tree->aliases)
		read_alias_lists(tree);
	read_aliases(tree, "/drivers/");
	read_aliases(tree, "/sound/");
	for (size_t i = 0; i < tree->aliases->len; i++) {
		const struct alias *alias = &g_array_index(tree->aliases, struct alias, i);

		for (const char *const *prefix = prefixes; *prefix; prefix++)
			if (g_str_has_prefix(alias->pattern, *prefix) &&
			    !g_ptr_array_find(modules, alias->module, NULL))
				g_ptr_array_add(modules, (char *)alias->module);
	}
	g_ptr_array_sort(modules, order_items);
	return modules;
}

GPtrArray *module_tree_find_alias(struct module_tree *tree, const char *alias, bool everywhere)
{
	g_autofree char *name = g_strdelimit(g_strdup(alias), "-", '_');
	GPtrArray *modules = g_ptr_array_new();

	module_tree_index(tree);
	LOCKED(tree);
	if (!tree->aliases)
		read_alias_lists(tree);
	/* To unpack all of a distribution's modules takes seconds, and soft dependencies nearly
	 * always name a module, or the alias of an algorithm. */
	read_aliases(tree, "/crypto/");
	if (!match_aliases(tree, name, modules) && everywhere) {
		read_aliases(tree, "");
		match_aliases(tree, name, modules);
	}
	g_ptr_array_sort(modules, order_items);
	return modules;
}

void module_tree_read_ahead(struct module_tree *tree, GThreadFunc read, void *data)
{
	sigset_t all, before;

	/* The command may yet block signals for itself, and then none may come to this thread. */
	module_tree_await(tree);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	tree->reader = g_thread_new("modules", read, data);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void module_tree_await(struct module_tree *tree)
{
	GThread *reader = g_atomic_pointer_exchange(&tree->reader, NULL);

	if (reader)
		g_thread_join(reader);
}
