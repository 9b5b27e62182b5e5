#include "gate/record/names.h"

#include "base/order.h"
#include "gate/policy/pattern.h"
#include "gate/scope/links.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* So many files, with nothing else beside them, make their folder the run's. */
#define MANY_FILES 8
#define MOST_PARTNERS 200

#define DATE                                                                                       \
	"(?<!\\d)(?:20\\d\\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?[0-3]\\d(?:[-_T. "                        \
	"]?\\d\\d(?:[-_:.]?\\d+)*Z?)?"                                                             \
	"|[12]\\d{9}(?:\\d{3}){0,3})(?!\\d)"
/* With only one run to go by: what mktemp, a hash or a process id would put in a name. */
#define LOOKS_RANDOM                                                                               \
	"(?<=tmp)\\w{6,}|(?<![[:alnum:]])(?:(?=[[:xdigit:]-]*\\d)[[:xdigit:]][[:xdigit:]-]{7,}|"   \
	"(?=[[:alnum:]]*(?:[a-z\\d][A-Z]|\\d[a-z]|[A-Z]{2}[a-z\\d]))[[:alnum:]]{6,}|\\d{3,})"      \
	"(?![[:alnum:]])"
/* What a pattern would read as more than itself, or refuse. */
#define SIGN "[][*\\\\{}()|$^'\"`]|(?<=[.])[+]|[\\s:;](?=/)|^\\s|\\s$|^~"

enum pattern {
	WILDCARDS,
	SIGNS,
	DATES,
	RANDOM_WORDS,
	PATTERN_COUNT
};

/* The real paths that a policy's own can start from. */
struct roots {
	char *folder, *checkout, *home, *scratch;
};
typedef struct roots Roots;

static char *replace(const char *text, enum pattern which, const char *with)
{
	static const char *const patterns[] = { "[?*]+", SIGN, DATE, LOOKS_RANDOM };
	static GRegex *compiled[PATTERN_COUNT];

	if (g_once_init_enter(&compiled[which]))
		g_once_init_leave(&compiled[which],
				  g_regex_new(patterns[which], G_REGEX_RAW, 0, NULL));
	return g_regex_replace_literal(compiled[which], text, -1, 0, with, 0, NULL);
}

static char *real_folder(const char *folder)
{
	return realpath(folder, NULL) ?: g_canonicalize_filename(folder, NULL);
}

/* The folder that moves with the policy: its repository, or else where the command runs. */
static char *find_checkout(const char *folder)
{
	g_autofree char *here = real_folder("."), *above = g_strdup(folder);

	for (; *above; *strrchr(above, '/') = '\0') {
		g_autofree char *mark = g_build_filename(above, ".git", NULL);

		if (!access(mark, F_OK))
			return g_steal_pointer(&above);
	}
	return g_strdup(links_is_within(folder, here) && !g_str_equal(here, "/") ? here : folder);
}

static struct roots find_roots(const char *policy)
{
	g_autofree char *given = g_path_get_dirname(policy);
	char *folder = real_folder(given);

	return (struct roots){ folder, find_checkout(folder), real_folder(g_get_home_dir()),
			       real_folder(g_get_tmp_dir()) };
}

static void clear_roots(struct roots *roots)
{
	g_free(roots->folder);
	g_free(roots->checkout);
	g_free(roots->home);
	g_free(roots->scratch);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Roots, clear_roots)

static char *relative_to(const char *path, const char *folder)
{
	g_autofree char *above = g_strdup(folder);
	GString *way = g_string_new(NULL);

	for (; *above && !links_is_within(path, above); *strrchr(above, '/') = '\0')
		g_string_append(way, "../");
	g_string_append(way, path + strlen(above) + (path[strlen(above)] == '/'));
	return g_string_free(way->len ? way : g_string_append_c(way, '.'), false);
}

/* A '?' stands in a finding for what cannot be printed, which may have been several bytes. */
static char *as_glob(const char *path)
{
	g_autofree char *loose = replace(path, WILDCARDS, "\n"), *safe = replace(loose, SIGNS, "?");

	return g_strdelimit(g_steal_pointer(&safe), "\n", '*');
}

