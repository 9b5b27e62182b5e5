#include "base/failure.h"
#include "cli/common/calls.h"
#include "cli/common/target.h"
#include "prog/select/aliases.h"
#include "prog/text/script.h"
#include "repro/setup/modules.h"
#include "vm/guest.h"
#include "watch/resolve.h"

#include <stdio.h>

#define POLL_US 2000

/* Someone who runs one program wants its sleeps to happen. It is under the agent's deadline. */
#define PATIENCE_US 1200000

/* Work that a call left to a timer or another thread may still crash. */
#define AFTERMATH_MS 100

static void print_job(const struct job *job, const GPtrArray *watches, size_t number)
{
	g_autoptr(GString) text = g_string_new(number > 1 ? "\n" : "");

	if (number)
		script_print_separator(number, 0, text);
	job_print_watched(job, watches, text);
	fputs(text->str, stdout);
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

static void wait_for(struct guest *guest, unsigned ms, enum guest_state *state)
{
	int64_t end = g_get_monotonic_time() + ms * G_TIME_SPAN_MILLISECOND;

	while (*state == GUEST_RUNNING && g_get_monotonic_time() < end)
		*state = guest_poll(guest, POLL_US, &(GQueue)G_QUEUE_INIT);
}

static GPtrArray *resolve_watches(const struct target *target, const struct watch_request *request,
				  GError **err)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

	if (watch_request_is_empty(request))
		return g_ptr_array_new();
	g_autoptr(Resolver) resolver = resolver_new(target->kernel, target->modules,
						    machine_facts(target->machine)->textmap, err);
	GPtrArray *watches = resolver ? resolver_resolve(resolver, request, notes, err) : NULL;
	for (size_t i = 0; i < notes->len; i++)
		command_say("%s", (const char *)notes->pdata[i]);
	return watches;
}

static enum exit_status run_script(const struct target *target, const struct script *script,
				   const GPtrArray *watches, GError **err)
{
	struct machine *machine = target->machine;
	const GArray *steps = script->steps;
	g_autoptr(Guest) guest =
		guest_start(machine, &(struct guest_plan){ .watches = watches }, err);
	enum guest_state state = GUEST_RUNNING;

	if (!guest)
		return EXIT_INCONCLUSIVE;
	bool has_edges = machine_facts(machine)->coverage != COVERAGE_NONE;
	enum wire_trace trace = has_edges || watches->len ? WIRE_TRACE_FULL : WIRE_TRACE_NONE;
	for (size_t i = 0; i < steps->len && state == GUEST_RUNNING; i++) {
		g_autoptr(Job) job = execute(
			guest, job_new(prog_clone(script_step(script, i)->prog), trace), &state);

		if (!has_edges)
			job->trace = WIRE_TRACE_NONE; /* so that it shows no count of them */
		print_job(job, watches, steps->len > 1 ? i + 1 : 0);
		if (job->worker_died)
			command_say("the program's process died or got stuck before its end");
		wait_for(guest, script->timing.pause_ms, &state);
	}
	wait_for(guest, MAX(script->timing.wait_ms, AFTERMATH_MS), &state);
	if (state == GUEST_RUNNING)
		state = guest_settle(guest);
	if (state == GUEST_RUNNING)
		state = guest_find_leaks(guest);

	g_autoptr(Report) taken = guest_take_report(guest);
	const struct report *report = taken ?: modules_load_report(machine, &(size_t){ 0 });
	if (report) {
		putchar('\n');
		target_print_report(target, report);
		return EXIT_FOUND;
	}
	fputs(guest_console_since_boot(guest), stderr);
	if (state != GUEST_RUNNING)
		g_set_error(err, FAILURE, FAILURE_CANNOT_RUN, "the guest %s",
			    guest_state_text(state));
	else if (script->skipped.count)
		g_set_error(err, FAILURE, FAILURE_CANNOT_RUN,
			    "no crash, but only %u of the log's %zu programs ran", steps->len,
			    steps->len + script->skipped.count);
	return EXIT_CLEAN;
}

/* For a guest that did not start. */
static enum exit_status show_fatal_load(const struct target *target, GError **err)
{
	const struct report *report = modules_load_report(target->machine, &(size_t){ 0 });

	if (!report)
		return EXIT_INCONCLUSIVE;
	g_clear_error(err);
	target_print_report(target, report);
	return EXIT_FOUND;
}

static bool open_target(struct target *target, const struct script *script, GError **err)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);
	g_autoptr(GHashTable) drivers =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (size_t i = 0; i < script->steps->len; i++) {
		const struct prog *prog = script_step(script, i)->prog;

		aliases_add_drivers(prog, drivers);
		for (size_t j = 0; j < prog_length(prog); j++)
			for (const char *const *name = prog_syscall(prog, j)->modules; *name;
			     name++)
				g_ptr_array_add(names, (char *)*name);
	}
	target_add_names(names, drivers);
	target->optional_modules = (const char *const *)names->pdata;
	bool opened = target_open(target, err);
	target->optional_modules = NULL;
	return opened;
}

static struct watch_request *parse_watches(char **options, GError **err)
{
	g_autoptr(WatchRequest) request = watch_request_parse((const char *const *)options, err);

	if (request && watch_request_has_auto(request))
		return fail_null(err, FAILURE_INPUT,
				 "--watch auto needs a campaign to choose from; run `trapline fuzz "
				 "--watch auto`, and give the flags that it prints");
	return g_steal_pointer(&request);
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_auto(Calls) calls = { 0 };
	g_auto(Target) target = TARGET_INIT;
	g_auto(GStrv) watch_options = NULL;
	const struct flag flags[] = {
		CATALOG_FLAGS(calls, target.options),
		TARGET_FLAGS(target),
		{ "watch", 0, "FUNCTION:EXPR,...|SET", "show these values under each call",
		  flag_texts, .place = &watch_options },
		{ 0 },
	};
	const char *operands[2] = { NULL };

	target.options.coverage = COVERAGE_NONE;
	if (!flags_parse(command, flags, argc, argv, operands, 1, 2, err) ||
	    !calls_load(&calls, target.options.arch, err))
		return EXIT_CLEAN;
	g_autoptr(WatchRequest) request = parse_watches(watch_options, err);
	if (!request)
		return EXIT_USAGE;
	target.kernel_path = operands[1];
	target.options.needs_symbols = !watch_request_is_empty(request);
	g_autoptr(Script) script = script_read(calls.catalog, operands[0], err);
	if (script && script->skipped.count)
		command_say(
			"passed over %zu of the log's programs, which this catalog cannot run (%s)",
			script->skipped.count, script->skipped.first->message);
	if (script && (script->timing.repeat_ms || script_worker_count(script) > 1))
		command_say("this runs each program once, on one worker; `trapline repro` does as "
			    "the file's comments say");
	if (!script || !open_target(&target, script, err))
		return EXIT_USAGE;
	if (!target_settle(&target, err))
		return show_fatal_load(&target, err);
	g_autoptr(GPtrArray) watches = resolve_watches(&target, request, err);
	return watches ? run_script(&target, script, watches, err) : EXIT_USAGE;
}

const struct command command_run = {
	"run",
	"PROGRAM [KERNEL] [options]",
	"run a file of programs in a guest, and show each call's result",
	"  trapline run seed.prog\n"
	"  trapline run seed.prog ~/linux --coverage auto    also count each call's edges\n"
	"  trapline run seed.prog --watch 'tcp_setsockopt:sk->sk_state'\n",
	run,
};
