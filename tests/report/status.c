#include "report/text/status.h"

#include "base/folder.h"
#include "report/formats/formats.h"

#include <pty.h>
#include <string.h>
#include <unistd.h>

#define MOST_OUTPUT 4096

/* clang-format off */
static const struct status_case {
	const char *name;
	unsigned functions, reached;
	bool kcov;
	unsigned watches; /* the second has hit a cap */
	const char *screen, *line, *text; /* a part of each */
	const char *absent;               /* a pattern that none has */
	unsigned in_module;               /* functions, of which each calls the next */
} cases[] = {
	{ "plain", .screen = "crashes", .line = "crashes 0\n", .text = "0 blocks\ncorpus",
	  .absent = "focus|reached|states|capped|Watches|module|patch" },
	{ "all-reached", 1, 1, .screen = "focus     1 of 1 function reached, 2 blocks\033",
	  .line = "; focus: 1 of 1 function reached, 2 blocks\n",
	  .text = "focus     1 of 1 function reached, 2 blocks\n", .absent = "unreached|Never|states" },
	{ "few-unreached", 3, 1, true, .screen = "unreached f1, f2 [m]\033",
	  .line = "1 of 3 functions reached, 2 of 15 blocks (unreached: f1, f2 [m])\n",
	  .text = "focus:\n  f1\n  f2 [m]\n", .absent = "more|f0" },
	{ "many-unreached", 2000, 3, .screen = "f3, f4, f5, and 1,994 more\033",
	  .line = "f5, and 1,994 more)\n", .text = "f32\n  and 1,967 more; `trapline report",
	  .absent = "f33" },
	{ "watch", .watches = 1, .screen = "states    7\033", .line = "; states 7\n",
	  .text = "  g: 7 states, 1 step\n", .absent = "cap|focus" },
	{ "capped", .watches = 2, .screen = "capped    h\033", .line = "; states 14 (capped: h)\n",
	  .text = "  h: 7 states, 1 step. It hit a cap.\n", .absent = "focus" },
	{ "module", .reached = 1, .in_module = 13,
	  .screen = "m: 1 of 13 functions reached\033[?7h\r\n\033[?7l  unreached "
		    "g12 (12 calls below g0), g11 (11 calls below g0), and 10 more\033",
	  .line = "; m: 1 of 13 functions reached\n",
	  .text = "  g3 (5 bytes): 3 calls below g0\n  and 2 more;", .absent = "focus|g2 " },
};
/* clang-format on */

static struct summary *summary_for(const struct status_case *c, struct store *store)
{
	store_begin_run(store,
			&(struct store_run){ "6.12", "k", "tcg", c->kcov ? "kcov" : "emulator",
					     true, .steering = "a" });
	store_update_run(store, &(struct run_stats){ .seconds = 60, .programs = 1 });
	for (unsigned i = 0; i < c->functions; i++) {
		g_autofree char *name = g_strdup_printf("f%u", i);

		store_add_focus(
			store, &(struct store_focus){ name, i == 2 ? "m" : NULL, 2 * i, 2, 10, 5 });
	}
	for (unsigned i = 0; i < c->in_module; i++) {
		g_autofree char *name = g_strdup_printf("g%u", i);

		store_add_module(store, "m");
		store_add_function(store, &(struct store_function){ name, "m", 100 * i, 2 + i });
		store_add_caller(store, 100 * i, 100 * (i + 1));
	}
	for (unsigned i = 0; i < 2 * c->reached; i++)
		store_add_block(store, &(struct store_block){ .location = i });
	for (unsigned i = 0; i < c->watches; i++)
		store_set_watch(store, i ? &(struct store_watch){ i, "h:b", "It hit a cap." }
					 : &(struct store_watch){ i, "g:a", NULL });
	for (unsigned i = 0; i < 8 * c->watches; i++)
		store_add_state(store,
				&(struct store_state){ .signal = i,
						       .watch = i / 8,
						       .kind = i % 8 ? STATE_TUPLE : STATE_STEP });
	return store_summary(store, NULL);
}

/* What a status writes to one end, as the other gets it. Closes both. */
static char *shown(const struct summary *summary, const int ends[2])
{
	FILE *stream = fdopen(ends[1], "w");
	struct status *status = status_new(stream, 0);
	char *text = g_malloc0(MOST_OUTPUT + 1);

	status_update(status, summary);
	status_free(status);
	fclose(stream);
	for (ssize_t size = 0, got = 0; (got = read(ends[0], text + size, MOST_OUTPUT - size)) > 0;)
		size += got;
	close(ends[0]);
	return text;
}

static void check(const char *output, const char *part, const char *absent)
{
	if (!strstr(output, part) || g_regex_match_simple(absent, output, 0, 0))
		g_error("wanted %s, and not %s, in %s", part, absent, output);
}

static void test_case(const void *data)
{
	const struct status_case *c = data;
	g_autoptr(FolderDraft) folder = folder_draft_new(g_get_tmp_dir(), NULL);
	g_autoptr(Store) store = store_open(folder, NULL);
	g_autoptr(Summary) summary = summary_for(c, store);
	g_autoptr(GString) text = g_string_new(NULL);
	int terminal[2], plain[2];

	g_assert_no_errno(openpty(&terminal[0], &terminal[1], NULL, NULL, NULL));
	g_assert_no_errno(pipe(plain));
	g_autofree char *screen = shown(summary, terminal), *line = shown(summary, plain);

	report_text(summary, text);
	check(screen, c->screen, c->absent);
	check(line, c->line, c->absent);
	check(text->str, c->text, c->absent);
}

int main(int argc, char **argv)
{
	g_setenv("TERM", "xterm", true);
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *name = g_strconcat("/status/", cases[i].name, NULL);

		g_test_add_data_func(name, &cases[i], test_case);
	}
	return g_test_run();
}
