/* The first guesses and the minimising, against kernels played by the test. */
#include "repro/minimise.h"

#include "base/rng.h"
#include "prog/core/tree.h"
#include "prog/text/text.h"
#include "repro/guesses.h"

#include <string.h>

#define CALL_MS 1

/* It crashes after the calls of @needs, in that order. A umask counts only with bit 2. */
static const struct fault {
	const char *name;
	const char *needs[4];
	unsigned gap_ms;   /* at least, between its first call and its last */
	unsigned delay_ms; /* after its last call */
	unsigned one_in;   /* of the times that all its calls come */
	unsigned times;    /* that they must come, at least */
	unsigned start_ms; /* that each program takes before its calls */
	size_t apart;      /* programs between two of its calls, in the history */
	size_t after;      /* programs after the last */
	const char *reproducer;
} faults[] = {
	{ "one-program", { "getuid", "umask" }, .reproducer = "getuid()\numask(0x4)\n" },
	{ "several-programs",
	  { "getuid", "getgid", "geteuid" },
	  .apart = 700,
	  .reproducer = "getuid()\ngetgid()\ngeteuid()\n" },
	{ "delayed", { "getuid" }, .delay_ms = 1500, .after = 400, .reproducer = "getuid()\n" },
	{ "race", { "getuid", "getgid" }, .one_in = 40, .reproducer = "getuid()\ngetgid()\n" },
	{ "time-between",
	  { "getuid", "getgid" },
	  .gap_ms = 1000,
	  .apart = 400,
	  .reproducer = "getuid()\ngetgid()\n" },
	{ "never", { "getegid" }, .one_in = G_MAXINT },
};

struct kernel_play {
	const struct fault *fault;
	struct rng rng;
	size_t met, times;
	unsigned now_ms, first_ms, crash_ms; /* the last is 0 until a crash is due */
	unsigned earlier_ms;                 /* of all trials before this one */
};

static void play_call(struct kernel_play *play, const struct call *call)
{
	const struct fault *fault = play->fault;

	play->now_ms += CALL_MS;
	if (play->crash_ms || strcmp(call->syscall->name, fault->needs[play->met]) != 0 ||
	    (call->syscall->arg_count && !(call->args[0].value & 4)))
		return;
	if (!play->met++)
		play->first_ms = play->now_ms;
	if (fault->needs[play->met])
		return;
	play->met = 0;
	if (++play->times >= fault->times && play->now_ms - play->first_ms >= fault->gap_ms &&
	    (!fault->one_in || rng_one_in(&play->rng, fault->one_in)))
		play->crash_ms = play->now_ms + fault->delay_ms;
}

static bool has_crashed(const struct kernel_play *play)
{
	return play->crash_ms && play->now_ms >= play->crash_ms;
}

static bool play_script(void *data, const struct script *script, struct outcome *outcome,
			G_GNUC_UNUSED GError **err)
{
	struct kernel_play *play = data;

	*play = (struct kernel_play){ .fault = play->fault,
				      .rng = play->rng,
				      .earlier_ms = play->earlier_ms + play->now_ms };
	do {
		for (size_t i = 0; i < script->steps->len && !has_crashed(play); i++) {
			const struct prog *prog = script_step(script, i)->prog;

			play->now_ms += (i ? script->timing.pause_ms : 0) + play->fault->start_ms;
			outcome->steps_begun++;
			for (size_t j = 0; j < prog->length && !has_crashed(play); j++) {
				outcome->call = j;
				play_call(play, prog->calls[j]);
			}
		}
	} while (!has_crashed(play) && play->now_ms < script->timing.repeat_ms);
	play->now_ms += script->timing.wait_ms;
	if (has_crashed(play)) {
		outcome->ms = play->crash_ms;
		outcome->report = g_new0(struct report, 1);
		outcome->report->title = g_strdup(play->fault->name);
		outcome->report->in_call = !play->fault->delay_ms;
	}
	return true;
}

static void add_program(struct script *script, const struct catalog *catalog, const char *text)
{
	g_autoptr(Prog) prog = prog_parse(catalog, text, NULL);

	script_add(script, &(struct step){ prog, 0 });
}

static struct script *history_of(const struct fault *fault, const struct catalog *catalog)
{
	static const char noise[] = "getpid()\ngetppid()\numask(0x1)\n";
	struct script *script = script_new((struct timing){ 0 });
	g_autoptr(GString) text = g_string_new(noise);

	for (const char *const *call = fault->needs; *call; call++) {
		bool first = call == fault->needs;

		for (size_t i = 0; i < (first ? 300 : fault->apart); i++) {
			add_program(script, catalog, text->str);
			g_string_assign(text, noise);
		}
		g_string_append_printf(text, "%s(%s)\ngettid()\n", *call,
				       strcmp(*call, "umask") ? "" : "0x4");
	}
	add_program(script, catalog, text->str);
	for (size_t i = 0; i < fault->after; i++)
		add_program(script, catalog, noise);
	return script;
}

