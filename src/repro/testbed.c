#include "repro/testbed.h"

#include "base/folder.h"
#include "crash/folder/folder.h"
#include "repro/detectors.h"
#include "repro/setup/guest_json.h"
#include "repro/setup/modules.h"

struct testbed {
	struct machine *base;
	const char *folder, *report;
	struct guest_json *setup;
	char **added; /* modules */
	struct guest_options options;
	struct machine *own; /* NULL if @base will do */
};

static GHashTable *pointed_to(const char *report, const struct script *script)
{
	GHashTable *modules = modules_of_report(report);

	for (size_t i = 0; i < script->steps->len; i++)
		modules_add_of_program(modules, script_step(script, i)->prog);
	return modules;
}

/* With the folder's modules that are in @among; or if that is NULL, with all of them. */
static struct testbed *assemble(struct machine *base, const char *folder, const char *report,
				GHashTable *among, GError **err)
{
	g_autoptr(Testbed) testbed = g_new(struct testbed, 1);

	*testbed = (struct testbed){ base, folder, report, guest_json_read(folder, err),
				     .options = *machine_spec(base)->options };
	if (!testbed->setup)
		return NULL;
	g_autofree char *title = crash_folder_read_title(folder, err);
	if (!title)
		return NULL;
	testbed->added = modules_added(testbed->setup->modules, base, among);
	testbed->options.tracks_owners = detector_needs_owners(detector_of_report(title, report));
	testbed->options.coverage = COVERAGE_NONE;
	if ((*testbed->added || testbed->options.tracks_owners) &&
	    !(testbed->own = machine_vary(base, (const char *const *)testbed->added,
					  &testbed->options, err)))
		return NULL;
	return g_steal_pointer(&testbed);
}

struct testbed *testbed_new(struct machine *base, const char *folder, const char *report,
			    const struct script *script, GError **err)
{
	g_autoptr(GHashTable) among = script ? pointed_to(report, script) : NULL;

	return assemble(base, folder, report, among, err);
}

struct testbed *testbed_narrow(const struct testbed *from, const struct script *script,
			       enum testbed_share share, GError **err)
{
	g_autoptr(GHashTable) among = pointed_to(from->report, script);
	g_autoptr(GPtrArray) others = g_ptr_array_new();

	for (char **name = from->added; *name; name++)
		if (!g_hash_table_contains(among, *name))
			g_ptr_array_add(others, *name);
	if (others->len < (share == TESTBED_NONE ? 1 : 2))
		return NULL;
	for (size_t i = 0; share != TESTBED_NONE && i < others->len; i++)
		if ((i < others->len / 2) == (share == TESTBED_FIRST_HALF))
			g_hash_table_add(among, g_strdup(others->pdata[i]));
	return assemble(from->base, from->folder, from->report, among, err);
}

void testbed_free(struct testbed *testbed)
{
	if (!testbed)
		return;
	machine_free(testbed->own);
	guest_json_free(testbed->setup);
	g_strfreev(testbed->added);
	g_free(testbed);
}

struct machine *testbed_machine(const struct testbed *testbed)
{
	return testbed->own ?: testbed->base;
}

bool testbed_record(const struct testbed *testbed, GError **err)
{
	g_auto(GStrv) modules = modules_replace_added(testbed->setup->modules, testbed->base,
						      (const char *const *)testbed->added);
	g_autoptr(GBytes) text = guest_json_print_with_modules(testbed->setup, modules);

	return folder_write(testbed->folder, CRASH_FILE_GUEST_JSON, g_bytes_get_data(text, NULL),
			    g_bytes_get_size(text), err);
}
