#include "fuzz/repertoire.h"

#include "base/failure.h"
#include "fuzz/devices.h"
#include "fuzz/probe.h"

#include <string.h>

#define MOST_NAMED 4
#define ADVICE ". Check the kernel's config, --module and --sandbox"

struct repertoire {
	const struct catalog *catalog;
	const struct call_filter *filter;
	const struct spares *spares;
	struct paths *paths; /* or NULL */
	bool is_wide;

	/* By a call's index. */
	enum call_use *wanted;   /* by the user */
	enum call_use *hoped;    /* once nothing waits */
	enum call_use *uses;     /* NULL until the first probe ends, */
	enum call_use *old_uses; /* and this until the second */
	enum call_use *probed;
	bool *lacking;

	struct devices *devices;
	struct probe *probe; /* NULL between two */
	struct choice_table *choice_table;
};

static size_t count_of(const struct repertoire *repertoire)
{
	return catalog_syscall_count(repertoire->catalog);
}

static bool waits(const struct repertoire *repertoire, size_t index)
{
	return (catalog_syscall(repertoire->catalog, index)->glob && !repertoire->paths) ||
	       (repertoire->spares->postponed[index] && !repertoire->is_wide);
}

static bool has_no_path(const struct repertoire *repertoire, size_t index)
{
	const char *glob = catalog_syscall(repertoire->catalog, index)->glob;

	return glob && repertoire->paths && !paths_matching(repertoire->paths, glob)->len;
}

static void start_probe(struct repertoire *repertoire)
{
	for (size_t i = 0; i < count_of(repertoire); i++) {
		bool is_new = !repertoire->uses || repertoire->uses[i] == CALL_UNUSED;

		repertoire->lacking[i] |=
			repertoire->spares->absent[i] || has_no_path(repertoire, i);
		repertoire->probed[i] = is_new && !waits(repertoire, i) && !repertoire->lacking[i]
						? repertoire->wanted[i]
						: CALL_UNUSED;
	}
	repertoire->probe = probe_new(repertoire->catalog, repertoire->probed);
}

static bool fail_all_lacking(const struct repertoire *repertoire, GError **err)
{
	g_autofree bool *chosen = g_new0(bool, count_of(repertoire) + 1);
	g_autofree bool *none = g_new0(bool, count_of(repertoire) + 1);

	for (size_t i = 0; i < count_of(repertoire); i++)
		chosen[i] = repertoire->wanted[i] == CALL_CHOSEN;

	g_autofree char *causes =
		devices_why_none(repertoire->devices,
				 &(struct devices_question){ chosen, none, repertoire->lacking });
	return fail(err, FAILURE_CANNOT_RUN, "no call is left to generate: %s" ADVICE,
		    causes ?: DEVICES_UNKNOWN_CAUSE);
}

static bool settle(struct repertoire *repertoire, GError **err)
{
	const bool *missing = probe_missing(repertoire->probe);
	g_autofree bool *barred = g_new0(bool, count_of(repertoire) + 1);

	for (size_t i = 0; i < count_of(repertoire); i++) {
		repertoire->lacking[i] |= missing[i];
		barred[i] = repertoire->lacking[i] || waits(repertoire, i);
	}
	g_clear_pointer(&repertoire->probe, probe_free);

	enum call_use *uses = selection_make(repertoire->catalog, repertoire->filter, barred, NULL);
	if (!uses)
		return fail_all_lacking(repertoire, err);
	g_free(repertoire->hoped);
	repertoire->hoped =
		selection_make(repertoire->catalog, repertoire->filter, repertoire->lacking, NULL);
	repertoire->old_uses = repertoire->uses;
	repertoire->uses = uses;
	choice_table_free(repertoire->choice_table);
	repertoire->choice_table = choice_table_new(repertoire->catalog, uses);
	choice_table_set_paths(repertoire->choice_table, repertoire->paths);
	return true;
}

struct repertoire *repertoire_new(const struct catalog *catalog, const struct call_filter *filter,
				  const struct spares *spares, struct paths *paths, GError **err)
{
	struct repertoire *repertoire = g_new(struct repertoire, 1);

	*repertoire = (struct repertoire){
		.catalog = catalog,
		.filter = filter,
		.spares = spares,
		.paths = paths,
		.wanted = selection_make(catalog, filter, NULL, err),
		.devices = devices_new(catalog),
		.probed = g_new0(enum call_use, catalog_syscall_count(catalog)),
		.lacking = g_new0(bool, catalog_syscall_count(catalog)),
	};
	if (repertoire->wanted)
		start_probe(repertoire);
	/* With nothing to probe there is nothing to run either, and settling says so. */
	if (repertoire->wanted && (!probe_missing(repertoire->probe) || settle(repertoire, err)))
		return repertoire;
	repertoire_free(repertoire);
	return NULL;
}

