#include "base/failure.h"
#include "cli/calls.h"
#include "cli/target.h"
#include "crash/report.h"
#include "prog/text.h"
#include "vm/guest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define POLL_US 2000

/* Someone who runs one program wants its sleeps to happen. It is under the agent's deadline. */
#define PATIENCE_US 1200000

/* Work that a call left to a timer or another thread may still crash. */
#define AFTERMATH_US 100000

static void print_result(const struct job *job, size_t index)
{
	const struct call_result *result = &job->results[index];
	int error = call_result_error(result);

	if (!result->returned)
		fputs("no result", stdout);
	else if (!error)
		printf(result->value < 0 || result->value > G_MAXINT32 / 4 ? "= %#" PRIx64
									   : "= %" PRId64,
		       result->value);
	else if (strerrorname_np(error))
		printf("= -1 %s (%s)", strerrorname_np(error),
		       result->interrupted ? "it blocked, and was cut short" : g_strerror(error));
	else
		printf("= -1 errno %d", error);
	if (job->trace != WIRE_TRACE_NONE && result->returned)
		printf(", %u edges", result->edge_count);
}

/* Results are comments, so the output is a program too. */
static void print_job(const struct job *job, size_t number)
{
	g_autoptr(GString) text = g_string_new(NULL);

	prog_print(job->prog, text);
	g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
	if (number)
		printf("%s" PROG_SEPARATOR " %zu\n", number > 1 ? "\n" : "", number);
	for (size_t i = 0; i < prog_length(job->prog); i++) {
		printf("%s  # ", lines[i]);
		print_result(job, i);
		putchar('\n');
	}
	fflush(stdout);
}

/* Returns the job, finished or not. */
static struct job *execute(struct guest *guest, struct job *job, enum guest_state *state)
{
	GQueue finished = G_QUEUE_INIT;

	job->patience_us = PATIENCE_US;
	lanes_submit(guest_lanes(guest), 0, job);
	while (*state == GUEST_RUNNING && !finished.length)
		*state = guest_poll(guest, POLL_US, &finished);
	return finished.length ? g_queue_pop_head(&finished)
			       : lanes_take_unfinished(guest_lanes(guest), 0);
}

static enum exit_status run_programs(struct machine *machine, const GPtrArray *progs, GError **err)
{
	g_autoptr(Guest) guest = guest_start(machine, err);
	enum guest_state state = GUEST_RUNNING;

	if (!guest)
		return EXIT_INCONCLUSIVE;
	bool traces = machine_facts(machine)->coverage != COVERAGE_NONE;
	for (size_t i = 0; i < progs->len && state == GUEST_RUNNING; i++) {
		g_autoptr(Job) job = execute(guest,
					     job_new(prog_clone(progs->pdata[i]),
						     traces ? WIRE_TRACE_FULL : WIRE_TRACE_NONE),
					     &state);

		print_job(job, progs->len > 1 ? i + 1 : 0);
		if (job->worker_died)
			command_say("the program's process died or got stuck before its end");
	}
	if (state == GUEST_RUNNING)
		state = guest_poll(guest, AFTERMATH_US, &(GQueue)G_QUEUE_INIT);

	g_autoptr(Report) report = report_find(guest_console_since_boot(guest));
	if (report) {
		printf("\ncrash: %s\n\n%s", report->title, report->text);
		return EXIT_FOUND;
	}
	fputs(guest_console_since_boot(guest), stderr);
	if (state != GUEST_RUNNING)
		g_set_error(err, FAILURE, FAILURE_CANNOT_RUN, "the guest %s",
			    guest_state_text(state));
	return EXIT_CLEAN;
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_auto(Calls) calls = { 0 };
	g_auto(Target) target = TARGET_INIT;
	const struct flag flags[] = { CATALOG_FLAGS(calls), TARGET_FLAGS(target), { 0 } };
	const char *operands[2] = { NULL };

	target.options.coverage = COVERAGE_NONE;
	if (!flags_parse(command, flags, argc, argv, operands, 1, 2, err) ||
	    !calls_load(&calls, err))
		return EXIT_CLEAN;
	target.kernel_path = operands[1];
	g_autoptr(GPtrArray) progs = prog_read_file(calls.catalog, operands[0], err);
	return progs && target_open(&target, err) ? run_programs(target.machine, progs, err)
						  : EXIT_USAGE;
}

const struct command command_run = {
	"run",
	"PROGRAM [KERNEL] [options]",
	"run a file of programs in a guest, and show each call's result",
	"  trapline run seed.prog\n"
	"  trapline run seed.prog ~/linux --coverage auto    also count each call's edges\n",
	run,
};
