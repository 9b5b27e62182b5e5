/* Whatever is taken from under an open campaign is made again. */
#include "base/folder.h"
#include "store/sync/merging.h"

#include <stdio.h>
#include <string.h>

#define TITLE "WARNING in f"

static const struct loss_case {
	const char *name, *command;
	const char *said;    /* the end of the path that was made again; NULL if none was */
	const char *failure; /* or NULL */
} cases[] = {
	{ "nothing", "touch out/notes", NULL, NULL },
	{ "folder", "rm -r out", "/out", NULL },
	{ "parent", "rm -r ../home", "/out", NULL },
	{ "contents", "rm -r out/*", "/out", NULL },
	{ "moved", "mv out ../moved", "/out", NULL },
	{ "moved-and-linked", "mv out ../moved && ln -s ../moved out", NULL, NULL },
	{ "database", "rm out/campaign.db", "/campaign.db", NULL },
	{ "log", "rm out/campaign.db-wal", "/campaign.db", NULL },
	{ "lock", "rm out/lock", "/lock", NULL },
	{ "crashes", "rm -r out/crashes", "/crashes", NULL },
	{ "one-crash", "rm -r out/crashes/*", "/crashes", NULL },
	{ "file-in-its-place", "rm -r out && touch out", NULL, "Not a directory" },
	{ "another-in-its-place", "cp -r out new && rm -r out && mv new out", NULL,
	  "another campaign.db" },
};

static void put(const char *folder, const char *name)
{
	g_assert_true(folder_write(folder, name, name, strlen(name), NULL));
}

static void assert_has(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;

	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	g_assert_cmpstr(text, ==, name);
}

static void run_in(const char *folder, const char *command)
{
	int status;

	g_assert_true(g_spawn_sync(folder, (char *[]){ "/bin/sh", "-c", (char *)command, NULL },
				   NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
	g_assert_cmpint(status, ==, 0);
}

static uint64_t corpus_in(const char *folder)
{
	g_autoptr(Store) reader = store_open_to_read(folder, NULL);
	g_autoptr(Summary) summary = store_summary(reader, NULL);

	return summary->corpus;
}

static void test_loss(const void *data)
{
	const struct loss_case *c = data;
	g_autoptr(FolderDraft) top = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autofree char *home = g_build_filename(top, "home", NULL);
	g_autofree char *folder = g_build_filename(home, "out", NULL);
	g_autoptr(Store) store = store_open(folder, NULL);
	g_autofree char *crash = store_crash_folder(store, TITLE);
	g_autoptr(GError) err = NULL;

	store_add_program(store, "before", 1);
	store_count_crash(store, TITLE);
	put(crash, "title");
	put(crash, "modules/m.ko");
	g_assert_true(store_commit(store, NULL));
	put(crash, "repro.prog");
	g_assert_true(store_commit(store, NULL));

	store_add_program(store, "meanwhile", 1);
	run_in(home, c->command);
	g_assert_cmpint(store_commit(store, &err), ==, !c->failure);
	if (c->failure) {
		g_autoptr(Summary) summary = store_summary(store, NULL);

		g_assert_nonnull(strstr(err->message, c->failure));
		g_assert_cmpint(summary->corpus, ==, 2);
		return;
	}
	g_autofree char *said = store_take_restored(store);
	g_assert_true(c->said ? said && g_str_has_suffix(said, c->said) : !said);
	g_assert_null(store_open(folder, NULL));

	store_add_program(store, "after", 1);
	g_assert_true(store_commit(store, NULL));
	g_assert_null(store_take_restored(store));
	g_assert_cmpint(corpus_in(folder), ==, 3);
	g_clear_pointer(&store, store_free);
	g_assert_cmpint(corpus_in(folder), ==, 3);
	assert_has(crash, "title");
	assert_has(crash, "modules/m.ko");
	assert_has(crash, "repro.prog");
}

static void test_shelved_stays_away(void)
{
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Store) store = store_open(folder, NULL);
	g_autofree char *crash = store_crash_folder(store, TITLE);

	store_count_crash(store, TITLE);
	put(crash, "title");
	g_assert_true(store_commit(store, NULL));
	g_assert_true(store_shelve_crash(store, crash));
	g_assert_true(store_commit(store, NULL));
	g_assert_false(g_file_test(crash, G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *name = g_strconcat("/recovery/", cases[i].name, NULL);

		g_test_add_data_func(name, &cases[i], test_loss);
	}
	g_test_add_func("/recovery/shelved-stays-away", test_shelved_stays_away);
	return g_test_run();
}
