#include "base/failure.h"
#include "base/signals.h"
#include "cli/common/learning.h"
#include "cli/common/output.h"

#define DEFAULT_SECONDS 120

struct request {
	const char *workdir, *path;
	double seconds;
	uint64_t seed;
	struct learning learning;
	struct calls calls;
	struct target target;
	struct store *store; /* NULL until there is a crash */
};
typedef struct request Request;

static void request_clear(struct request *request)
{
	learning_clear(&request->learning);
	store_free(request->store);
	target_clear(&request->target);
	calls_clear(&request->calls);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

/* The file is opened only now, so that a run that fails leaves an earlier one as it was. */
static bool write_description(const struct request *request, GError **err)
{
	g_autofree char *description = learner_description(request->learning.learner);
	g_autofree char *summary = learner_summary(request->learning.learner);
	g_autoptr(GString) text = g_string_new(description);
	g_autoptr(Output) output = output_open(request->path, err);

	command_say("learned %s", summary);
	return output && output_write(output, text, err);
}

static enum exit_status describe(struct request *request, int64_t started_at, GError **err)
{
	const sigset_t signals = signals_hold();
	g_autoptr(GError) cause = NULL;

	command_say("learning %s on Linux %s", request->learning.name,
		    request->target.kernel->release);
	learning_begin(&request->learning, &request->target, &request->calls,
		       (struct learner_spec){ .store = &request->store,
					      .workdir = request->workdir,
					      .is_alone = true,
					      .random_seed = request->seed },
		       NULL);
	if (learning_run(&request->learning, &request->target, &signals, NULL,
			 started_at + request->seconds * G_TIME_SPAN_SECOND, &cause))
		write_description(request, &cause);
	if (!learner_crashes(request->learning.learner)) {
		if (cause)
			g_propagate_error(err, g_steal_pointer(&cause));
		return EXIT_CLEAN;
	}
	if (cause)
		command_say("%s", cause->message);
	command_say("the crashes are in %s/" STORE_CRASHES
		    "; `trapline fuzz` with the same --driver "
		    "and -w makes their reproducers",
		    request->workdir);
	return EXIT_FOUND;
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	const int64_t started_at = g_get_monotonic_time();
	g_auto(Request) request = { .workdir = "trapline.out",
				    .seconds = DEFAULT_SECONDS,
				    .seed = g_random_int(),
				    .calls = { .may_be_empty = true },
				    .target = TARGET_INIT };
	/* clang-format off */
	const struct flag flags[] = {
		DRIVER_FLAG(request.learning, "the module, or the built-in driver, to describe"),
		{ "output", 'o', "FILE", "write there, and not to stdout",
		  flag_text, .place = &request.path },
		{ "time", 't', "DURATION", "stop after so long, if it is still learning (default 2m)",
		  flag_duration, .place = &request.seconds },
		{ "workdir", 'w', "DIR", "the campaign that gets any crash (default trapline.out)",
		  flag_text, .place = &request.workdir },
		{ "seed", 's', "N", "of the random choices (default: a random one)",
		  flag_u64, .place = &request.seed, 0, G_MAXUINT64 },
		CATALOG_FLAGS(request.calls, request.target.options),
		TARGET_FLAGS(request.target),
		{ 0 },
	};
	/* clang-format on */

	if (!flags_parse(command, flags, argc, argv, &request.target.kernel_path, 0, 1, err))
		return EXIT_CLEAN;
	if (!request.learning.drivers) {
		g_set_error(err, FAILURE, FAILURE_INPUT,
			    "say which driver to describe, with --driver FILE|NAME");
		return EXIT_USAGE;
	}
	/* The guest is that of `fuzz --driver`, which could else not reproduce its crashes. */
	request.target.prefers_every_check = true;
	if (!output_check_not_input(request.path, request.calls.paths, err) ||
	    !output_check_not_input(request.path, request.learning.drivers, err) ||
	    !calls_load(&request.calls, request.target.options.arch, err) ||
	    !learning_find_code(&request.learning, &request.target, err) ||
	    !target_open(&request.target, err))
		return EXIT_USAGE;
	return describe(&request, started_at, err);
}

const struct command command_describe = {
	"describe",
	"[KERNEL] --driver FILE|NAME [options]",
	"learn what a driver takes, and write that as a description",
	"  trapline describe --driver my.ko -o my.txt\n"
	"  trapline fuzz --module my.ko --catalog my.txt -g my    after you have edited it\n",
	run,
};
