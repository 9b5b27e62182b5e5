#include "base/failure.h"
#include "cli/fuzzing/driver.h"
#include "cli/fuzzing/stage.h"
#include "prog/mutate/mutate.h"
#include "prog/text/text.h"

#include <inttypes.h>

#define DRY_RUN_PROGRAMS 100

static bool flag_guests(const struct flag *flag, const char *value, GError **err)
{
	*(unsigned *)flag->place = 0;
	return g_str_equal(value, "auto") || flag_unsigned(flag, value, NULL) ||
	       fail(err, FAILURE_INPUT, "expected auto, or a number from 1 to %d", MAX_GUESTS);
}

static void print_programs(const struct request *request, const enum call_use *uses)
{
	g_autoptr(ChoiceTable) choice_table = choice_table_new(request->calls.catalog, uses);
	struct rng rng = { request->seed };

	for (uint64_t count = 0, calls = 0;
	     !ferror(stdout) &&
	     (request->max_calls ? calls < request->max_calls : count < DRY_RUN_PROGRAMS);) {
		g_autoptr(Prog) prog = prog_generate(choice_table, &rng, PROGRAM_LENGTH);
		g_autoptr(GString) text = g_string_new(NULL);

		prog_print(prog, text);
		printf(PROG_SEPARATOR " %" PRIu64 "\n%s\n", ++count, text->str);
		calls += prog_length(prog);
	}
}

static bool read_steering(struct request *request, GError **err)
{
	if (request->focus_options &&
	    !(request->focus = focus_parse((const char *const *)request->focus_options, err)))
		return false;
	request->watches = watch_request_parse((const char *const *)request->watch_options, err);
	return request->watches;
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_auto(Request) request = { .started_at = g_get_monotonic_time(),
				    .workdir = "trapline.out",
				    .guests = 1,
				    .seed = g_random_int(),
				    .target = TARGET_INIT };
	/* clang-format off */
	const struct flag flags[] = {
		{ "workdir", 'w', "DIR", "the campaign; the same one resumes (default trapline.out)",
		  flag_text, .place = &request.workdir },
		{ "sync", 0, "DIR", "trade programs and crashes with all who use this folder",
		  flag_text, .place = &request.sync },
		{ "time", 't', "DURATION", "such as 90s, 10m or 2h (default: until Ctrl-C)",
		  flag_duration, .place = &request.seconds },
		{ "max-calls", 'N', "N", "stop after the program that makes call number N",
		  flag_u64, .place = &request.max_calls, 1, G_MAXINT64 },
		{ "stop-on-crash", 0, NULL, "stop at the first crash, once its reproducer is made",
		  flag_switch, .place = &request.stop_on_crash },
		{ "ignore", 0, "PATTERN", "leave out crashes with this in their title",
		  flag_list, .place = &request.ignored },
		{ "base", 0, "KERNEL|FILE.ko", "the build before your change; a crash that it has too does not fail the run",
		  flag_paths, .place = &request.base_paths },
		{ "no-repro", 0, NULL, "leave reproducers to a later run",
		  flag_switch, .place = &request.no_repro },
		{ "guests", 'j', "N|auto", "guests to run at once; auto fills the cores and memory (default 1)",
		  flag_guests, .place = &request.guests, 1, MAX_GUESTS },
		{ "seed", 's', "N", "of the random choices (default: a random one)",
		  flag_u64, .place = &request.seed, 0, G_MAXUINT64 },
		{ "seeds", 0, "FILE|DIR", "programs to start from",
		  flag_paths, .place = &request.seed_paths },
		{ "no-workloads", 0, NULL, "start from no built-in programs",
		  flag_switch, .place = &request.no_workloads },
		DRIVER_FLAG(request.learning, "load it, learn what it takes, and fuzz just that"),
		{ "focus", 0, "GLOB|FILE[:WEIGHT]", "steer to these functions, this source file or this patch",
		  flag_paths, .place = &request.focus_options },
		{ "watch", 0, "FUNCTION:EXPR,...", "steer by these values too; or a set such as tcp, auto or none",
		  flag_texts, .place = &request.watch_options },
		FILTER_FLAGS(request.calls),
		{ "random", 'r', "N", "only N of those system calls, drawn by the seed",
		  flag_unsigned, .place = &request.drawn_calls, 1, G_MAXINT },
		{ "victims", 'V', "PATH", "of the guest's files, open only this one or those in it, and write too",
		  flag_list, .place = &request.victims },
		CATALOG_FLAGS(request.calls, request.target.options),
		TARGET_FLAGS(request.target),
		{ "dry-run", 0, NULL, "print 100 generated programs, or -N calls; start no guest",
		  flag_switch, .place = &request.dry_run },
		{ "http", 0, "[ADDR:]PORT", "serve a live dashboard, on loopback unless ADDR is given",
		  flag_text, .place = &request.http },
		{ "json", 0, NULL, "print the result as JSON", flag_switch, .place = &request.json },
		{ 0 },
	};
	/* clang-format on */

	if (!flags_parse(command, flags, argc, argv, &request.target.kernel_path, 0, 1, err))
		return EXIT_CLEAN;
	request.calls.may_be_empty = request.learning.drivers;
	if (!calls_load(&request.calls, request.target.options.arch, err) ||
	    !read_steering(&request, err) ||
	    (request.http && !request.dry_run &&
	     !(request.dashboard = dashboard_new(request.http, err))))
		return EXIT_USAGE;
	if (request.learning.drivers)
		return driver_fuzz(&request, err);

	g_autofree enum call_use *uses = request_choose_calls(&request, err);
	g_autoptr(GPtrArray) seeds = uses ? request_read_seeds(&request, err) : NULL;
	if (!seeds)
		return EXIT_USAGE;
	request_say_supporters(&request, uses);
	if (request.dry_run) {
		print_programs(&request, uses);
		return EXIT_CLEAN;
	}
	if (!request_open_target(&request, uses, seeds, err) || !stage_prepare(&request, err))
		return EXIT_INCONCLUSIVE;

	g_auto(Stage) stage = { 0 };
	return stage_run(&stage, &request, seeds, G_MAXINT64, err)
		       ? stage_conclude(&stage, &request, err)
		       : EXIT_INCONCLUSIVE;
}

const struct command command_fuzz = {
	"fuzz",
	"[KERNEL] [options]",
	"fuzz a kernel: a bzImage or vmlinuz, a build folder or a .deb",
	"  trapline fuzz -t 1m                  the build folder you are in, else Debian's kernel\n"
	"  trapline fuzz --driver my.ko         your driver, with no description to write\n"
	"  trapline fuzz ~/linux -j 4 -g tcp    four guests on one subsystem\n"
	"  trapline fuzz ~/linux --focus my.patch --watch auto\n"
	"  trapline fuzz ~/linux --focus my.patch --base ~/linux-before\n"
	"  trapline fuzz --module my.ko --catalog my.txt -g my\n",
	run,
};
