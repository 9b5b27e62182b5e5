/* A stored crash folder of each format gives back the guest that its crash came in. */
#include "repro/setup/attachments.h"

#include "vm/options/table.h"
#include "vm/options/taint.h"

static const struct folder_case {
	const char *name, *folder;
	enum checks checks;
	enum wire_sandbox sandbox;
	bool has_taint;
	unsigned code_checks;
} cases[] = {
	{ "/attachments/format-1", "campaign-1/crashes/warning-in-faulty_warn-2b7dca", CHECKS_NONE,
	  WIRE_SANDBOX_ROOT, false, 0 },
	{ "/attachments/format-2", "crash-2", CHECKS_DEFAULT, WIRE_SANDBOX_ROOT, true, 0 },
	{ "/attachments/format-3", "crash-3", CHECKS_DEFAULT, WIRE_SANDBOX_NOBODY, true, 0 },
	{ "/attachments/format-4", "crash-4", CHECKS_DEFAULT, WIRE_SANDBOX_ROOT, true,
	  WIRE_EVERY_CHECK },
};

static void test_restore(const void *data)
{
	const struct folder_case *c = data;
	g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "../samples", c->folder, NULL);
	struct guest_options options = guest_options_default();
	g_auto(GStrv) modules = NULL, catalog = NULL;
	g_autoptr(GError) err = NULL;
	g_autoptr(GuestJson) json = attachments_restore(folder, &options, &modules, &catalog, &err);
	uint32_t taint;

	g_assert_no_error(err);
	g_assert_cmpstr(json->release, ==, "6.12.0");
	g_assert_cmpint(options.checks, ==, c->checks);
	g_assert_cmpint(options.sandbox, ==, c->sandbox);
	g_assert_true(taint_parse(options.taint, &taint, NULL));
	g_assert_cmpint(taint != 0, ==, c->has_taint);
	g_assert_nonnull(strstr(catalog[0], "/catalog/"));
	g_assert_true(guest_options_match(&options, json->object, json->version));

	/* Naming other modules leaves the folder in its own format. */
	g_autoptr(GBytes) file =
		guest_json_print_with_modules(json, (char *[]){ "loop", NULL }, &json->chosen);
	g_autoptr(GuestJson) again = guest_json_parse(file);
	g_assert_cmpint(again->version, ==, json->version);
	g_assert_cmpuint(again->chosen.checks, ==, c->code_checks);
	g_assert_cmpstr(again->modules[0], ==, "loop");
	guest_options_clear(&options);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_test_add_data_func(cases[i].name, &cases[i], test_restore);
	return g_test_run();
}
