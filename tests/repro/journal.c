/* What a later run gets back of an earlier run's trials. */
#include "repro/journal.h"

#include "base/folder.h"

#include <unistd.h>

/* Each letter is a trial. The first run always makes "abc". */
static const struct journal_case {
	const char *name;
	unsigned cut; /* bytes that are lost from the end of the file */
	const char *second, *recalled;
} cases[] = {
	{ "/journal/all-are-recalled", 0, "abcd", "abc" },
	{ "/journal/another-trial-ends-it", 0, "axc", "a" },
	{ "/journal/order-matters", 0, "bc", "" },
	{ "/journal/line-with-no-end", 1, "abc", "ab" },
	{ "/journal/half-a-line", 30, "abc", "ab" },
};

static void check_outcome(const struct outcome *outcome, const char *trial)
{
	g_assert_cmpuint(outcome->ms, ==, *trial);
	g_assert_cmpuint(outcome->steps_begun, ==, 7);
	g_assert_cmpint(outcome->call, ==, -1);
	g_assert_true(outcome->blocked);
	g_assert_cmpint(outcome->state, ==, *trial == 'b' ? GUEST_RUNNING : GUEST_REPORTED);
	g_assert_cmpstr(outcome->report ? outcome->report->title : "b", ==, trial);
	g_assert_true(!outcome->report || outcome->report->in_call);
}

/* Returns the trials that needed no guest. Trial b does not crash. */
static char *run(const char *path, const char *trials)
{
	g_autoptr(Journal) journal = journal_open(path);
	GString *recalled = g_string_new(NULL);

	for (; *trials; trials++) {
		char trial[] = { *trials, '\0' };
		struct report report = { trial, "kind", "two\n\"lines\"", .in_call = true };
		bool crashes = *trial != 'b';
		g_auto(Outcome) outcome = { 0 };

		if (journal_recall(journal, trial, &outcome)) {
			check_outcome(&outcome, trial);
			g_string_append(recalled, trial);
		} else {
			journal_add(journal, trial,
				    &(struct outcome){ crashes ? GUEST_REPORTED : GUEST_RUNNING,
						       crashes ? &report : NULL, *trial, 7, -1,
						       .blocked = true });
		}
	}
	return g_string_free(recalled, false);
}

static void test_journal(const void *data)
{
	const struct journal_case *c = data;
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autofree char *path = g_build_filename(folder, "trials", "one", NULL);
	g_autofree char *first = run(path, "abc");
	g_autofree char *text = NULL;
	size_t size;

	g_assert_cmpstr(first, ==, "");
	g_assert_true(g_file_get_contents(path, &text, &size, NULL));
	g_assert_no_errno(truncate(path, size - c->cut));

	g_autofree char *second = run(path, c->second);
	g_autofree char *third = run(path, c->second);
	g_assert_cmpstr(second, ==, c->recalled);
	g_assert_cmpstr(third, ==, c->second);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_test_add_data_func(cases[i].name, &cases[i], test_journal);
	return g_test_run();
}
