#include "focus/files.h"

#include "base/failure.h"
#include "base/order.h"
#include "base/text/nearest.h"

#include <fnmatch.h>

#define MOST_LISTED 6

/* How well a path names a file. To the lower two, the length of the file's name is added. */
enum fit {
	FIT_NONE,
	FIT_BARE,                /* it ends with the name of a module's own file */
	FIT_ELSEWHERE = 1 << 16, /* it leads to the file in another copy of the tree */
	FIT_TAIL = 2 << 16,
	FIT_WHOLE,
};

bool files_is_source(const char *path)
{
	return g_strv_contains((const char *[]){ ".c", ".h", ".S", NULL },
			       strrchr(path, '.') ?: "");
}

/* Without ".", ".." and a last slash. Only a path that leaves the current folder gets absolute. */
static char *clean_path(const char *typed)
{
	if (*typed == '/' || g_str_has_prefix(typed, "../"))
		return g_canonicalize_filename(typed, NULL);
	g_autofree char *rooted = g_canonicalize_filename(typed, "/");

	return g_strdup(rooted + 1);
}

static bool has_tail(const char *path, const char *tail)
{
	return strlen(path) > strlen(tail) && g_str_has_suffix(path, tail) &&
	       path[strlen(path) - strlen(tail) - 1] == '/';
}

/* Whether the tree that holds @file has one at @name from its top, built or not. */
static bool is_in_tree(const struct source_line *file, const char *name)
{
	g_autofree char *path = g_strdup_printf(
		"%.*s%s", (int)(strlen(file->path) - strlen(file->file)), file->path, name);

	return *path == '/' && g_file_test(path, G_FILE_TEST_EXISTS);
}

static unsigned fit_of(const char *name, const struct source_line *file)
{
	if (g_str_equal(name, file->file) || g_str_equal(name, file->path))
		return FIT_WHOLE;
	/* mm/init.c must not mean arch/x86/mm/init.c just because the config leaves it out. */
	if (has_tail(file->path, name))
		return is_in_tree(file, name) ? FIT_NONE : FIT_TAIL;
	if (!has_tail(name, file->file))
		return FIT_NONE;
	if (*name == '/')
		return FIT_ELSEWHERE + strlen(file->file);
	return strchr(file->file, '/') ? FIT_NONE : FIT_BARE + strlen(file->file);
}

static void add_use(GArray *uses, struct code_binary *binary, int unit,
		    const struct source_line *file)
{
	struct files_use use = { binary, unit, file->file, file->path };

	/* DWARF 5 lists a unit's own file twice. */
	for (size_t i = uses->len; i--;) {
		const struct files_use *old = &g_array_index(uses, struct files_use, i);

		if (old->binary != binary || old->unit != unit)
			break;
		if (old->path == use.path)
			return;
	}
	g_array_append_val(uses, use);
}

static bool check_unique(const GArray *uses, const char *typed, GError **err)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autoptr(GString) list = g_string_new(NULL);

	for (size_t i = 0; i < uses->len; i++) {
		const char *file = g_array_index(uses, struct files_use, i).file;

		if (!g_ptr_array_find_with_equal_func(names, file, g_str_equal, NULL))
			g_ptr_array_add(names, (char *)file);
	}
	g_ptr_array_sort(names, order_items);
	for (size_t i = 0; i < MIN(names->len, MOST_LISTED); i++)
		g_string_append_printf(list, "%s%s", i ? ", " : "", (char *)names->pdata[i]);
	return names->len < 2 ||
	       fail(err, FAILURE_INPUT, "%s could be any of %u files (%s%s); give more of its path",
		    typed, names->len, list->str, names->len > MOST_LISTED ? ", ..." : "");
}

GArray *files_find(struct code *code, const char *typed, GError **err)
{
	g_autoptr(GArray) uses = g_array_new(false, false, sizeof(struct files_use));
	g_autofree char *name = clean_path(typed), *last = g_path_get_basename(name);
	unsigned best = FIT_BARE;

	for (size_t i = 0; i < code->binary_count; i++) {
		struct code_binary *binary = &code->binaries[i];
		g_autoptr(GArray) units =
			code_debuginfo(binary) ? debuginfo_units_naming(binary->info, last) : NULL;

		for (size_t j = 0; units && j < units->len; j++) {
			int unit = g_array_index(units, int, j);
			g_autoptr(GArray) files = debuginfo_unit_files(binary->info, unit);

			for (size_t k = 0; k < files->len; k++) {
				const struct source_line *file =
					&g_array_index(files, struct source_line, k);
				unsigned fit = fit_of(name, file);

				if (fit > best)
					g_array_set_size(uses, 0);
				if (fit >= best)
					add_use(uses, binary, unit, file);
				best = MAX(best, fit);
			}
		}
	}
	return check_unique(uses, typed, err) ? g_steal_pointer(&uses) : NULL;
}

/* Each tail of @file, so that tpc.c is near to net/ipv4/tcp.c. */
static void offer_file(struct nearest *nearest, const char *file, const char **whole)
{
	for (const char *tail = file; tail;
	     tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL) {
		const char *before = nearest->best;

		nearest_offer(nearest, tail);
		if (nearest->best != before)
			*whole = file;
	}
}

