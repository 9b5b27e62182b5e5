#include "gate/gate.h"

#include "base/failure.h"
#include "cli/output.h"
#include "cli/watching.h"
#include "gate/output/formats.h"

#include <stdio.h>

/* The options that add to the policy, in the order that they do. */
enum list {
	PRESETS,
	POLICIES,
	ALLOW,
	ALLOW_FILES,
	DENY,
	BUDGETS,
	DENY_EXEC,
	ALLOW_EXEC,
	ALLOW_WRITES,
	UNCHANGED,
	UNCHANGED_UNITS,
	LIST_COUNT
};

static bool (*const adders[LIST_COUNT])(struct policy *policy, const char *text, GError **err) = {
	[PRESETS] = policy_add_preset,
	[POLICIES] = policy_add_file,
	[ALLOW] = policy_allow,
	[ALLOW_FILES] = policy_allow_file,
	[DENY] = policy_deny,
	[BUDGETS] = policy_add_budget,
	[DENY_EXEC] = policy_deny_exec,
	[ALLOW_EXEC] = policy_allow_exec,
	[ALLOW_WRITES] = policy_allow_write,
	[UNCHANGED] = policy_watch_path,
	[UNCHANGED_UNITS] = policy_watch_unit,
};

struct request {
	struct watching watching;
	char **lists[LIST_COUNT];
	bool block, pass_exit;
	int format;
	const char *output;
};
typedef struct request Request;

static void request_clear(struct request *request)
{
	watching_clear(&request->watching);
	for (int i = 0; i < LIST_COUNT; i++)
		g_strfreev(request->lists[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool parse(struct request *request, const struct command *command, int argc, char **argv,
		  GError **err)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, true);
	char ***lists = request->lists;

	for (const struct verdict_format *each = verdict_formats; each->name; each++)
		g_ptr_array_add(names, (char *)each->name);
	g_autofree char *formats = g_strjoinv(", ", (char **)names->pdata);
	const struct flag flags[] = {
		{ "policy", 'p', "FILE", "rules in YAML; see `man trapline-policy`", flag_paths,
		  .place = &lists[POLICIES] },
		{ "preset", 0, "NAME", "dry-run: the command must change nothing", flag_list,
		  .place = &lists[PRESETS] },
		{ "allow", 0, "CALLS", "only these calls, or families such as @open", flag_list,
		  .place = &lists[ALLOW] },
		{ "allow-file", 0, "FILE", "the same, one a line, with # comments", flag_paths,
		  .place = &lists[ALLOW_FILES] },
		{ "deny", 0, "CALLS", "never these calls", flag_list, .place = &lists[DENY] },
		{ "budget", 0, "'CALLS<=N'", "at most N for each served request", flag_list,
		  .place = &lists[BUDGETS] },
		{ "deny-exec", 0, "RULE", "never run 'PROGRAM [VERB|VERB...]'", flag_texts,
		  .place = &lists[DENY_EXEC] },
		{ "allow-exec", 0, "RULE", "an exception to that, and to the preset", flag_list,
		  .place = &lists[ALLOW_EXEC] },
		{ "allow-write", 0, "PATH", "a dry run may change this file or folder", flag_paths,
		  .place = &lists[ALLOW_WRITES] },
		{ "unchanged", 0, "PATH", "this file or folder must stay as it is", flag_paths,
		  .place = &lists[UNCHANGED] },
		{ "unchanged-unit", 0, "UNIT", "and so must this systemd unit", flag_list,
		  .place = &lists[UNCHANGED_UNITS] },
		{ "block", 0, NULL, "refuse a forbidden call as well as reporting it", flag_switch,
		  .place = &request->block },
		{ "pass-exit", 0, NULL, "if every rule holds, exit as the command did", flag_switch,
		  .place = &request->pass_exit },
		WATCHING_FLAGS(request->watching),
		{ "format", 0, "NAME", formats, flag_choice, .place = &request->format,
		  .choices = (const char *const *)names->pdata },
		{ "output", 'o', "FILE", "write there, and the text to stderr", flag_text,
		  .place = &request->output },
		{ 0 },
	};

	return watching_parse(&request->watching, command, flags, argc, argv, err) &&
	       output_spares(request->output, request->watching.subject.logs, err) &&
	       output_spares(request->output, lists[POLICIES], err) &&
	       output_spares(request->output, lists[ALLOW_FILES], err);
}

static struct policy *make_policy(const struct request *request, GError **err)
{
	g_autoptr(Policy) policy = policy_new();

	for (int i = 0; i < LIST_COUNT; i++)
		for (char **text = request->lists[i]; text && *text; text++)
			if (!adders[i](policy, *text, err))
				return NULL;
	if ((request->lists[ALLOW_WRITES] && !policy->deny_writes) ||
	    (request->lists[ALLOW_EXEC] && !policy_judges_execs(policy)))
		return fail_null(err, FAILURE_INPUT,
				 "--allow-write and --allow-exec are exceptions to a rule; add "
				 "one, such as --preset dry-run");
	policy->block |= request->block;
	policy->pass_exit |= request->pass_exit;
	return watching_apply(&request->watching, policy, err) ? g_steal_pointer(&policy) : NULL;
}

/* Whoever reads the job's log sees why it is not green, wherever the result went. */
static void tell_log(const struct request *request, const struct verdict *verdict)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (!output_is_stdout(request->output)) {
		verdict_formats->write(verdict, text);
		fputs(text->str, stderr);
		return;
	}
	for (unsigned i = 0; verdict_outcome(verdict) == OUTCOME_INCONCLUSIVE; i++) {
		const struct rule *rule = verdict->rules->pdata[i];

		if (rule->outcome == OUTCOME_INCONCLUSIVE) {
			command_say("inconclusive: %s", rule->summary);
			return;
		}
	}
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_auto(Request) request = { .watching = WATCHING_INIT };
	g_autoptr(Policy) policy =
		parse(&request, command, argc, argv, err) ? make_policy(&request, err) : NULL;
	/* Now, so that a bad path costs no run, and an old pass is gone if this run is killed. */
	g_autoptr(Output) output = policy ? output_open(request.output, err) : NULL;
	g_autoptr(Session) session = NULL;
	g_autoptr(GString) text = g_string_new(NULL);

	if (!output)
		return EXIT_CLEAN;
	request.watching.subject.divert = request.format && output_is_stdout(request.output);

	g_autoptr(Verdict) verdict = gate_run(policy, &request.watching.subject, &session, err);
	if (!verdict)
		return EXIT_USAGE;
	verdict_formats[request.format].write(verdict, text);
	output_write(output, text, err);
	tell_log(&request, verdict);
	if (verdict_outcome(verdict) != OUTCOME_PASS)
		return verdict_outcome(verdict) == OUTCOME_FAIL ? EXIT_FOUND : EXIT_INCONCLUSIVE;
	return policy->pass_exit ? MAX(session->trace->exit_status, 0) : EXIT_CLEAN;
}

const struct command command_gate = {
	"gate",
	"[options] -- COMMAND...\n"
	"       trapline gate [options] --attach PID [-- LOAD_COMMAND...]\n"
	"       trapline gate [options] --from STRACE_LOG...",
	"fail if a program makes a call, or a change, that its policy forbids",
	"  trapline gate --preset dry-run -- ./install.sh --dry-run\n"
	"  trapline gate --allow-file calls.txt --budget '@open<=1' \\\n"
	"      --attach \"$(cat nginx.pid)\" --load http://127.0.0.1:8080/\n"
	"  trapline gate --format json -- ls    only count the calls\n",
	run,
};