void repertoire_free(struct repertoire *repertoire)
{
	if (!repertoire)
		return;
	choice_table_free(repertoire->choice_table);
	devices_free(repertoire->devices);
	probe_free(repertoire->probe);
	paths_free(repertoire->paths);
	g_free(repertoire->wanted);
	g_free(repertoire->hoped);
	g_free(repertoire->uses);
	g_free(repertoire->old_uses);
	g_free(repertoire->probed);
	g_free(repertoire->lacking);
	g_free(repertoire);
}

void repertoire_widen(struct repertoire *repertoire, struct paths *paths)
{
	repertoire->is_wide = true;
	repertoire->paths = paths ?: repertoire->paths;
	start_probe(repertoire);
}

struct job *repertoire_next_probe(struct repertoire *repertoire)
{
	return repertoire->probe ? probe_next(repertoire->probe) : NULL;
}

bool repertoire_finish_probe(struct repertoire *repertoire, const struct job *job, bool *settled,
			     GError **err)
{
	probe_finish(repertoire->probe, job);
	*settled = probe_missing(repertoire->probe);
	return !*settled || settle(repertoire, err);
}

void repertoire_see(struct repertoire *repertoire, const struct job *job)
{
	devices_see(repertoire->devices, job);
}

bool repertoire_check_described(const struct repertoire *repertoire, const bool *described,
				GError **err)
{
	size_t count = count_of(repertoire);
	g_autofree bool *asked = g_new0(bool, count + 1), *in_use = g_new0(bool, count + 1);
	const GPtrArray *set_aside = catalog_set_aside(repertoire->catalog);

	if (!selection_check_described(repertoire->catalog, described, err))
		return false;
	for (size_t i = 0; repertoire->uses && i < count; i++) {
		in_use[i] =
			repertoire->uses[i] != CALL_UNUSED || repertoire->hoped[i] != CALL_UNUSED;
		asked[i] = described[i] && (repertoire->wanted[i] != CALL_UNUSED ||
					    devices_has_seen(repertoire->devices, i));
	}
	/* The user chose other calls. */
	if (!memchr(asked, true, count))
		return true;

	g_autofree char *causes =
		devices_why_none(repertoire->devices,
				 &(struct devices_question){ asked, in_use, repertoire->lacking });
	return !causes || fail(err, FAILURE_CANNOT_RUN,
			       "no call of your descriptions got its device: %s%s%s%s" ADVICE,
			       causes, set_aside->len ? "; " : "",
			       set_aside->len ? (const char *)set_aside->pdata[0] : "",
			       set_aside->len ? " is set aside" : "");
}

const enum call_use *repertoire_uses(const struct repertoire *repertoire)
{
	return repertoire->uses;
}

struct choice_table *repertoire_chooser(const struct repertoire *repertoire)
{
	return repertoire->choice_table;
}

void repertoire_say(const struct repertoire *repertoire, struct voice voice)
{
	g_autoptr(GString) names = g_string_new(NULL), line = g_string_new(NULL);
	size_t used = 0, left_out = 0, waiting = 0;

	for (size_t i = 0; i < count_of(repertoire); i++) {
		used += repertoire->uses[i] != CALL_UNUSED;
		if (repertoire->wanted[i] != CALL_CHOSEN || repertoire->uses[i] != CALL_UNUSED)
			continue;
		if (repertoire->hoped[i] != CALL_UNUSED)
			waiting++;
		else if (left_out++ < MOST_NAMED)
			g_string_append_printf(names, "%s%s", names->len ? ", " : "",
					       catalog_syscall(repertoire->catalog, i)->name);
	}
	g_string_printf(line, "using %zu calls", used);
	if (waiting)
		g_string_append_printf(
			line,
			"; after a minute, up to %zu more that need modules or the guest's paths",
			waiting);
	if (left_out)
		g_string_append_printf(line, "; left out %zu that this kernel lacks (%s%s)",
				       left_out, names->str, left_out > MOST_NAMED ? ", ..." : "");
	voice_say(voice, "%s", line->str);
}

enum admission repertoire_admission(const struct repertoire *repertoire, const struct prog *prog)
{
	if (repertoire->old_uses && selection_allows(repertoire->old_uses, prog))
		return ADMISSION_OLD;
	if (selection_allows(repertoire->uses, prog))
		return ADMISSION_NEW;
	return selection_allows(repertoire->hoped, prog) ? ADMISSION_LATER : ADMISSION_NEVER;
}
