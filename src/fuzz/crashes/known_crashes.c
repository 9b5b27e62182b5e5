#include "fuzz/crashes/known_crashes.h"

#include "crash/folder/folder.h"
#include "prog/import/convert.h"
#include "repro/setup/attachments.h"

struct known_crashes {
	struct known_crashes_spec spec;
	GPtrArray *crashes;
	unsigned unsuited;
};

static void crash_free(void *data)
{
	struct known_crash *crash = data;

	g_free(crash->title);
	g_free(crash->folder);
	g_free(crash->title_today);
	g_free(crash);
}

/* A pattern may be a glob or a regular expression. Few mean one thing as each. */
static bool matches(const char *pattern, const char *title)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
	g_autofree char *glob = g_strconcat("*", pattern, "*", NULL);

	return g_pattern_match_simple(glob, title) ||
	       (regex && g_regex_match(regex, title, 0, NULL));
}

static bool is_ignored(const struct known_crashes *known, const char *title)
{
	for (const char *const *pattern = known->spec.ignored; pattern && *pattern; pattern++)
		if (matches(*pattern, title))
			return true;
	return false;
}

struct known_crash *known_crashes_find(struct known_crashes *known, const char *title)
{
	struct known_crash *crash;

	for (size_t i = 0; i < known->crashes->len; i++)
		if (g_str_equal((crash = known->crashes->pdata[i])->title, title))
			return crash;
	crash = g_new0(struct known_crash, 1);
	crash->title = g_strdup(title);
	crash->folder = store_crash_folder(known->spec.store, title);
	if (known->spec.hits)
		crash->hits = GPOINTER_TO_SIZE(g_hash_table_lookup(known->spec.hits, title));
	if (is_ignored(known, title))
		crash->state = KNOWN_IGNORED;
	g_ptr_array_add(known->crashes, crash);
	return crash;
}

struct known_crash *known_crashes_match(struct known_crashes *known, const char *title)
{
	struct known_crash *older = NULL;

	for (size_t i = 0; i < known->crashes->len; i++) {
		struct known_crash *crash = known->crashes->pdata[i];

		if (g_str_equal(crash->title, title))
			return crash;
		if (!g_strcmp0(crash->title_today, title))
			older = crash;
	}
	return older && !is_ignored(known, title) ? older : known_crashes_find(known, title);
}

void known_crashes_save_hits(const struct known_crashes *known)
{
	for (size_t i = 0; known->spec.hits && i < known->crashes->len; i++) {
		const struct known_crash *crash = known->crashes->pdata[i];

		if (crash->state != KNOWN_IGNORED)
			g_hash_table_insert(known->spec.hits, g_strdup(crash->title),
					    GSIZE_TO_POINTER(crash->hits));
	}
}

/* The reproducer at @path, which is in the words of the folder's own catalog, in those of ours. */
static struct script *convert_reproducer(const struct known_crashes_spec *spec, const char *folder,
					 const char *path)
{
	g_autoptr(Catalog) own =
		attachments_load_learned(folder, machine_spec(spec->machine)->options->arch);
	g_autoptr(Script) script = own ? script_read(own, path, NULL) : NULL;
	g_autoptr(Script) converted = script ? script_new(script->timing) : NULL;

	for (size_t i = 0; script && i < script->steps->len; i++) {
		g_autoptr(Prog) prog = prog_convert(script_step(script, i)->prog, spec->catalog);

		/* What is left may be only the open, which every program needs. */
		if (!prog || prog->length < prog_length(script_step(script, i)->prog))
			return NULL;
		script_add(converted, &(struct step){ prog, script_step(script, i)->worker });
	}
	return g_steal_pointer(&converted);
}

void known_crashes_avoid(struct known_crashes *known, const struct known_crash *crash, double now)
{
	g_autofree char *path = g_build_filename(crash->folder, CRASH_FILE_REPRO_PROG, NULL);

	if (!known->spec.avoided || !crash_folder_has(crash->folder, CRASH_FILE_REPRO_PROG))
		return;

	g_autoptr(Script) reproducer =
		script_read(known->spec.catalog, path, NULL)
			?: convert_reproducer(&known->spec, crash->folder, path);
	if (reproducer)
		avoided_calls_learn(known->spec.avoided, crash->title, reproducer, now);
}

void known_crashes_load(struct known_crashes *known, const char *folder)
{
	const struct known_crashes_spec *spec = &known->spec;
	g_autofree char *title = crash_folder_read_title(folder, NULL);
	struct known_crash *crash = title ? known_crashes_find(known, title) : NULL;

	if (!crash || !g_str_equal(crash->folder, folder))
		return;
	g_free(crash->title_today);
	crash->title_today = crash_folder_current_title(folder);
	/* A killed run may have written the folder, and not its row in the store. */
	store_keep_crash(spec->store, title);

	known_crashes_avoid(known, crash, 0);
	if (crash->state == KNOWN_IGNORED)
		return;
	if (!crash_folder_has(folder, CRASH_FILE_REPRO_LOG) &&
	    guest_json_matches(folder, spec->machine))
		crash->state = KNOWN_WAITING;
	else if (crash_folder_has(folder, CRASH_FILE_REPRO_PROG))
		crash->state = KNOWN_CLOSED;
	else if (!crash_folder_has(folder, CRASH_FILE_REPRO_LOG))
		known->unsuited++;
}

struct known_crashes *known_crashes_new(const struct known_crashes_spec *spec)
{
	struct known_crashes *known = g_new0(struct known_crashes, 1);
	g_autofree char *parent = store_path(spec->store, STORE_CRASHES);
	g_autoptr(GDir) dir = g_dir_open(parent, 0, NULL);

	known->spec = *spec;
	known->crashes = g_ptr_array_new_with_free_func(crash_free);
	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		g_autofree char *folder = g_build_filename(parent, name, NULL);

		known_crashes_load(known, folder);
	}
	return known;
}

void known_crashes_free(struct known_crashes *known)
{
	if (!known)
		return;
	g_ptr_array_unref(known->crashes);
	g_free(known);
}

/* Quick work goes first. A second attempt is the longest, and seldom succeeds. */
static unsigned slowness(const struct known_crash *crash)
{
	return crash->attempts + crash->is_slow;
}

struct known_crash *known_crashes_next(const struct known_crashes *known)
{
	struct known_crash *best = NULL;

	for (size_t i = 0; i < known->crashes->len; i++) {
		struct known_crash *crash = known->crashes->pdata[i];

		if (crash->state == KNOWN_WAITING &&
		    (!best || slowness(crash) < slowness(best) ||
		     (slowness(crash) == slowness(best) && crash->hits > best->hits)))
			best = crash;
	}
	return best;
}

const GPtrArray *known_crashes_all(const struct known_crashes *known)
{
	return known->crashes;
}

unsigned known_crashes_unsuited(const struct known_crashes *known)
{
	return known->unsuited;
}

unsigned known_crashes_unfinished(const struct known_crashes *known)
{
	unsigned count = 0;

	for (size_t i = 0; i < known->crashes->len; i++)
		count += known_crash_is_unfinished(known->crashes->pdata[i]);
	return count;
}

void known_crash_attempted(struct known_crash *crash, bool reproduced)
{
	crash->was_tried_on_base = false;
	crash->state =
		reproduced || ++crash->attempts == CRASH_MAX_ATTEMPTS ? KNOWN_CLOSED : KNOWN_OPEN;
}
