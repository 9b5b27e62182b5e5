/* The best reproducer wins, by merge and through a sync folder, in any order. */
#include "store/sync/merging.h"

#include "base/folder.h"
#include "store/sync/exchange.h"

#include <string.h>

#define TITLE "WARNING in f"
#define LOG(script, source) "repro.prog crashed " script " times\nrepro.c " source "\n"

/* Each is better than those before it. */
static const struct reproducer {
	const char *script, *log;
} ranks[] = {
	{ NULL, "not reproduced\n" },
	{ "a()\n", NULL },
	{ "b()\n", LOG("4 of 5", "crashed 5 of 5 times") },
	{ "c()\n", LOG("3 of 3", "was not run, since cc failed") },
	{ "d()\nd()\nd()\n", LOG("5 of 5", "crashed 1 of 5 times") },
	{ "e()\ne()\n", LOG("3 of 3", "crashed 3 of 3 times") },
	{ "# A comment is no call.\nf(1, 2, 3)\n", LOG("3 of 3", "crashed 3 of 3 times") },
	{ "h()\n", LOG("3 of 3", "crashed 3 of 3 times") },
	{ "g()\n", LOG("3 of 3", "crashed 3 of 3 times") },
};

static void put(const char *folder, const char *name, const char *text)
{
	g_assert_true(!text || folder_write(folder, name, text, strlen(text), NULL));
}

static struct store *campaign_with(const char *home, const char *name, const struct reproducer *r)
{
	g_autofree char *folder = g_build_filename(home, name, NULL);
	struct store *store = store_open(folder, NULL);
	g_autofree char *crash = store_crash_folder(store, TITLE);

	if (!r)
		return store;
	store_count_crash(store, TITLE);
	put(crash, "title", TITLE);
	put(crash, "repro.prog", r->script);
	put(crash, "repro.log", r->log);
	return store;
}

static void assert_holds(struct store *store, const struct reproducer *r)
{
	g_autoptr(GArray) crashes = store_crashes(store);
	g_autofree char *script = store_crash_file(store, (void *)crashes->data, "repro.prog", 99,
						   false, &(uint64_t){ 0 });

	g_assert_cmpstr(script, ==, r->script);
}

static void by_merge(G_GNUC_UNUSED const char *home, struct store *into, struct store *from)
{
	g_assert_true(store_merge(into, from, &(bool){ 0 }, NULL));
}

static void by_sync(const char *home, struct store *into, struct store *from)
{
	g_autofree char *shared = g_build_filename(home, "shared", NULL);
	g_autoptr(Exchange) exchange = exchange_open(shared, home, NULL);
	g_autoptr(GArray) crashes = store_crashes(from);

	g_assert_true(exchange_send_crash(exchange, (void *)crashes->data, NULL));
	g_autoptr(GPtrArray) folders = exchange_receive_crashes(exchange);
	for (size_t i = 0; i < folders->len; i++)
		g_assert_true(store_adopt_crash(into, folders->pdata[i], TITLE, 1, NULL));
}

static const struct way {
	void (*pass)(const char *home, struct store *into, struct store *from);
} ways[] = { { by_merge }, { by_sync } };

static void test_order(const struct way *way, bool is_rising)
{
	const size_t count = G_N_ELEMENTS(ranks);
	g_autoptr(FolderDraft) home = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Store) all = campaign_with(home, "all", NULL);

	for (size_t i = 0; i < count; i++) {
		g_autofree char *name = g_strdup_printf("%zu", i);
		g_autoptr(Store) from =
			campaign_with(home, name, &ranks[is_rising ? i : count - 1 - i]);

		way->pass(home, all, from);
		assert_holds(all, &ranks[is_rising ? i : count - 1]);
	}

	/* What gave way is kept. */
	g_autofree char *crash = store_crash_folder(all, TITLE), *name = g_path_get_basename(crash);
	g_autofree char *kept = g_strdup_printf("%s/all/replaced/%s.%zu", home, name, count - 1);
	g_assert_cmpint(g_file_test(kept, G_FILE_TEST_IS_DIR), ==, is_rising);
}

static void test_way(const void *way)
{
	test_order(way, true);
	test_order(way, false);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/merging/merge", &ways[0], test_way);
	g_test_add_data_func("/merging/sync", &ways[1], test_way);
	return g_test_run();
}
