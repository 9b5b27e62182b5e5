#include "repro/guests.h"

#include "base/folder.h"
#include "crash/folder/folder.h"
#include "repro/detectors.h"
#include "repro/setup/guest_json.h"
#include "repro/setup/modules.h"

struct repro_guests {
	struct machine *base;
	const char *folder, *report;
	struct guest_json *setup;
	char **added; /* modules */
	struct guest_options options;
	struct machine *own; /* NULL if @base will do */
};

static GHashTable *modules_named_by(const char *report, const struct script *script)
{
	GHashTable *modules = modules_of_report(report);

	for (size_t i = 0; i < script->steps->len; i++)
		modules_add_of_program(modules, script_step(script, i)->prog);
	return modules;
}

/* A crash is reproduced with the checks that it was found with, whatever this run has. */
static bool has_same_checks(const struct repro_guests *guests)
{
	const struct chosen_code *ours = &machine_facts(guests->base)->chosen;
	const struct chosen_code *theirs = &guests->setup->chosen;

	return ours->checks == theirs->checks &&
	       (!ours->checks || (g_strv_equal((const char *const *)ours->modules,
					       (const char *const *)theirs->modules) &&
				  g_strv_equal((const char *const *)ours->functions,
					       (const char *const *)theirs->functions)));
}

/* With the folder's modules that are in @among; or if that is NULL, with all of them. */
static struct repro_guests *assemble(struct machine *base, const char *folder, const char *report,
				     GHashTable *among, GError **err)
{
	g_autoptr(ReproGuests) guests = g_new(struct repro_guests, 1);

	*guests = (struct repro_guests){ base, folder, report, guest_json_read(folder, err),
					 .options = *machine_spec(base)->options };
	if (!guests->setup)
		return NULL;
	g_autofree char *title = crash_folder_read_title(folder, err);
	if (!title)
		return NULL;
	guests->added = modules_added(guests->setup->modules, base, among);
	guests->options.tracks_owners = detector_needs_owners(detector_of_report(title, report));
	guests->options.coverage = COVERAGE_NONE;
	if ((*guests->added || guests->options.tracks_owners || !has_same_checks(guests)) &&
	    !(guests->own = machine_vary(base, (const char *const *)guests->added, &guests->options,
					 &guests->setup->chosen, err)))
		return NULL;
	return g_steal_pointer(&guests);
}

struct repro_guests *repro_guests_new(struct machine *base, const char *folder, const char *report,
				      const struct script *script, GError **err)
{
	g_autoptr(GHashTable) among = script ? modules_named_by(report, script) : NULL;

	return assemble(base, folder, report, among, err);
}

struct repro_guests *repro_guests_narrow(const struct repro_guests *from,
					 const struct script *script, enum modules_kept share,
					 GError **err)
{
	g_autoptr(GHashTable) among = modules_named_by(from->report, script);
	g_autoptr(GPtrArray) others = g_ptr_array_new();

	for (char **name = from->added; *name; name++)
		if (!g_hash_table_contains(among, *name))
			g_ptr_array_add(others, *name);
	if (others->len < (share == KEEP_NONE ? 1 : 2))
		return NULL;
	for (size_t i = 0; share != KEEP_NONE && i < others->len; i++)
		if ((i < others->len / 2) == (share == KEEP_FIRST_HALF))
			g_hash_table_add(among, g_strdup(others->pdata[i]));
	return assemble(from->base, from->folder, from->report, among, err);
}

void repro_guests_free(struct repro_guests *guests)
{
	if (!guests)
		return;
	machine_free(guests->own);
	guest_json_free(guests->setup);
	g_strfreev(guests->added);
	g_free(guests);
}

struct machine *repro_guests_machine(const struct repro_guests *guests)
{
	return guests->own ?: guests->base;
}

bool repro_guests_record(const struct repro_guests *guests, GError **err)
{
	g_auto(GStrv) modules = modules_replace_added(guests->setup->modules, guests->base,
						      (const char *const *)guests->added);
	g_autoptr(GBytes) text =
		guest_json_print_with_modules(guests->setup, modules, &guests->setup->chosen);

	return folder_write(guests->folder, CRASH_FILE_GUEST_JSON, g_bytes_get_data(text, NULL),
			    g_bytes_get_size(text), err);
}