static char *relate(const char *path, const struct roots *from, char *(*spell)(const char *rest))
{
	/* The deepest of them says most, and the first of two that are alike. */
	const char *const roots[][2] = { { "/tmp", "/tmp" },
					 { from->home, "~" },
					 { from->scratch, "$TMPDIR" },
					 { from->checkout, NULL } };
	const char *const *best = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
		if (roots[i][0][1] && links_is_within(path, roots[i][0]) &&
		    (!best || strlen(roots[i][0]) > strlen(best[0])))
			best = roots[i];

	g_autofree char *rest = best && !best[1] ? relative_to(path, from->folder)
						 : g_strdup(path + (best ? strlen(best[0]) : 0));
	g_autofree char *spelt = spell(rest);
	return g_strconcat(best && best[1] ? best[1] : "", spelt, NULL);
}

char *names_relate(const char *path, const char *policy)
{
	g_auto(Roots) roots = find_roots(policy);

	return relate(path, &roots, g_strdup);
}

static bool has_ancestor(GHashTable *paths, const char *path)
{
	g_autofree char *above = g_strdup(path);

	for (char *slash; (slash = strrchr(above, '/'));) {
		*slash = '\0';
		if (g_hash_table_contains(paths, above))
			return true;
	}
	return false;
}

static bool is_filled(GHashTable *paths, const char *folder, const struct roots *roots)
{
	g_autofree char *name = relate(folder, roots, g_strdup);
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	unsigned count = 0;

	/* Such as ".", "~" and "/etc", which other things will come into. */
	if (g_regex_match_simple("^(?:[./]*|~|[$]TMPDIR|/[^/]*)$", name, G_REGEX_RAW, 0))
		return false;
	for (const char *entry; dir && (entry = g_dir_read_name(dir)); count++) {
		g_autofree char *path = g_build_filename(folder, entry, NULL);

		if (!g_hash_table_contains(paths, path))
			return false;
	}
	return count >= MANY_FILES;
}

static GHashTable *set_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* The paths of both runs, and the folders that those fill. */
static GHashTable *gather(const GPtrArray *first, const GPtrArray *second,
			  const struct roots *roots)
{
	g_autoptr(GHashTable) folders = set_new();
	GHashTable *paths = set_new();

	for (unsigned i = 0; i < first->len; i++)
		g_hash_table_add(paths, g_strdup(first->pdata[i]));
	for (unsigned i = 0; second && i < second->len; i++)
		g_hash_table_add(paths, g_strdup(second->pdata[i]));
	for (unsigned i = 0; i < first->len; i++) {
		char *folder = g_path_get_dirname(first->pdata[i]);

		if (g_hash_table_add(folders, folder) && is_filled(paths, folder, roots))
			g_hash_table_add(paths, g_strdup(folder));
	}
	return paths;
}

static char *without_dates(const char *path)
{
	g_autofree char *glob = as_glob(path);

	return replace(glob, DATES, "*");
}

/* The topmost of @all that stand for the paths of one run, as the policy would name them. */
static GPtrArray *list_tops(const GPtrArray *run, GHashTable *all, const struct roots *roots)
{
	g_autoptr(GHashTable) seen = set_new();
	GPtrArray *tops = g_ptr_array_new_with_free_func(g_free);

	for (unsigned i = 0; run && i < run->len; i++) {
		char *top = g_strdup(run->pdata[i]);

		while (has_ancestor(all, top))
			*strrchr(top, '/') = '\0';
		if (g_hash_table_add(seen, top))
			g_ptr_array_add(tops, relate(top, roots, without_dates));
	}
	return tops;
}

static bool is_number(const char *text)
{
	return *text && !text[strspn(text, G_CSET_DIGITS)];
}

/* How much of two words that differ is no accident; or -1 if they are not of one making. */
static int stem_length(const char *one, const char *other)
{
	/* Those of mkstemp(), Python's tempfile and mktemp(1). */
	static const size_t random_lengths[] = { 6, 8, 10 };
	size_t length = strlen(one), same = 0;

	while (one[same] == other[same])
		same++;

	size_t digits = same;
	while (digits && g_ascii_isdigit(one[digits - 1]))
		digits--;
	if (is_number(one + digits) && is_number(other + digits))
		return digits;
	if (length != strlen(other))
		return strpbrk(one, G_CSET_DIGITS) && strpbrk(other, G_CSET_DIGITS) ? 0 : -1;
	if (same && one[same - 1] == '_' && length - same < *random_lengths)
		return same;
	for (size_t i = 0; i < G_N_ELEMENTS(random_lengths); i++)
		if (length - same <= random_lengths[i])
			return length - MIN(length, random_lengths[i]);
	return same ? same - (one[same - 1] != '_') : 0;
}

