#include "fixture.h"

#include "prog/text/text.h"

static void hear(const char *message, void *said)
{
	g_string_append_printf(said, "%s\n", message);
}

struct fixture *fixture_new(const char *descriptions)
{
	struct fixture *fixture = g_new0(struct fixture, 1);
	g_autoptr(GError) error = NULL;

	fixture->folder = folder_draft_new(g_get_tmp_dir(), NULL);

	g_autofree char *path = g_build_filename(fixture->folder, "calls.txt", NULL);
	g_autofree char *workdir = g_build_filename(fixture->folder, "campaign", NULL);
	g_assert_true(g_file_set_contents(path, descriptions ?: "", -1, NULL));
	fixture->catalog = catalog_load(
		!descriptions, (const char *[]){ descriptions ? path : NULL, NULL }, &error);
	g_assert_no_error(error);
	fixture->said = g_string_new(NULL);
	fixture->run = (struct run){ fixture->catalog,
				     store_open(workdir, &error),
				     g_get_monotonic_time(),
				     &fixture->stop,
				     hear,
				     .say_data = fixture->said };
	g_assert_no_error(error);
	fixture->filter = g_malloc0(WIRE_FILTER_SIZE);
	fixture->weights = weights_new(NULL, NULL);
	return fixture;
}

void fixture_free(struct fixture *fixture)
{
	weights_free(fixture->weights);
	g_free(fixture->filter);
	g_clear_error(&fixture->run.failure);
	store_free(fixture->run.store);
	g_string_free(fixture->said, true);
	catalog_free(fixture->catalog);
	folder_draft_free(fixture->folder);
	g_free(fixture);
}

struct prog *fixture_parse(const struct fixture *fixture, const char *text)
{
	g_autoptr(GError) error = NULL;
	struct prog *prog = prog_parse(fixture->catalog, text, &error);

	g_assert_no_error(error);
	return prog;
}

static void name_block(struct store_block *block, G_GNUC_UNUSED const void *data)
{
	block->address = block->location;
}

struct corpus *fixture_new_corpus(const struct fixture *fixture)
{
	return corpus_new(fixture->catalog, fixture->run.store, fixture->filter,
			  (struct block_namer){ name_block, NULL }, fixture->weights,
			  fixture->by_blocks);
}

char *fixture_stored(const struct fixture *fixture, const char *separator)
{
	g_autoptr(GPtrArray) programs = store_programs_after(fixture->run.store, &(int64_t){ 0 });
	GString *all = g_string_new(NULL);

	for (size_t i = 0; i < programs->len; i++)
		g_string_append_printf(all, "%s%s", (const char *)programs->pdata[i], separator);
	return g_string_free(all, false);
}
