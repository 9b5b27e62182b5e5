#include "store/store.h"

#include "base/folder.h"

#define PROGRAM "getpid()\n"

/* clang-format off */
static const struct resume_case {
	const char *name, *first_aim;
	const char *kernel, *coverage, *steering; /* of the second run */
	bool kept;
} cases[] = {
	{ "no-steering",         NULL, "k", "kcov",     NULL, true },
	{ "same-steering",       "a",  "k", "kcov",     "a",  true },
	{ "other-steering",      "a",  "k", "kcov",     "b",  false },
	{ "steering-added",      NULL, "k", "kcov",     "a",  false },
	{ "steering-dropped",    "a",  "k", "kcov",     NULL, false },
	{ "other-kernel",   "a",  "l", "kcov",     "a",  false },
	{ "other-coverage", "a",  "k", "emulator", "a",  false },
	{ "no-coverage",    "a",  "k", "none",     NULL, true },
};

static const struct store_focus parts[] = {
	{ "f", NULL, 100, 10, .weight = 10, .points = 4 },
	{ "g", NULL, 110, 10, .weight = 10, .points = 2 },
	{ "f", NULL, 200, 10, .weight = 30, .points = 1 },
	{ "f", "m",  300, 10, .weight = 10, .points = 3 },
};

static const struct store_state states[] = {
	{ 9, .watch = 1, .field = 2, .kind = STATE_VALUE, .program = PROGRAM },
	{ UINT64_MAX, 1, .kind = STATE_TUPLE, .text = "a = 1\nb = 2\n", .program = PROGRAM },
	{ 3, 1, .kind = STATE_STEP, .from = UINT64_MAX, .to = 8, .program = PROGRAM },
	{ 4, 1, .kind = STATE_TRAIL },
};
/* clang-format on */

static void begin(struct store *store, const char *kernel, const char *coverage,
		  const char *steering)
{
	store_begin_run(store, &(struct store_run){ "6.12", kernel, "tcg", coverage,
						    !g_str_equal(coverage, "none"),
						    .steering = steering });
}

static void add_block(struct store *store, uint32_t location)
{
	store_add_block(store, &(struct store_block){ .location = location });
}

static void fill(struct store *store)
{
	store_add_program(store, PROGRAM, 1);
	add_block(store, 100);
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		store_add_focus(store, &parts[i]);
	store_set_watch(store, &(struct store_watch){ 1, "f:a", NULL });
	store_set_watch(store, &(struct store_watch){ 1, "f:a,b", "full" });
	for (size_t i = 0; i < 2 * G_N_ELEMENTS(states); i++)
		store_add_state(store, &states[i % G_N_ELEMENTS(states)]);
}

static void count_measured(const struct store_program *program, void *count)
{
	*(int *)count += program->measured;
}

static void check_kept(struct store *store, bool kept)
{
	g_autoptr(Summary) summary = store_summary(store, NULL);
	int measured = 0;

	store_each_program(store, count_measured, &measured);
	g_assert_cmpint(summary->corpus, ==, 1);
	g_assert_cmpint(measured, ==, kept);
	g_assert_cmpint(summary->blocks, ==, kept);
	g_assert_cmpint(summary->states, ==, kept);
	g_assert_cmpint(summary->watches->len, ==, kept);
	g_assert_cmpint(summary->focus.reached, ==, kept);
}

static void test_resume(const void *data)
{
	const struct resume_case *c = data;
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Store) store = store_open(folder, NULL);

	begin(store, "k", "kcov", c->first_aim);
	fill(store);
	check_kept(store, true);
	begin(store, c->kernel, c->coverage, c->steering);
	check_kept(store, c->kept);
	begin(store, "k", "kcov", c->first_aim);
	check_kept(store, c->kept);
}

static void assert_changes(struct store *store, const struct store_run *run, const char *expected)
{
	g_autofree char *changes = store_changes(store, run);

	g_assert_cmpstr(changes, ==, expected);
}

