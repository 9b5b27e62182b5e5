#include "prog/select/aliases.h"

#include "prog/core/arg.h"
#include "prog/core/layout.h"
#include "prog/core/lengths.h"
#include "prog/core/walk.h"

#include <fnmatch.h>
#include <string.h>

#define OTHER_DRIVER_ONE_IN 10 /* where a favoured one would do */
#define SEEDS_PER_DRIVER 4

/* The lines of one driver for one bus. */
struct driver {
	char *bus, *name;
	bool is_favoured;
	GPtrArray *lines;
};

struct matches {
	GPtrArray *all, *favoured; /* of struct driver */
};

struct aliases {
	char **favoured;
	GPtrArray *drivers;
	GHashTable *matches; /* by pattern */
	GMutex lock;         /* lets threads pick while another adds */
};

static void free_driver(void *data)
{
	struct driver *driver = data;

	g_free(driver->bus);
	g_free(driver->name);
	g_ptr_array_unref(driver->lines);
	g_free(driver);
}

static void free_matches(void *data)
{
	struct matches *matches = data;

	g_ptr_array_unref(matches->all);
	g_ptr_array_unref(matches->favoured);
	g_free(matches);
}

struct aliases *aliases_new(const char *const *favoured)
{
	struct aliases *aliases = g_new(struct aliases, 1);

	*aliases = (struct aliases){
		g_strdupv((char **)favoured) ?: g_new0(char *, 1),
		g_ptr_array_new_with_free_func(free_driver),
		.matches = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_matches),
	};
	g_mutex_init(&aliases->lock);
	return aliases;
}

void aliases_free(struct aliases *aliases)
{
	if (!aliases)
		return;
	g_mutex_clear(&aliases->lock);
	g_strfreev(aliases->favoured);
	g_ptr_array_unref(aliases->drivers);
	g_hash_table_unref(aliases->matches);
	g_free(aliases);
}

/* Returns its index, and adds it if it is new. */
static size_t find_driver(struct aliases *aliases, const char *line)
{
	g_autofree char *bus = g_strndup(line, strcspn(line, ":"));
	const char *name = strrchr(line, ' ') + 1;

	for (size_t i = aliases->drivers->len; i--;) {
		const struct driver *driver = aliases->drivers->pdata[i];

		if (g_str_equal(driver->name, name) && g_str_equal(driver->bus, bus))
			return i;
	}

	struct driver driver = { g_steal_pointer(&bus), g_strdup(name),
				 g_strv_contains((const char *const *)aliases->favoured, name),
				 g_ptr_array_new_with_free_func(g_free) };
	g_ptr_array_add(aliases->drivers, g_memdup2(&driver, sizeof(driver)));
	return aliases->drivers->len - 1;
}

void aliases_add(struct aliases *aliases, const GPtrArray *lines)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&aliases->lock);
	const size_t old_count = aliases->drivers->len;

	for (size_t i = 0; i < lines->len; i++) {
		size_t index = find_driver(aliases, lines->pdata[i]);
		const struct driver *driver = aliases->drivers->pdata[index];

		if (index >= old_count)
			g_ptr_array_add(driver->lines, g_strdup(lines->pdata[i]));
	}
	g_hash_table_remove_all(aliases->matches);
}

bool aliases_has_favoured(const struct aliases *aliases)
{
	for (size_t i = 0; i < aliases->drivers->len; i++)
		if (((const struct driver *)aliases->drivers->pdata[i])->is_favoured)
			return true;
	return false;
}

static bool driver_matches(const struct driver *driver, char **parts)
{
	if (!*parts || !g_str_equal(*parts, driver->bus))
		return false;
	for (char **glob = parts + 1; *glob; glob++)
		if (!fnmatch(*glob, driver->name, 0))
			return true;
	return !parts[1];
}

static const struct matches *find_matches(struct aliases *aliases, const char *pattern)
{
	struct matches *matches = g_hash_table_lookup(aliases->matches, pattern);

	if (matches)
		return matches;

	g_auto(GStrv) parts = g_strsplit(pattern, ":", -1);
	matches = g_new(struct matches, 1);
	*matches = (struct matches){ g_ptr_array_new(), g_ptr_array_new() };
	for (size_t i = 0; i < aliases->drivers->len; i++) {
		struct driver *driver = aliases->drivers->pdata[i];

		if (!driver_matches(driver, parts))
			continue;
		g_ptr_array_add(matches->all, driver);
		if (driver->is_favoured)
			g_ptr_array_add(matches->favoured, driver);
	}
	g_hash_table_insert(aliases->matches, (char *)pattern, matches);
	return matches;
}

const char *aliases_pick(struct aliases *aliases, struct rng *rng, const char *pattern)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&aliases->lock);
	const struct matches *matches = find_matches(aliases, pattern);
	const GPtrArray *drivers = matches->favoured->len && !rng_one_in(rng, OTHER_DRIVER_ONE_IN)
					   ? matches->favoured
					   : matches->all;

	if (!drivers->len)
		return NULL;

	const struct driver *driver = drivers->pdata[rng_below(rng, drivers->len)];
	return driver->lines->pdata[rng_below(rng, driver->lines->len)];
}

static const char *pattern_of(const struct type *type)
{
	return type->kind == TYPE_BUFFER ? type->buffer.modalias : NULL;
}

static struct prog *make_seed(const struct syscall *syscall, size_t index, const char *line)
{
	struct prog *prog = prog_new_default(syscall);
	struct arg *pointer = &prog->calls[0]->args[index];

	arg_make_pointee(prog, pointer);
	arg_set_text(prog, pointer->children, line, strlen(line));
	lengths_fix(prog->calls[0]);
	layout_finish(prog);
	return prog;
}

void aliases_add_seeds(struct aliases *aliases, const struct syscall *syscall, GPtrArray *progs)
{
	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;
		const char *pattern = type->kind == TYPE_PTR ? pattern_of(type->ptr.to) : NULL;
		const GPtrArray *drivers =
			pattern ? find_matches(aliases, pattern)->favoured : NULL;

		for (size_t j = 0; drivers && j < drivers->len; j++) {
			const GPtrArray *lines = ((const struct driver *)drivers->pdata[j])->lines;
			const size_t count = MIN(lines->len, SEEDS_PER_DRIVER);

			for (size_t k = 0; k < count; k++)
				g_ptr_array_add(progs,
						make_seed(syscall, i,
							  lines->pdata[k * lines->len / count]));
		}
	}
}

static bool note_driver(const struct place *place, void *names)
{
	const struct arg *arg = place->arg;

	if (pattern_of(arg->type) && arg->data) {
		g_autofree char *line = g_strndup((const char *)arg->data, arg->size);
		const char *space = strrchr(line, ' ');

		if (space)
			g_hash_table_add(names, g_strdup(space + 1));
	}
	return true;
}

void aliases_add_drivers(const struct prog *prog, GHashTable *names)
{
	for (size_t i = 0; i < prog_length(prog); i++)
		if (prog_syscall(prog, i)->takes_modalias)
			walk_call(prog->calls[i], note_driver, names);
}