static void test_fault(const void *data)
{
	const struct fault *fault = data;
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_autoptr(Script) recent = history_of(fault, catalog);
	g_autoptr(GString) log = g_string_new(NULL), calls = g_string_new(NULL);
	struct kernel_play play = { .fault = fault, .rng = { 1 } };
	g_auto(Trials) trials = { play_script, &play, .title = fault->name };

	g_assert_cmpint(guesses_try(&trials, recent, &(size_t){ 0 }, SIZE_MAX, log), ==,
			fault->reproducer != NULL);
	if (!fault->reproducer) {
		g_assert_nonnull(strstr(log->str, "the last 301 programs, again and again"));
		g_assert_null(strstr(log->str, "it crashed"));
		return;
	}
	minimise_script(&trials);
	for (size_t i = 0; i < trials.best->steps->len; i++)
		prog_print(script_step(trials.best, i)->prog, calls);
	g_assert_cmpstr(calls->str, ==, fault->reproducer);

	const struct timing *timing = &trials.best->timing;
	g_assert_cmpint(trials.best->steps->len > 1, ==, fault->gap_ms > 0);
	g_assert_cmpint(timing->repeat_ms > 0, ==, fault->one_in > 0);
	g_assert_cmpint(timing->pause_ms > 0, ==, fault->gap_ms > 0);
	g_assert_cmpint(timing->wait_ms > 0, ==, fault->delay_ms > 0);
	g_assert_cmpuint(trials.count, <, fault->apart || fault->after ? 150 : 20);
}

static void minimise_repeated(const char *text, struct kernel_play *play, struct trials *trials,
			      const struct catalog *catalog)
{
	struct script *script = script_new((struct timing){ .repeat_ms = GUESS_REPEAT_MS });

	*trials = (struct trials){ play_script, play, .title = play->fault->name };
	add_program(script, catalog, text);
	g_assert_true(trials_try(trials, script));
	minimise_script(trials);
	minimise_unroll(trials);
}

static void test_crash_in_the_second_repeat(void)
{
	const struct fault fault = { "order", .needs = { "getuid", "getgid" } };
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_auto(Trials) trials = { 0 };
	g_autoptr(GString) text = g_string_new(NULL);

	minimise_repeated("getgid()\ngetpid()\ngetuid()\n",
			  &(struct kernel_play){ .fault = &fault }, &trials, catalog);
	script_print(trials.best, text);
	g_assert_cmpstr(text->str, ==, "getuid()\ngetgid()\n");
}

/* As a leak is, which shows after so many objects. */
static void test_count_stays_a_loop(void)
{
	const struct fault fault = { "count", .needs = { "getuid" }, .times = 40, .start_ms = 50 };
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_auto(Trials) trials = { 0 };

	for (int i = 0; i < 20; i++)
		g_string_append(text, "getuid()\n");
	minimise_repeated(text->str, &(struct kernel_play){ .fault = &fault }, &trials, catalog);
	g_assert_cmpuint(script_call_count(trials.best), ==, 1);
}

static void test_trials_repeat_no_longer_than_needed(void)
{
	const struct fault fault = { "race", { "getuid", "getgid" }, .one_in = 20 };
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	struct kernel_play play = { .fault = &fault, .rng = { 1 } };
	g_auto(Trials) trials = { 0 };

	minimise_repeated("getuid()\ngetpid()\ngetgid()\n", &play, &trials, catalog);
	g_assert_cmpuint(script_call_count(trials.best), ==, 2);
	g_assert_cmpuint(trials.best->timing.repeat_ms, ==, GUESS_REPEAT_MS);
	g_assert_cmpuint(play.earlier_ms + play.now_ms, <, 2 * GUESS_REPEAT_MS);
}

/* To prepare a trial for each of so many programs would take hours. */
static void test_ends_when_time_is_up(void)
{
	const struct fault fault = { "long", { "getuid" }, .after = 100000 };
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	g_auto(Trials) trials = { .best = history_of(&fault, catalog),
				  .outcome = { .call = -1 },
				  .deadline = 1 };

	minimise_script(&trials);
	g_assert_true(trials.out_of_time);
	g_assert_cmpuint(trials.best->steps->len, >, fault.after);
}

/* It crashes once it has seen fsync, fdatasync and fchdir in that order, each on a true descriptor.
 */
static bool play_device(G_GNUC_UNUSED void *data, const struct script *script,
			struct outcome *outcome, G_GNUC_UNUSED GError **err)
{
	const char *const *next = (const char *const[]){ "fsync", "fdatasync", "fchdir", NULL };

	for (size_t i = 0; i < script->steps->len; i++) {
		const struct prog *prog = script_step(script, i)->prog;

		for (size_t j = 0; j < prog->length && *next; j++)
			next += g_str_equal(prog->calls[j]->syscall->name, *next) &&
				prog->calls[j]->args->uses;
	}
	outcome->call = -1;
	if (!*next) {
		outcome->report = g_new0(struct report, 1);
		outcome->report->title = g_strdup("device");
	}
	return true;
}

static void test_programs_that_open_one_device(void)
{
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, NULL);
	struct script *script = script_new((struct timing){ 0 });
	g_auto(Trials) trials = { play_device, .title = "device" };
	g_autoptr(GString) text = g_string_new(NULL);

	add_program(script, catalog, "r0 = inotify_init()\nfsync(r0)\n");
	add_program(script, catalog, "r0 = inotify_init()\ngetpid()\nfdatasync(r0)\n");
	add_program(script, catalog, "r0 = inotify_init()\nfchdir(r0)\n");
	g_assert_true(trials_try(&trials, script));
	minimise_script(&trials);
	script_print(trials.best, text);
	g_assert_cmpstr(text->str, ==,
			"r0 = inotify_init()\nfsync(r0)\nfdatasync(r0)\nfchdir(r0)\n");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
		g_autofree char *name = g_strconcat("/minimise/", faults[i].name, NULL);

		g_test_add_data_func(name, &faults[i], test_fault);
	}
	g_test_add_func("/minimise/ends-when-time-is-up", test_ends_when_time_is_up);
	g_test_add_func("/minimise/one-device", test_programs_that_open_one_device);
	g_test_add_func("/minimise/second-repeat", test_crash_in_the_second_repeat);
	g_test_add_func("/minimise/count", test_count_stays_a_loop);
	g_test_add_func("/minimise/short-repeats", test_trials_repeat_no_longer_than_needed);
	return g_test_run();
}
