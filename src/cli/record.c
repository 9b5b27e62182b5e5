#include "gate/record/record.h"

#include "base/failure.h"
#include "base/textfile.h"
#include "cli/output.h"
#include "cli/watching.h"
#include "gate/gate.h"
#include "gate/output/formats.h"
#include "prog/transcript.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Before the run, so that a bad policy costs none. With no file yet, @text stays NULL. */
static bool read_old(const char *path, char **text, struct policy *old, GError **err)
{
	if (output_is_stdout(path))
		return fail(err, FAILURE_INPUT, "--merge needs -o POLICY, the file to widen");
	return !g_file_test(path, G_FILE_TEST_EXISTS) ||
	       ((*text = textfile_read(path, POLICY_LARGEST, err)) &&
		policy_add_text(old, *text, path, err));
}

/* The run is made as the old policy says, but is held to none of its rules. */
static void take_settings(struct policy *asked, struct policy *old)
{
	asked->load = old->load;
	old->load = (struct load_plan){ 0 };
	asked->served = old->served;
	asked->expect_exit = old->expect_exit;
	asked->pass_exit = old->pass_exit;
	asked->timeout = old->timeout;
	asked->settle = old->settle;
}

static bool can_save(const char *path, GError **err)
{
	if (!path || output_is_stdout(path))
		return true;

	g_autofree char *folder = g_path_get_dirname(path);
	return !access(path, W_OK) || (errno == ENOENT && !access(folder, W_OK)) ||
	       fail(err, FAILURE_CANNOT_RUN, "cannot write %s: %s", path, g_strerror(errno));
}

/* A policy that is there is replaced whole or not at all. */
static bool save(const char *path, const char *policy, GError **err)
{
	g_autofree char *real = output_is_stdout(path) ? NULL : realpath(path, NULL);
	g_autoptr(GString) text = g_string_new(policy);
	struct stat old;

	if (real && !stat(real, &old) && S_ISREG(old.st_mode))
		return g_file_set_contents_full(real, policy, -1, G_FILE_SET_CONTENTS_CONSISTENT,
						old.st_mode & ACCESSPERMS, err);

	g_autoptr(Output) output = output_open(path, err);
	return output && output_write(output, text, err);
}

/* Only ptrace can read a call's arguments. */
static bool prepare_transcript(struct subject *subject, struct transcript *transcript, GError **err)
{
	if (subject->tracer == TRACER_EBPF)
		return fail(err, FAILURE_INPUT,
			    "eBPF does not read arguments; --program needs --tracer ptrace");
	subject->tracer = TRACER_PTRACE;
	subject->witness = (struct witness){ transcript_add, transcript };
	return true;
}

static bool save_transcript(const char *path, const struct transcript *transcript, GError **err)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct transcript_tally tally = transcript_print(transcript, text);

	if (!tally.programs)
		return fail(err, FAILURE_CANNOT_RUN,
			    "--program: no call could become a seed; a table of strace -c has no "
			    "arguments");
	if (!save(path, text->str, err))
		return false;
	command_say("wrote %s: %zu programs with %zu calls, from the %zu that were made", path,
		    tally.programs, tally.kept, tally.seen);
	return true;
}

static enum exit_status refuse(struct verdict *verdict)
{
	g_autoptr(GString) text = g_string_new(NULL);

	verdict->only_counts = false;
	verdict_formats->write(verdict, text);
	fputs(text->str, stderr);
	command_say("that was not a good run, so no policy was written%s",
		    verdict_outcome(verdict) == OUTCOME_FAIL
			    ? "; if it should end so, add --expect-exit"
			    : "");
	return verdict_outcome(verdict) == OUTCOME_FAIL ? EXIT_FOUND : EXIT_INCONCLUSIVE;
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_auto(Watching) watching = WATCHING_INIT;
	g_autoptr(Policy) asked = policy_new(), settings = policy_new();
	g_autoptr(Session) session = NULL;
	g_autofree char *old = NULL;
	const char *path = NULL, *seed_path = NULL;
	bool merge = false;
	const struct flag flags[] = {
		{ "output", 'o', "POLICY", "write there, and not to stdout", flag_text,
		  .place = &path },
		{ "merge", 0, NULL, "widen that policy, and keep its other lines", flag_switch,
		  .place = &merge },
		{ "program", 0, "FILE", "also write its calls there, as seeds for fuzz", flag_text,
		  .place = &seed_path },
		WATCHING_FLAGS(watching),
		{ 0 },
	};

	if (!watching_parse(&watching, command, flags, argc, argv, err) ||
	    !output_spares(path, watching.subject.logs, err) || !can_save(path, err) ||
	    !output_spares(seed_path, watching.subject.logs, err) || !can_save(seed_path, err) ||
	    (merge && !read_old(path, &old, settings, err)))
		return EXIT_CLEAN;
	take_settings(asked, settings);
	if (!watching_apply(&watching, asked, err))
		return EXIT_CLEAN;
	if (seed_path && g_str_equal(seed_path, path ?: "-"))
		return fail(err, FAILURE_INPUT, "--program and -o need a file each");

	g_autoptr(Catalog) catalog = seed_path ? catalog_load(true, NULL, err) : NULL;
	g_autoptr(Transcript) transcript = catalog ? transcript_new(catalog) : NULL;
	if (seed_path && (!transcript || !prepare_transcript(&watching.subject, transcript, err)))
		return EXIT_USAGE;
	watching.subject.divert =
		output_is_stdout(path) || (seed_path && output_is_stdout(seed_path));
	if (asked->load.url || asked->served > 0)
		watching.subject.rounds = RECORD_ROUNDS;

	g_autoptr(Verdict) verdict = gate_run(asked, &watching.subject, &session, err);
	if (!verdict)
		return EXIT_USAGE;
	if (trace_gap(session->trace, SIGHT_KINDS))
		rule_needs(verdict_add(verdict, "allow"), session->trace, SIGHT_KINDS);
	if (verdict_outcome(verdict) != OUTCOME_PASS)
		return refuse(verdict);
	if (transcript && !save_transcript(seed_path, transcript, err))
		return EXIT_INCONCLUSIVE;

	g_autofree char *policy = old ? record_merge(old, path, session, err)
				      : record_policy(asked, &watching.subject, session);
	if (policy && !g_strcmp0(old, policy))
		command_say("the allowlist and budgets of %s fit this run already", path);
	else if (policy && save(path, policy, err) && !output_is_stdout(path))
		command_say("%s %s", old ? "widened" : "wrote", path);
	return EXIT_CLEAN;
}

const struct command command_record = {
	"record",
	"[options] -- COMMAND...\n"
	"       trapline record [options] --attach PID [-- LOAD_COMMAND...]\n"
	"       trapline record [options] --from STRACE_LOG...",
	"write a policy from a good run of a program",
	"  trapline record -o server.yaml --load http://127.0.0.1:8080/ -- ./server\n"
	"  trapline record -o tool.yaml --merge -- ./tool --other-mode\n"
	"  trapline record -o tool.yaml --program tool.prog -- ./tool\n",
	run,
};
