#include "fuzz/casebook.h"

#include "crash/folder/folder.h"

#include <jansson.h>

#define MOST_ATTEMPTS 3 /* in one run */

struct casebook {
	struct casebook_spec spec;
	GPtrArray *cases;
	unsigned unsuited;
};

static void case_free(void *data)
{
	struct crash_case *crash = data;

	g_free(crash->title);
	g_free(crash->folder);
	g_free(crash->title_today);
	g_free(crash);
}

/* People write either, and hardly any pattern is both with two meanings. */
static bool matches(const char *pattern, const char *title)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
	g_autofree char *glob = g_strconcat("*", pattern, "*", NULL);

	return g_pattern_match_simple(glob, title) ||
	       (regex && g_regex_match(regex, title, 0, NULL));
}

static bool is_ignored(const struct casebook *casebook, const char *title)
{
	for (const char *const *pattern = casebook->spec.ignored; pattern && *pattern; pattern++)
		if (matches(*pattern, title))
			return true;
	return false;
}

struct crash_case *casebook_find(struct casebook *casebook, const char *title)
{
	struct crash_case *crash;

	for (size_t i = 0; i < casebook->cases->len; i++)
		if (g_str_equal((crash = casebook->cases->pdata[i])->title, title))
			return crash;
	crash = g_new0(struct crash_case, 1);
	crash->title = g_strdup(title);
	crash->folder = store_crash_folder(casebook->spec.store, title);
	if (is_ignored(casebook, title))
		crash->state = CASE_IGNORED;
	g_ptr_array_add(casebook->cases, crash);
	return crash;
}

struct crash_case *casebook_match(struct casebook *casebook, const char *title)
{
	struct crash_case *older = NULL;

	for (size_t i = 0; i < casebook->cases->len; i++) {
		struct crash_case *crash = casebook->cases->pdata[i];

		if (g_str_equal(crash->title, title))
			return crash;
		if (!g_strcmp0(crash->title_today, title))
			older = crash;
	}
	return older && !is_ignored(casebook, title) ? older : casebook_find(casebook, title);
}

/* In another guest a failure would say nothing. Folders of older formats lack some keys. */
static bool suits_this_run(const char *folder, GBytes *setup)
{
	static const char *const keys[] = { "release",  "digest", "checks",    "taint",   "cpus",
					    "children", "append", "qemu_args", "sandbox", "arch" };
	g_autofree char *path = g_build_filename(folder, CRASH_FILE_GUEST_JSON, NULL);
	json_auto_t *theirs = json_load_file(path, 0, NULL);
	json_auto_t *ours =
		json_loadb(g_bytes_get_data(setup, NULL), g_bytes_get_size(setup), 0, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		if (json_object_get(theirs, keys[i]) &&
		    !json_equal(json_object_get(theirs, keys[i]), json_object_get(ours, keys[i])))
			return false;
	return theirs;
}

void casebook_take_up(struct casebook *casebook, const char *folder)
{
	const struct casebook_spec *spec = &casebook->spec;
	g_autofree char *title = crash_folder_read_title(folder, NULL);
	struct crash_case *crash = title ? casebook_find(casebook, title) : NULL;

	if (!crash || !g_str_equal(crash->folder, folder))
		return;
	g_free(crash->title_today);
	crash->title_today = crash_folder_current_title(folder);
	/* A kill may have come between the folder and its row. */
	store_keep_crash(spec->store, title);

	g_autofree char *path = g_build_filename(folder, CRASH_FILE_REPRO_PROG, NULL);
	g_autoptr(Script) reproducer = script_read(spec->catalog, path, NULL);
	if (reproducer)
		hazards_learn(spec->hazards, title, reproducer, 0);
	if (crash->state == CASE_IGNORED)
		return;
	if (!crash_folder_has(folder, CRASH_FILE_REPRO_LOG) && suits_this_run(folder, spec->setup))
		crash->state = CASE_WAITING;
	else if (crash_folder_has(folder, CRASH_FILE_REPRO_PROG))
		crash->state = CASE_CLOSED;
	else if (!crash_folder_has(folder, CRASH_FILE_REPRO_LOG))
		casebook->unsuited++;
}

struct casebook *casebook_new(const struct casebook_spec *spec)
{
	struct casebook *casebook = g_new0(struct casebook, 1);
	g_autofree char *parent = store_path(spec->store, STORE_CRASHES);
	g_autoptr(GDir) dir = g_dir_open(parent, 0, NULL);

	casebook->spec = *spec;
	casebook->cases = g_ptr_array_new_with_free_func(case_free);
	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		g_autofree char *folder = g_build_filename(parent, name, NULL);

		casebook_take_up(casebook, folder);
	}
	return casebook;
}

void casebook_free(struct casebook *casebook)
{
	if (!casebook)
		return;
	g_ptr_array_unref(casebook->cases);
	g_free(casebook);
}

/* Quick work goes first. A second attempt is the longest, and seldom pays. */
static unsigned slowness(const struct crash_case *crash)
{
	return crash->attempts + crash->is_slow;
}

struct crash_case *casebook_next(const struct casebook *casebook)
{
	struct crash_case *best = NULL;

	for (size_t i = 0; i < casebook->cases->len; i++) {
		struct crash_case *crash = casebook->cases->pdata[i];

		if (crash->state == CASE_WAITING &&
		    (!best || slowness(crash) < slowness(best) ||
		     (slowness(crash) == slowness(best) && crash->strikes > best->strikes)))
			best = crash;
	}
	return best;
}

unsigned casebook_unsuited(const struct casebook *casebook)
{
	return casebook->unsuited;
}

unsigned casebook_unfinished(const struct casebook *casebook)
{
	unsigned count = 0;

	for (size_t i = 0; i < casebook->cases->len; i++)
		count += crash_case_is_unfinished(casebook->cases->pdata[i]);
	return count;
}

void crash_case_attempted(struct crash_case *crash, bool reproduced)
{
	crash->state = reproduced || ++crash->attempts == MOST_ATTEMPTS ? CASE_CLOSED : CASE_OPEN;
}
