#include "catalog/catalog.h"

#include "base/embedded.h"
#include "catalog/calls/call.h"
#include "catalog/parse/constant.h"
#include "catalog/parse/files.h"
#include "catalog/passes.h"

#include <string.h>

extern const struct embedded_file catalog_builtin[];

struct catalog {
	struct arena arena;
	GPtrArray *syscalls, *resources, *set_aside, *user_files;
	GHashTable *syscall_by_name, *type_by_name, *constants;
};

static int compare_calls(const void *left, const void *right)
{
	const struct call *const *a = left, *const *b = right;

	return strcmp((*a)->syscall->name, (*b)->syscall->name);
}

static void collect(struct catalog *catalog, struct compiler *c)
{
	g_ptr_array_sort(c->calls, compare_calls);
	for (unsigned i = 0; i < c->calls->len; i++) {
		const struct call *call = c->calls->pdata[i];
		struct syscall *syscall = call->syscall;

		/* A built-in call that only the other entry has is not reported as set aside. */
		if (call->composite->decl->replaced ||
		    (!call->has_number && decl_is_builtin(call->composite->decl)))
			continue;
		if (call->composite->aside) {
			g_ptr_array_add(catalog->set_aside, (void *)syscall->name);
			continue;
		}
		syscall->from_user = !decl_is_builtin(call->composite->decl);
		syscall->index = catalog->syscalls->len;
		g_ptr_array_add(catalog->syscalls, syscall);
		g_hash_table_insert(catalog->syscall_by_name, (void *)syscall->name, syscall);
	}
	for (unsigned i = 0; i < c->composites->len; i++) {
		struct composite *composite = c->composites->pdata[i];
		const struct decl *decl = composite->decl;

		if ((decl->kind == DECL_STRUCT || decl->kind == DECL_UNION) &&
		    !decl->parameter_count && !decl->replaced && !composite->aside)
			g_hash_table_insert(catalog->type_by_name, (void *)composite->type.name,
					    &composite->type);
	}
	g_ptr_array_extend(catalog->resources, c->resources, NULL, NULL);
	constant_export(c, catalog->constants);
}

static struct catalog *build(enum arch arch, GArray *sources, GError **err)
{
	g_autoptr(Catalog) catalog = g_new0(struct catalog, 1);
	struct compiler c;

	catalog->syscalls = g_ptr_array_new();
	catalog->resources = g_ptr_array_new();
	catalog->set_aside = g_ptr_array_new();
	catalog->user_files = g_ptr_array_new_with_free_func(g_free);
	catalog->syscall_by_name = g_hash_table_new(g_str_hash, g_str_equal);
	catalog->type_by_name = g_hash_table_new(g_str_hash, g_str_equal);
	catalog->constants = g_hash_table_new(g_str_hash, g_str_equal);
	passes_init(&c, arch, &catalog->arena);

	bool ok = passes_run(&c, (struct source *)sources->data, sources->len);
	if (ok)
		collect(catalog, &c);
	else
		g_propagate_error(err, g_steal_pointer(&c.error));
	passes_clear(&c);
	return ok ? g_steal_pointer(&catalog) : NULL;
}

static void add_source(GArray *sources, const char *name, const char *text, bool builtin)
{
	struct source source = { .name = name, .text = text, .builtin = builtin };

	g_array_append_val(sources, source);
}

struct catalog *catalog_compile(const struct catalog_source *sources, size_t count, GError **err)
{
	return catalog_compile_over(sources, count, 0, err);
}

struct catalog *catalog_compile_over(const struct catalog_source *sources, size_t count,
				     size_t builtin_count, GError **err)
{
	g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct source));

	for (size_t i = 0; i < count; i++)
		add_source(all, sources[i].name, sources[i].text, i < builtin_count);
	return build(ARCH_64, all, err);
}

struct catalog *catalog_load_with(enum arch arch, bool builtin, const char *const *paths,
				  const struct catalog_source *more, GError **err)
{
	g_autoptr(GArray) sources = g_array_new(false, false, sizeof(struct source));
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);

	if (!files_read(arch, paths, names, texts, err))
		return NULL;
	for (const struct embedded_file *file = catalog_builtin; builtin && file->name; file++)
		if (g_str_has_suffix(file->name, ".txt") || g_str_has_suffix(file->name, ".const"))
			add_source(sources, file->name, file->start, true);
	for (unsigned i = 0; i < names->len; i++)
		add_source(sources, names->pdata[i], texts->pdata[i], false);
	if (more)
		add_source(sources, more->name, more->text, false);

	struct catalog *catalog = build(arch, sources, err);
	if (catalog)
		g_ptr_array_extend_and_steal(catalog->user_files, g_steal_pointer(&names));
	return catalog;
}

void catalog_free(struct catalog *catalog)
{
	if (!catalog)
		return;
	g_hash_table_unref(catalog->constants);
	g_hash_table_unref(catalog->type_by_name);
	g_hash_table_unref(catalog->syscall_by_name);
	g_ptr_array_unref(catalog->user_files);
	g_ptr_array_unref(catalog->set_aside);
	g_ptr_array_unref(catalog->resources);
	g_ptr_array_unref(catalog->syscalls);
	arena_clear(&catalog->arena);
	g_free(catalog);
}

size_t catalog_syscall_count(const struct catalog *catalog)
{
	return catalog->syscalls->len;
}

const struct syscall *catalog_syscall(const struct catalog *catalog, size_t index)
{
	g_assert(index < catalog->syscalls->len);
	return catalog->syscalls->pdata[index];
}

const struct syscall *catalog_find(const struct catalog *catalog, const char *name)
{
	return g_hash_table_lookup(catalog->syscall_by_name, name);
}

size_t catalog_resource_count(const struct catalog *catalog)
{
	return catalog->resources->len;
}

const struct resource *catalog_resource(const struct catalog *catalog, size_t index)
{
	g_assert(index < catalog->resources->len);
	return catalog->resources->pdata[index];
}

const struct type *catalog_find_type(const struct catalog *catalog, const char *name)
{
	return g_hash_table_lookup(catalog->type_by_name, name);
}

bool catalog_constant(const struct catalog *catalog, const char *name, uint64_t *value)
{
	void *found = NULL;
	bool is_known = g_hash_table_lookup_extended(catalog->constants, name, NULL, &found);

	*value = GPOINTER_TO_SIZE(found);
	return is_known;
}

const GPtrArray *catalog_set_aside(const struct catalog *catalog)
{
	return catalog->set_aside;
}

const GPtrArray *catalog_user_files(const struct catalog *catalog)
{
	return catalog->user_files;
}