/* The glob of two paths that differ only in some words of their last names; or NULL. */
static char *unite(const char *one, const char *other)
{
	size_t start = strrchr(one, '/') ? strrchr(one, '/') + 1 - one : 0;

	if (strncmp(one, other, start) != 0)
		return NULL;

	g_auto(GStrv) ours = g_regex_split_simple("(\\W)", one + start, G_REGEX_RAW, 0);
	g_auto(GStrv) theirs = g_regex_split_simple("(\\W)", other + start, G_REGEX_RAW, 0);
	g_autoptr(GString) glob = g_string_new_len(one, start);
	if (g_strv_length(ours) != g_strv_length(theirs))
		return NULL;
	for (unsigned i = 0; ours[i]; i++) {
		bool alike = g_str_equal(ours[i], theirs[i]);
		int stem = alike   ? (int)strlen(ours[i])
			   : i % 2 ? -1
				   : stem_length(ours[i], theirs[i]);

		if (stem < 0)
			return NULL;
		g_string_append_printf(glob, "%.*s%s", stem, ours[i], alike ? "" : "*");
	}
	return g_string_free(g_steal_pointer(&glob), false);
}

static bool has_text(const GPtrArray *list, const char *text)
{
	return g_ptr_array_find_with_equal_func((GPtrArray *)list, text, g_str_equal, NULL);
}

static char *guess(const char *path)
{
	const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
	g_autofree char *glob = replace(name, RANDOM_WORDS, "*");

	return g_strdup_printf("%.*s%s", (int)(name - path), path, glob);
}

/* A name that is all random must not stand for its whole folder. */
static char *narrow(const char *glob, const char *path)
{
	const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
	g_autofree char *marks = g_strnfill(strlen(name), '?');

	if (!g_str_equal(glob + (name - path), "*"))
		return g_strdup(glob);
	return g_strdup_printf("%.*s%s", (int)(name - path), path,
			       is_number(name) || strchr(name, '*') ? "[0-9]*" : marks);
}

/* @own are the paths of the same run as @path, and @others those of the other. */
static char *generalise(const char *path, const GPtrArray *own, const GPtrArray *others)
{
	g_autofree char *best = has_text(others, path) ? g_strdup(path) : NULL;

	for (unsigned i = 0, tried = 0;
	     g_strcmp0(best, path) && i < others->len && tried < MOST_PARTNERS; i++) {
		if (has_text(own, others->pdata[i]))
			continue;

		g_autofree char *glob = unite(path, others->pdata[i]);
		if (glob && (!best || strlen(glob) > strlen(best))) {
			g_free(best);
			best = g_steal_pointer(&glob);
		}
		tried++;
	}
	if (!best)
		best = guess(path);
	return narrow(best, path);
}

GPtrArray *names_generalise(const GPtrArray *first, const GPtrArray *second, const char *policy)
{
	g_auto(Roots) roots = find_roots(policy);
	g_autoptr(GHashTable) all = gather(first, second, &roots);
	g_autoptr(GPtrArray) one = list_tops(first, all, &roots);
	g_autoptr(GPtrArray) two = list_tops(second, all, &roots);
	const GPtrArray *runs[] = { one, two };
	GPtrArray *globs = g_ptr_array_new_with_free_func(g_free);

	for (int run = 0; run < 2; run++)
		for (unsigned i = 0; i < runs[run]->len; i++)
			if (!pattern_any_covers(globs, runs[run]->pdata[i]))
				g_ptr_array_add(globs, generalise(runs[run]->pdata[i], runs[run],
								  runs[!run]));
	for (unsigned i = globs->len; i--;) {
		char *glob = g_ptr_array_steal_index(globs, i);

		if (pattern_any_covers(globs, glob))
			g_free(glob);
		else
			g_ptr_array_add(globs, glob);
	}
	g_ptr_array_sort(globs, order_items);
	return globs;
}
