/* Programs cross a sync folder once each, whatever was cut short. */
#include "store/sync/exchange.h"

#include "base/folder.h"

#include <stdio.h>

static struct exchange *join(const char *home, const char *name)
{
	g_autofree char *shared = g_build_filename(home, "shared", NULL);
	g_autofree char *campaign = g_build_filename(home, name, NULL);

	return exchange_open(shared, campaign, NULL);
}

static void send_one(struct exchange *exchange, const char *text)
{
	g_autoptr(GPtrArray) programs = g_ptr_array_new();

	g_ptr_array_add(programs, (char *)text);
	g_assert_true(exchange_send(exchange, programs, exchange_last_row(exchange) + 1, NULL));
}

static void assert_receives(struct exchange *exchange, size_t most, const char *expected)
{
	g_autoptr(GPtrArray) programs = exchange_receive(exchange, most);

	g_ptr_array_add(programs, NULL);
	g_autofree char *all = g_strjoinv(" ", (char **)programs->pdata);
	g_assert_cmpstr(all, ==, expected);
}

static void test_resumes(void)
{
	g_autoptr(FolderDraft) home = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Exchange) sender = join(home, "a"), receiver = join(home, "b");

	send_one(sender, "one\n");
	send_one(sender, "two");
	assert_receives(receiver, 1, "one\n");
	send_one(receiver, "one\n");
	assert_receives(sender, 9, "");
	g_assert_true(exchange_remember(receiver, NULL));

	g_autoptr(Exchange) resumed = join(home, "b"), newcomer = join(home, "c");
	g_assert_cmpint(exchange_last_row(resumed), ==, 1);
	assert_receives(resumed, 9, "two");
	assert_receives(newcomer, 9, "one\n two");
}

static void test_left_by_an_earlier_run(void)
{
	g_autoptr(FolderDraft) home = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Exchange) resumed = join(home, "a"), other = join(home, "b");
	g_autoptr(GPtrArray) left = g_ptr_array_new();

	g_ptr_array_add(left, "theirs");
	exchange_note_received(resumed, left);
	send_one(resumed, "theirs");
	send_one(resumed, "ours");
	assert_receives(other, 9, "ours");
}

static void test_half_written(void)
{
	g_autoptr(FolderDraft) home = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Exchange) receiver = join(home, "b");
	g_autofree char *huge = g_strnfill(3 << 20, '[');
	g_autofree char *path = g_build_filename(home, "shared/journals-1/other", NULL);
	const char *const pieces[][2] = {
		{ "\"on", "" },
		{ "e\"\n\"cut sh", "one" },
		{ "\n\"two\"\n", "two" },
		{ "\xff\n7\n\"three\"\n", "three" },
		{ huge, "" },
		{ "", "" },
		{ "", "" },
		{ "\n\"four\"\n", "four" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
		FILE *journal = fopen(path, "ae");

		fputs(pieces[i][0], journal);
		fclose(journal);
		assert_receives(receiver, 9, pieces[i][1]);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/exchange/resumes", test_resumes);
	g_test_add_func("/exchange/half-written", test_half_written);
	g_test_add_func("/exchange/left-by-an-earlier-run", test_left_by_an_earlier_run);
	return g_test_run();
}
