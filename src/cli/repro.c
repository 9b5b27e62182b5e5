#include "base/autoclose.h"
#include "base/failure.h"
#include "base/text/plural.h"
#include "base/textfile.h"
#include "cli/common/calls.h"
#include "cli/common/target.h"
#include "crash/folder/folder.h"
#include "prog/text/text.h"
#include "report/dashboard/endpoint.h"
#include "repro/call_trace.h"
#include "repro/causes.h"
#include "repro/compile.h"
#include "repro/debugger.h"
#include "repro/recheck.h"
#include "repro/setup/attachments.h"
#include "repro/setup/modules.h"

#include <stdio.h>

#define BISECT_SKIP 125

struct request {
	const char *folder;
	unsigned runs;
	bool bisect, in_c, traces;
	const char *gdb;
	struct calls calls;
	struct target target;

	struct guest_json *found_on;
	struct recheck check;
	GBytes *file;             /* with @in_c */
	struct endpoint endpoint; /* with @gdb */
};
typedef struct request Request;

static void request_clear(struct request *request)
{
	close_fd(&request->endpoint.socket);
	recheck_clear(&request->check);
	g_clear_pointer(&request->file, g_bytes_unref);
	guest_json_free(request->found_on);
	target_clear(&request->target);
	calls_clear(&request->calls);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool read_script(struct request *request, GError **err)
{
	if (!calls_load(&request->calls, request->target.options.arch, err) ||
	    !recheck_read_script(&request->check, request->calls.catalog, err))
		return false;
	if (!request->check.reproduced)
		command_say("the folder has no reproducer; replaying " CRASH_FILE_RECENT);
	request->target.options.workers =
		MAX(request->target.options.workers, script_worker_count(request->check.script));
	return true;
}

static bool build_source(struct request *request, GError **err)
{
	g_autofree char *path = g_build_filename(request->folder, CRASH_FILE_REPRO_C, NULL);
	g_autofree char *source = textfile_read(path, 4 * PROG_MAX_TEXT_MIB << 20, err);

	if (source && !(request->file = compile_reproducer(source, err)))
		g_prefix_error(err, "%s does not build: ", path);
	return request->file;
}

static enum exit_status say_crash(const struct request *request, const struct report *report)
{
	if (!g_str_equal(report->title, request->check.title))
		command_say("the folder's own title is: %s", request->check.title);
	target_print_report(&request->target, report);
	return EXIT_FOUND;
}

static enum exit_status say_no_crash(const struct request *request, unsigned runs, GError **err)
{
	if (!recheck_could_show(&request->check, request->target.machine, err)) {
		g_prefix_error(err, "no crash, but ");
		return EXIT_INCONCLUSIVE;
	}
	printf("no crash in %u run%s on Linux %s\n", runs, plural(runs),
	       request->target.kernel->release);
	return EXIT_CLEAN;
}

/* The guest may not have outlived the report. */
static enum exit_status judge_load(const struct request *request, bool settled, GError **err)
{
	const struct report *report = modules_load_report(request->target.machine, &(size_t){ 0 });

	if (!report)
		return settled ? say_no_crash(request, 1, err) : EXIT_INCONCLUSIVE;
	g_clear_error(err);
	return say_crash(request, report);
}

static enum exit_status judge(const struct request *request, GError **err)
{
	unsigned runs = request->runs ?: recheck_runs(&request->check);

	/* C does not say that its device was missing, so the program has the last run. */
	for (unsigned run = 0; run < runs + request->in_c; run++) {
		g_auto(Outcome) outcome = { 0 };

		if (!recheck_run(&request->check, request->target.machine,
				 run < runs ? request->file : NULL, &outcome, err))
			return EXIT_INCONCLUSIVE;
		if (outcome.report && request->in_c && run == runs)
			command_say(CRASH_FILE_REPRO_C " did not crash, but " CRASH_FILE_REPRO_PROG
						       " does");
		if (outcome.report)
			return say_crash(request, outcome.report);
	}
	return say_no_crash(request, runs, err);
}

static enum exit_status debug(const struct request *request, GError **err)
{
	const unsigned runs = request->runs ?: recheck_runs(&request->check);
	g_autoptr(Debugger) debugger = debugger_new(
		request->target.machine, request->endpoint.socket, request->endpoint.address, err);
	bool has_stopped = false;

	for (unsigned run = 0; debugger && run < runs && !has_stopped; run++)
		if (!debugger_run(debugger, request->check.script, &has_stopped, err))
			return EXIT_INCONCLUSIVE;
	if (!has_stopped)
		return debugger ? judge(request, err) : EXIT_INCONCLUSIVE;

	g_autofree char *path = debugger_script_path(debugger);
	if (!request->target.kernel->vmlinux)
		command_say("only the modules have symbols; give the kernel's with --vmlinux");
	command_say("stopped at the fault, and listening on %s; gdb's `kill` or Ctrl-C ends the "
		    "guest. In another terminal, run:",
		    request->endpoint.address);
	printf("gdb -x %s\n", path);
	fflush(stdout);
	debugger_wait(debugger);
	return EXIT_FOUND;
}

/* If the bug is gone, the trace shows how the call goes now. */
static enum exit_status trace(const struct request *request, GError **err)
{
	const unsigned runs = request->runs ?: recheck_runs(&request->check);
	struct machine *machine = request->target.machine;
	g_autoptr(GString) text = g_string_new(NULL);
	g_auto(Outcome) outcome = { 0 };

	for (unsigned run = 0; run < runs && !outcome.report; run++) {
		g_autoptr(Guest) guest = guest_start(
			machine, &(struct guest_plan){ .replays = true, .traces = true }, err);

		outcome_clear(&outcome);
		if (!guest ||
		    !replay_script_in(guest, machine, request->check.script, -1, &outcome, err))
			return EXIT_INCONCLUSIVE;
	}
	if (outcome.last_job && prog_length(outcome.last_job->prog))
		call_trace_print(outcome.last_job, machine_facts(machine)->textmap, text);
	printf("%s\n", text->str);
	return outcome.report ? say_crash(request, outcome.report) : judge(request, err);
}

static bool prepare_to_look(struct request *request, GError **err)
{
	if (request->in_c + request->traces + !!request->gdb > 1)
		return fail(err, FAILURE_INPUT, "give only one of --c, --gdb and --trace");
	if ((request->traces || request->gdb) && crash_folder_came_at_load(request->folder))
		return fail(err, FAILURE_INPUT,
			    "this crash comes as a module loads, so it has no call for %s",
			    request->gdb ? "--gdb" : "--trace");
	request->target.options.needs_symbols = request->gdb;
	if (request->traces)
		request->target.options.coverage = COVERAGE_EMULATOR;
	return !request->gdb || endpoint_open(&request->endpoint, request->gdb, err);
}

static void take_own_checks(struct request *request)
{
	struct chosen_code *chosen = &request->target.chosen;

	*chosen = request->found_on->chosen;
	request->found_on->chosen = (struct chosen_code){ 0 };
	chosen->needed =
		chosen->checks & causes_find_checks(request->check.title, request->check.script);
	request->target.has_stored_choice = true;
}

static void take_own_kernel(struct request *request)
{
	const struct guest_json *found_on = request->found_on;
	const char *const paths[] = { found_on->kernel_given, found_on->kernel };
	struct target *target = &request->target;

	if (target->kernel_path || kernel_is_build_folder("."))
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(paths) && !target->kernel_path; i++)
		if (paths[i] && g_file_test(paths[i], G_FILE_TEST_EXISTS))
			target->kernel_path = paths[i];
	if (target->kernel_path && !target->vmlinux_path && found_on->vmlinux &&
	    g_file_test(found_on->vmlinux, G_FILE_TEST_EXISTS))
		target->vmlinux_path = found_on->vmlinux;
	if (!target->kernel_path)
		command_say("the folder's own kernel is gone; give a KERNEL if the default will "
			    "not do");
}