static void test_changes(void)
{
	static const struct store_condition old[] = { { "the kernel", "6.1", "k" },
						      { "module a", NULL, "1" },
						      { "module b", NULL, "2" },
						      { "module c", NULL, "3" } };
	static const struct store_condition new[] = { { "the kernel", "6.12", "l" },
						      { "module a", NULL, "1" },
						      { "module b", NULL, "4" },
						      { "--focus", NULL, "5" } };
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Store) store = store_open(folder, NULL);
	const struct store_run first = { "6.1", "k", "tcg", "kcov", true, .conditions = old, 4 };
	const struct store_run second = { "6.12",          "l", "tcg", "emulator", true,
					  .steering = "a", new, 4 };

	/* As a campaign of an older format has it, until a run that keeps its coverage. */
	begin(store, "k", "kcov", NULL);
	fill(store);
	assert_changes(
		store, &second,
		"the kernel, a module, --sandbox or --arch has changed; --focus or --watch has "
		"changed; --coverage was kcov and is emulator");
	g_assert_cmpint(store_begin_run(store, &first), ==, 0);
	assert_changes(store, &first, "");
	assert_changes(
		store, &second,
		"the kernel was 6.1 and is 6.12; module b has changed; module c is left out; "
		"--focus is new; --coverage was kcov and is emulator");
	g_assert_cmpint(store_begin_run(store, &second), ==, 1);
}

static void check_focus(struct store *store)
{
	g_autoptr(Summary) summary = store_summary(store, NULL);
	const struct focus_count *focus = &summary->focus;
	const struct focus_function *first = (void *)focus->functions->data;

	g_assert_cmpint(focus->functions->len, ==, 3);
	g_assert_true(focus->reached == 2 && focus->blocks == 4 && focus->points == 10);
	g_assert_true(first->blocks == 3 && first->weight == 30 && first->points == 5);
	g_assert_true(!first->module && !first[1].blocks && g_str_equal(first[2].module, "m"));
}

/* What the writer keeps up in memory is what a reader works out. */
static void test_focus(void)
{
	static const uint32_t locations[] = { 99, 100, 109, 109, 120, 205, 300, 310 };
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Store) store = store_open(folder, NULL);

	begin(store, "k", "kcov", "a");
	fill(store);
	g_autoptr(Summary) earlier = store_summary(store, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(locations); i++)
		add_block(store, locations[i]);
	check_focus(store);
	g_assert_true(store_commit(store, NULL));
	g_autoptr(Store) reader = store_open_to_read(folder, NULL);
	check_focus(reader);

	store_forget_focus(store);
	g_assert_cmpstr(g_array_index(earlier->focus.functions, struct focus_function, 1).name, ==,
			"g");
	g_assert_cmpint(g_array_index(earlier->focus.functions, struct focus_function, 0).blocks,
			==, 1);
}

static void check_state(const struct store_state *state, void *seen)
{
	g_assert_cmpuint(*(size_t *)seen, <, G_N_ELEMENTS(states));
	const struct store_state *given = &states[(*(size_t *)seen)++];

	g_assert_true(state->signal == given->signal && state->kind == given->kind);
	g_assert_true(state->watch == given->watch && state->field == given->field);
	g_assert_true(state->from == given->from && state->to == given->to);
	g_assert_cmpstr(state->text, ==, given->text);
	g_assert_cmpstr(state->program, ==, given->program);
}

static void test_states(void)
{
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Store) store = store_open(folder, NULL);
	size_t seen = 0;

	fill(store);
	store_each_state(store, check_state, &seen);
	g_assert_cmpint(seen, ==, G_N_ELEMENTS(states));

	g_autoptr(Summary) summary = store_summary(store, NULL);
	const struct watch_count *watch = (void *)summary->watches->data;

	g_assert_true(watch->states == 1 && watch->steps == 1);
	g_assert_cmpstr(watch->text, ==, "f:a,b");
	g_assert_cmpstr(watch->caps, ==, "full");
}

static void test_rename_crash(void)
{
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Store) store = store_open(folder, NULL);

	store_count_crash(store, "a");
	store_count_crash(store, "a");
	store_count_crash(store, "b");
	store_rename_crash(store, "a", "new");
	store_rename_crash(store, "b", "new");
	store_rename_crash(store, "new", "new");
	store_rename_crash(store, "unknown", "other");

	g_autoptr(GArray) crashes = store_crashes(store);
	g_autofree char *expected = store_crash_folder(store, "new");
	const struct crash_count *crash = (void *)crashes->data;

	g_assert_cmpint(crashes->len, ==, 1);
	g_assert_cmpstr(crash->title, ==, "new");
	g_assert_cmpstr(crash->dir, ==, expected);
	g_assert_cmpint(crash->count, ==, 3);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *name = g_strconcat("/store/resume/", cases[i].name, NULL);

		g_test_add_data_func(name, &cases[i], test_resume);
	}
	g_test_add_func("/store/changes", test_changes);
	g_test_add_func("/store/focus", test_focus);
	g_test_add_func("/store/states", test_states);
	g_test_add_func("/store/rename-crash", test_rename_crash);
	return g_test_run();
}