static char *suggest_file(struct code *code, const char *typed)
{
	g_autofree char *name = clean_path(typed);
	struct nearest nearest = { .typed = name };
	bool is_header = g_str_has_suffix(name, ".h");
	const char *whole = NULL;

	for (size_t i = 0; i < code->binary_count; i++) {
		struct debuginfo *info = code->binaries[i].info;
		int count = info ? debuginfo_unit_count(info) : 0;

		for (int unit = 0; unit < count; unit++)
			offer_file(&nearest, debuginfo_unit_file(info, unit).file, &whole);
		/* To list a unit's headers is slow, and its neighbours have much the same ones. */
		for (int unit = 0; is_header && unit < count; unit += 1 + count / 64) {
			g_autoptr(GArray) files = debuginfo_unit_files(info, unit);

			for (size_t j = 0; j < files->len; j++)
				offer_file(&nearest,
					   g_array_index(files, struct source_line, j).file,
					   &whole);
		}
	}
	nearest.best = whole;
	return nearest_hint(&nearest);
}

char *files_explain_absence(struct code *code, const char *typed)
{
	g_autofree char *hint = suggest_file(code, typed);
	const char *end = *hint ? hint : ".";

	for (size_t i = code->binary_count; i--;) {
		const struct code_binary *binary = &code->binaries[i];

		if (binary->info)
			continue;
		if (binary->module && code->binaries[0].info)
			return g_strdup_printf(
				"cannot find %s%s Files and patches need DWARF, and module %s has "
				"none: build it with -g and do not strip it, or name its functions",
				typed, end, binary->module);
		if (!binary->module)
			return g_strdup_printf(
				"cannot find %s%s Files and patches need DWARF, and the kernel has "
				"none: give --vmlinux, or fuzz a build with "
				"CONFIG_DEBUG_INFO_DWARF5=y, or "
				"name functions, as in --focus 'tcp_*'",
				typed, end);
	}
	return g_strdup_printf("%s is not in this build%s If the config leaves it out, turn it on "
			       "and rebuild; if it is in a module, add that with --module",
			       typed, end);
}

/* @glob may start at any folder, unless @from_top. */
static bool is_among(const char *glob, bool from_top, const struct source_line *file)
{
	int flags = FNM_PATHNAME | FNM_LEADING_DIR;

	if (!file->file || !fnmatch(glob, file->file, flags) || !fnmatch(glob, file->path, flags))
		return file->file;
	for (const char *slash = file->path; !from_top && (slash = strchr(slash, '/')); slash++)
		if (!fnmatch(glob, slash + 1, flags))
			return true;
	return false;
}

static void add_among(GArray *uses, struct code_binary *binary, const char *glob, bool from_top,
		      bool in_every_unit)
{
	for (int unit = 0; code_debuginfo(binary) && unit < debuginfo_unit_count(binary->info);
	     unit++) {
		struct source_line own = debuginfo_unit_file(binary->info, unit);

		if (!in_every_unit && !is_among(glob, from_top, &own))
			continue;
		g_autoptr(GArray) files = debuginfo_unit_files(binary->info, unit);
		for (size_t i = 0; i < files->len; i++)
			if (is_among(glob, from_top, &g_array_index(files, struct source_line, i)))
				add_use(uses, binary, unit,
					&g_array_index(files, struct source_line, i));
	}
}

/* The first search that finds anything decides. Only headers need the last, which is slow. */
static GArray *find_many(struct code *code, const char *typed)
{
	static const struct search {
		bool from_top, in_every_unit;
	} searches[] = { { true, false }, { false, false }, { false, true } };
	GArray *uses = g_array_new(false, false, sizeof(struct files_use));
	g_autofree char *glob = clean_path(typed);

	for (size_t i = 0; i < G_N_ELEMENTS(searches) && !uses->len; i++)
		for (size_t j = 0; j < code->binary_count; j++)
			add_among(uses, &code->binaries[j], *glob ? glob : "*",
				  searches[i].from_top, searches[i].in_every_unit);
	return uses;
}

struct choice {
	struct code *code;
	const struct code_binary *binary;
	GHashTable *paths;
	unsigned weight;
	struct code_function *last;
};

static void choose_row(uint64_t start, uint64_t end, const struct source_line *line, void *data)
{
	struct choice *choice = data;
	struct code_function *function =
		start < end && g_hash_table_contains(choice->paths, line->path)
			? code_at_address(choice->code, choice->binary, start)
			: NULL;

	if (function && function != choice->last)
		code_choose(choice->last = function, choice->binary, choice->weight);
}

bool files_choose(struct code *code, const char *typed, unsigned weight, GError **err)
{
	bool is_one = files_is_source(typed) && !strpbrk(typed, "*?[");
	g_autoptr(GArray) uses = is_one ? files_find(code, typed, err) : find_many(code, typed);
	g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
	struct choice choice = { .code = code, .paths = paths, .weight = weight };

	if (!uses)
		return false;
	if (!uses->len) {
		g_autofree char *why = files_explain_absence(code, typed);

		return fail(err, FAILURE_INPUT, "%s", why);
	}
	for (size_t i = 0; i < uses->len; i++) {
		const struct files_use *use = &g_array_index(uses, struct files_use, i);

		g_hash_table_add(paths, (char *)use->path);
		if (i + 1 < uses->len && use[1].binary == use->binary && use[1].unit == use->unit)
			continue;
		choice.binary = use->binary;
		debuginfo_walk(use->binary->info, use->unit, choose_row, &choice);
	}
	return choice.last ||
	       fail(err, FAILURE_INPUT,
		    "%s has no code that programs can run, only declarations, macros or init code; "
		    "choose the files that use it",
		    typed);
}
