#include "gate/record/record.h"

#include "base/failure.h"
#include "base/textfile.h"
#include "cli/common/output.h"
#include "cli/common/subject.h"
#include "gate/gate.h"
#include "gate/output/formats.h"
#include "prog/import/transcript.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct request {
	struct subject_options options;
	const char *output, *seed_path, *diff;
	char **presets;
	bool merge;
	const char *path; /* of the policy, whether it is read or written */
	char *old;        /* its text, if there is one to start from */
	struct policy *stored, *asked;
};
typedef struct request Request;

static void request_clear(struct request *request)
{
	subject_options_clear(&request->options);
	g_strfreev(request->presets);
	g_free(request->old);
	policy_free(request->stored);
	policy_free(request->asked);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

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

static bool parse(struct request *request, const struct command *command, int argc, char **argv,
		  GError **err)
{
	const struct flag flags[] = {
		{ "output", 'o', "POLICY", "write there, and not to stdout", flag_text,
		  .place = &request->output },
		{ "merge", 0, NULL, "widen that policy, and keep its other lines", flag_switch,
		  .place = &request->merge },
		{ "diff", 0, "POLICY", "only show how the run differs; exit 1 if it needs more",
		  flag_text, .place = &request->diff },
		{ "preset", 0, "NAME", "dry-run: record what it must be allowed to change",
		  flag_list, .place = &request->presets },
		{ "watch", 0, "DURATION", "how long to watch the idle server after its load",
		  flag_duration, .place = &request->options.subject.idle },
		{ "program", 0, "FILE", "also write its calls there, as seeds for fuzz", flag_text,
		  .place = &request->seed_path },
		SUBJECT_FLAGS(request->options),
		{ 0 },
	};

	if (!subject_options_parse(&request->options, command, flags, argc, argv, err))
		return false;
	if (request->diff && (request->output || request->merge))
		return fail(err, FAILURE_INPUT,
			    "--diff writes no policy; leave out -o and --merge");
	if (request->merge && output_is_stdout(request->output))
		return fail(err, FAILURE_INPUT, "--merge needs -o POLICY, the file to widen");
	request->path = request->diff ?: request->output ?: "-";
	if (!g_strcmp0(request->seed_path, request->path) ||
	    !g_strcmp0(request->seed_path, request->output ?: "-"))
		return fail(err, FAILURE_INPUT, "--program and the policy need a file each");

	char **logs = request->options.subject.logs;
	return output_check_not_input(request->output, logs, err) &&
	       can_save(request->output, err) &&
	       output_check_not_input(request->seed_path, logs, err) &&
	       can_save(request->seed_path, err);
}

static bool read_policy(const struct request *request, struct policy *policy, GError **err)
{
	for (char **preset = request->presets; preset && *preset; preset++)
		if (!policy_add_preset(policy, *preset, err))
			return false;
	return !request->old || policy_add_text(policy, request->old, request->path, err);
}

/* Before the run, so that a bad policy costs none. */
static bool read_stored(struct request *request, GError **err)
{
	if ((request->diff || (request->merge && g_file_test(request->path, G_FILE_TEST_EXISTS))) &&
	    !(request->old = textfile_read(request->path, POLICY_LARGEST, err)))
		return false;

	g_autoptr(Policy) alone = policy_new();
	if (request->old && !policy_add_text(alone, request->old, request->path, err))
		return false;
	if (!read_policy(request, request->stored, err))
		return false;
	/* It extends the preset already, in one way or another. */
	if (alone->deny_writes)
		g_clear_pointer(&request->presets, g_strfreev);
	return true;
}

/* The run is made as the policy says, less the rules that are recorded and those on state. */
static bool prepare_run(struct request *request, GError **err)
{
	struct subject *subject = &request->options.subject;
	struct policy *asked = request->asked;
	GPtrArray *lists[] = { asked->budgets, asked->unchanged, asked->unchanged_units,
			       asked->optional_units, asked->sources };

	if (!read_policy(request, asked, err))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
		g_ptr_array_set_size(lists[i], 0);
	/* To see which of them the run does not need. */
	for (int kind = 0; request->diff && kind < NEED_KINDS; kind++)
		g_ptr_array_set_size(needs_entries(asked, kind), 0);
	g_clear_pointer(&asked->allowed, callset_free);
	asked->block = false;
	asked->unchanged_nftables &= !subject->logs;
	subject->recording = true;
	subject->divert = output_is_stdout(request->output) ||
			  (request->seed_path && output_is_stdout(request->seed_path));
	if (!subject_options_apply(&request->options, asked, err))
		return false;
	return !subject->idle || asked->load.url || asked->load.command ||
	       (subject->attach && subject->command) ||
	       fail(err, FAILURE_INPUT,
		    "--watch is for the time after a load; with none, use --timeout");
}

static bool check_denials(const struct request *request, const struct session *session,
			  GError **err)
{
	g_autoptr(GPtrArray) counts = counts_sorted(session->trace->counts);

	for (unsigned i = 0; request->merge && i < counts->len; i++) {
		const char *call = ((const struct count *)counts->pdata[i])->call;

		if (policy_denies(request->stored, call))
			return fail(
				err, FAILURE_INPUT,
				"%s: it denies %s, which this run made; --merge lifts no denial",
				request->path, call);
	}
	return true;
}

static enum exit_status refuse(const struct request *request, struct verdict *verdict)
{
	g_autoptr(GString) text = g_string_new(NULL);
	const char *hint = "";

	for (unsigned i = 0; i < verdict->rules->len; i++) {
		const struct rule *rule = verdict->rules->pdata[i];

		if (rule->outcome == OUTCOME_FAIL && g_str_equal(rule->name, "exit"))
			hint = "; if it should end so, add --expect-exit";
	}
	verdict->only_counts = false;
	verdict_formats->write(verdict, text);
	fputs(text->str, stderr);
	command_say("that was not a good run, so no policy was %s%s",
		    request->diff ? "compared" : "written", hint);
	return verdict_outcome(verdict) == OUTCOME_FAIL ? EXIT_FOUND : EXIT_INCONCLUSIVE;
}

/*
 * Only a second run shows which names are made up each time, and what is done to the first one's
 * files. It is not risked if the first changed anything but files.
 */
static struct needs *run_again(const struct request *request, const struct needs *needs)
{
	g_autoptr(GPtrArray) unmet = needs_unmet(needs, NEED_WRITE, request->stored);
	struct subject subject = request->options.subject;
	g_autoptr(Session) session = NULL;

	if (!unmet->len || needs->texts[NEED_CHANGE]->len || subject.logs || subject.attach)
		return NULL;
	command_say("running it again, to see which names change");
	subject.witness = (struct witness){ 0 };

	g_autoptr(Verdict) verdict = gate_run(request->asked, &subject, &session, NULL);
	g_autoptr(Needs) again = needs_take(verdict);
	if (verdict_outcome(verdict) == OUTCOME_PASS)
		return g_steal_pointer(&again);
	command_say("the second run was not a good one, so only the first is recorded");
	return NULL;
}

static void say_lines(const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

	for (char **line = lines; *line; line++)
		if (**line)
			command_say("%s", *line);
}

static enum exit_status compare(const struct request *request, const struct recording *recording,
				const struct revision *revision, GError **err)
{
	g_autofree char *gains = record_gains(request->stored, recording, revision);
	g_autofree char *surplus = record_surplus(request->stored, recording);
	g_autofree char *lines = g_strconcat(gains, surplus, NULL);
	bool needed = revision_is_needed(revision);

	if (!save(NULL, lines, err))
		return EXIT_INCONCLUSIVE;
	command_say(needed ? "the run needs more than %s allows; --merge adds that"
			   : "the run needs nothing that %s lacks",
		    request->path);
	return needed ? EXIT_FOUND : EXIT_CLEAN;
}

static void merge(const struct request *request, const struct recording *recording,
		  const struct revision *revision, GError **err)
{
	g_autofree char *gains = record_gains(request->stored, recording, revision);
	g_autofree char *policy =
		record_merge(request->old, request->stored, recording, revision, err);

	if (policy && g_str_equal(request->old, policy)) {
		command_say("%s fits this run already", request->path);
	} else if (policy && save(request->path, policy, err)) {
		say_lines(gains);
		command_say("widened %s", request->path);
	}
}

static enum exit_status deliver(const struct request *request, const struct recording *recording,
				GError **err)
{
	g_autoptr(Revision) revision = revision_new(request->stored, recording);
	g_autofree char *policy = request->old ? NULL : record_policy(recording, revision);

	for (unsigned i = 0; i < revision->notes->len; i++)
		say_lines(revision->notes->pdata[i]);
	if (request->diff)
		return compare(request, recording, revision, err);
	if (request->old)
		merge(request, recording, revision, err);
	else if (save(request->output, policy, err) && !output_is_stdout(request->output))
		command_say("wrote %s", request->output);
	return EXIT_CLEAN;
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_auto(Request) request = { SUBJECT_OPTIONS_INIT, .stored = policy_new(),
				    .asked = policy_new() };
	struct subject *subject = &request.options.subject;
	g_autoptr(Session) session = NULL;

	if (!parse(&request, command, argc, argv, err) || !read_stored(&request, err) ||
	    !prepare_run(&request, err))
		return EXIT_CLEAN;

	g_autoptr(Catalog) catalog = request.seed_path ? catalog_load(true, NULL, err) : NULL;
	g_autoptr(Transcript) transcript = catalog ? transcript_new(catalog) : NULL;
	if (request.seed_path && (!transcript || !prepare_transcript(subject, transcript, err)))
		return EXIT_USAGE;

	g_autoptr(Verdict) verdict = gate_run(request.asked, subject, &session, err);
	if (!verdict || !check_denials(&request, session, err))
		return EXIT_USAGE;

	g_autoptr(Needs) needs = needs_take(verdict);
	if (revision_lists_calls(request.stored) && trace_gap(session->trace, SIGHT_KINDS))
		rule_needs(verdict_add(verdict, "allow"), session->trace, SIGHT_KINDS);
	if (verdict_outcome(verdict) != OUTCOME_PASS)
		return refuse(&request, verdict);
	if (transcript && !save_transcript(request.seed_path, transcript, err))
		return EXIT_INCONCLUSIVE;

	g_autoptr(Needs) again = run_again(&request, needs);
	return deliver(&request,
		       &(struct recording){ session, needs, again, request.path, request.presets },
		       err);
}

const struct command command_record = {
	"record",
	"[options] -- COMMAND...\n"
	"       trapline record [options] --attach PID [-- LOAD_COMMAND...]\n"
	"       trapline record [options] --from STRACE_LOG...",
	"write a policy from a good run of a program",
	"  trapline record -o server.yaml --load http://127.0.0.1:8080/ -- ./server\n"
	"  trapline record -o tool.yaml --merge -- ./tool --other-mode\n"
	"  trapline record -o dry-run.yaml --preset dry-run -- ./install.sh --dry-run\n"
	"  trapline record --diff tool.yaml -- ./tool\n"
	"  trapline record -o tool.yaml --program tool.prog -- ./tool\n",
	run,
};