static void say_kernel(const struct request *request)
{
	const struct kernel *kernel = request->target.kernel;

	if (g_str_equal(request->found_on->release, kernel->release))
		command_say("booting Linux %s from %s", kernel->release, kernel->given);
	else
		command_say("booting Linux %s from %s; it was found on Linux %s", kernel->release,
			    kernel->given, request->found_on->release);
}

static enum exit_status reproduce_folder(struct request *request, GError **err)
{
	struct target *target = &request->target;

	request->found_on = attachments_restore(request->folder, &target->options,
						&target->module_names, &request->calls.paths, err);
	if (!request->found_on ||
	    !recheck_read(&request->check, request->folder, request->in_c, err) ||
	    !prepare_to_look(request, err))
		return EXIT_USAGE;
	request->calls.no_builtin |= !request->found_on->builtin_catalog;
	bool came_at_load = crash_folder_came_at_load(request->folder);
	if (!came_at_load &&
	    (!read_script(request, err) || (request->in_c && !build_source(request, err))))
		return EXIT_USAGE;
	target->options.tracks_owners = detector_needs_owners(request->check.detector);
	take_own_checks(request);
	take_own_kernel(request);
	if (!target_open(target, err))
		return EXIT_USAGE;
	say_kernel(request);
	bool settled = target_settle(target, err);
	enum exit_status status = came_at_load      ? judge_load(request, settled, err)
				  : !settled        ? EXIT_INCONCLUSIVE
				  : request->gdb    ? debug(request, err)
				  : request->traces ? trace(request, err)
						    : judge(request, err);
	target_say_notes(target);
	return status;
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_auto(Request) request = { .target = TARGET_INIT, .endpoint = { .socket = -1 } };
	const char *operands[2] = { NULL };
	/* clang-format off */
	const struct flag flags[] = {
		{ "bisect", 0, NULL, "for git bisect run: exit 125 where it cannot be tested",
		  flag_switch, .place = &request.bisect },
		{ "runs", 0, "N", "clean guests to try it in (default 3, or more if it is flaky)",
		  flag_unsigned, .place = &request.runs, 1, RECHECK_MOST_RUNS },
		{ "c", 0, NULL, "build repro.c and run that, in place of repro.prog",
		  flag_switch, .place = &request.in_c },
		{ "gdb", 0, "[ADDR:]PORT", "stop at the fault, and wait for gdb; on loopback unless ADDR is given",
		  flag_text, .place = &request.gdb },
		{ "trace", 0, NULL, "print the kernel functions that the last call went through",
		  flag_switch, .place = &request.traces },
		CATALOG_FLAGS(request.calls, request.target.options),
		TARGET_FLAGS(request.target),
		{ 0 },
	};
	/* clang-format on */
	enum exit_status status = EXIT_CLEAN;

	request.target.options.coverage = COVERAGE_NONE;
	if (flags_parse(command, flags, argc, argv, operands, 1, 2, err)) {
		request.folder = operands[0];
		request.target.kernel_path = operands[1];
		status = reproduce_folder(&request, err);
	}
	/* A wrong option ends the parse, and may come before --bisect. */
	if (!*err || !g_strv_contains((const char *const *)argv, "--bisect"))
		return status;
	command_say("%s", (*err)->message);
	g_clear_error(err);
	return (enum exit_status)BISECT_SKIP;
}

const struct command command_repro = {
	"repro",
	"CRASH_DIR [KERNEL] [options]",
	"see whether a crash still happens: exit 1 if it does",
	"  trapline repro trapline.out/crashes/NAME\n"
	"  trapline repro trapline.out/crashes/NAME --module my.ko    with the driver mended\n"
	"  git bisect run sh -c 'make -j8 bzImage || exit 125; trapline repro --bisect ../NAME'\n",
	run,
};
