#include "gate/gate.h"

#include "base/failure.h"
#include "cli/common/output.h"
#include "cli/common/subject.h"
#include "gate/output/formats.h"
#include "gate/policy/allowances.h"
#include "gate/rules/rules.h"

#include <stdio.h>

/* The options that add to the policy, in the order that they do. */
enum list {
	PRESETS,
	POLICIES,
	DENY,
	DENY_EXCEPT,
	ALLOW,
	ALLOW_FILES,
	BUDGETS,
	DENY_EXEC,
	ALLOW_EXEC,
	ALLOW_WRITES,
	ALLOW_CHANGES,
	ALLOW_SOCKETS,
	UNCHANGED,
	UNCHANGED_UNITS,
	OPTIONAL_UNITS,
	LIST_COUNT
};

/* An exception in a file would else undo the option, and nobody would know. */
static bool deny(struct policy *policy, const char *calls, GError **err)
{
	g_autoptr(Policy) alone = policy_new();

	if (!policy_deny(alone, calls, err))
		return false;
	if (!policy_forbids_a_call(alone))
		return fail(err, FAILURE_INPUT,
			    "--deny %s can never fail: no rule judges restart_syscall, and "
			    "socketcall and ipc count as the calls that they carry; name those",
			    calls);

	struct callset *none = alone->not_denied;
	alone->not_denied = policy->not_denied;
	bool counts = policy_forbids_a_call(alone);
	alone->not_denied = none;
	return counts ? policy_deny(policy, calls, err)
		      : fail(err, FAILURE_INPUT,
			     "--deny %s can never fail, since the policy's deny_except lifts it",
			     calls);
}

static policy_adder *const adders[LIST_COUNT] = {
	[PRESETS] = policy_add_preset,
	[POLICIES] = policy_add_file,
	[ALLOW] = policy_allow,
	[ALLOW_FILES] = policy_allow_file,
	[DENY] = deny,
	[DENY_EXCEPT] = policy_deny_except,
	[BUDGETS] = policy_add_budget,
	[DENY_EXEC] = policy_deny_exec,
	[ALLOW_EXEC] = policy_allow_exec,
	[ALLOW_WRITES] = policy_allow_write,
	[ALLOW_CHANGES] = allowances_add_change,
	[ALLOW_SOCKETS] = allowances_add_socket,
	[UNCHANGED] = policy_add_unchanged,
	[UNCHANGED_UNITS] = policy_add_unit,
	[OPTIONAL_UNITS] = policy_add_optional_unit,
};

struct request {
	struct subject_options options;
	char **lists[LIST_COUNT];
	char **values[VALUE_KINDS][LIST_KINDS], **paths[LIST_KINDS];
	bool block, pass_exit;
	int format;
	const char *output;
};
typedef struct request Request;

static void request_clear(struct request *request)
{
	subject_options_clear(&request->options);
	for (int i = 0; i < LIST_COUNT; i++)
		g_strfreev(request->lists[i]);
	for (int list = 0; list < LIST_KINDS; list++) {
		g_strfreev(request->paths[list]);
		for (int kind = 0; kind < VALUE_KINDS; kind++)
			g_strfreev(request->values[kind][list]);
	}
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

/* The commas in braces part no paths. */
static bool read_patterns(const struct flag *flag, const char *text, enum pattern_use use,
			  GError **err)
{
	g_auto(GStrv) paths = *text ? pattern_paths(text, "", use, err) : NULL;

	for (char **path = paths; paths && *path; path++)
		if (!flag_paths(flag, *path, err))
			return false;
	return *text ? paths != NULL : flag_paths(flag, text, err);
}

static bool flag_forbidden_paths(const struct flag *flag, const char *text, GError **err)
{
	return read_patterns(flag, text, PATTERN_FORBIDS, err);
}

static bool flag_excused_paths(const struct flag *flag, const char *text, GError **err)
{
	return read_patterns(flag, text, PATTERN_EXCUSES, err);
}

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
		{ "deny", 0, "CALLS", "never these calls, or others that do the same", flag_list,
		  .place = &lists[DENY] },
		{ "deny-except", 0, "CALLS", "exceptions to that", flag_list,
		  .place = &lists[DENY_EXCEPT] },
		{ "allow-socket-family", 0, "NAMES",
		  "only sockets of these families, such as AF_UNIX", flag_texts,
		  .place = &request->values[VALUE_FAMILY][LIST_ALLOW] },
		{ "deny-socket-family", 0, "NAMES", "never a socket of these", flag_texts,
		  .place = &request->values[VALUE_FAMILY][LIST_DENY] },
		{ "allow-ioctl", 0, "NAMES", "only these commands of ioctl, such as TCGETS",
		  flag_texts, .place = &request->values[VALUE_IOCTL][LIST_ALLOW] },
		{ "deny-ioctl", 0, "NAMES", "never these", flag_texts,
		  .place = &request->values[VALUE_IOCTL][LIST_DENY] },
		{ "allow-clone-flag", 0, "NAMES", "only these flags of clone and unshare",
		  flag_texts, .place = &request->values[VALUE_CLONE][LIST_ALLOW] },
		{ "deny-clone-flag", 0, "NAMES", "never these, such as CLONE_NEWUSER", flag_texts,
		  .place = &request->values[VALUE_CLONE][LIST_DENY] },
		{ "allow-path", 0, "PATH", "only paths that lead to or into these",
		  flag_excused_paths, .place = &request->paths[LIST_ALLOW] },
		{ "deny-path", 0, "PATH", "never one that does", flag_forbidden_paths,
		  .place = &request->paths[LIST_DENY] },
		{ "budget", 0, "'CALLS<=N'", "at most N for each served request", flag_list,
		  .place = &lists[BUDGETS] },
		{ "deny-exec", 0, "RULE", "never run 'PROGRAM [VERB|VERB...]'", flag_texts,
		  .place = &lists[DENY_EXEC] },
		{ "allow-exec", 0, "RULE", "an exception to that, and to the preset", flag_texts,
		  .place = &lists[ALLOW_EXEC] },
		{ "allow-write", 0, "PATH", "a dry run may change this file or folder",
		  flag_excused_paths, .place = &lists[ALLOW_WRITES] },
		{ "allow-change", 0, "CHANGE", "and make this call, as in 'ioctl SIOCSIFMTU'",
		  flag_list, .place = &lists[ALLOW_CHANGES] },
		{ "allow-socket", 0, "SOCKET", "and talk to this daemon: PATH, @NAME or HOST:PORT",
		  flag_paths, .place = &lists[ALLOW_SOCKETS] },
		{ "unchanged", 0, "PATH", "this file or folder must stay as it is",
		  flag_forbidden_paths, .place = &lists[UNCHANGED] },
		{ "unchanged-unit", 0, "UNIT", "and so must this systemd unit", flag_texts,
		  .place = &lists[UNCHANGED_UNITS] },
		{ "unchanged-optional-unit", 0, "UNIT", "the same, but skipped without systemd",
		  flag_texts, .place = &lists[OPTIONAL_UNITS] },
		{ "block", 0, NULL, "refuse a forbidden call as well as reporting it", flag_switch,
		  .place = &request->block },
		{ "pass-exit", 0, NULL, "if every rule holds, exit as the command did", flag_switch,
		  .place = &request->pass_exit },
		SUBJECT_FLAGS(request->options),
		{ "format", 0, "NAME", formats, flag_choice, .place = &request->format,
		  .choices = (const char *const *)names->pdata },
		{ "output", 'o', "FILE", "write there, and the text to stderr", flag_text,
		  .place = &request->output },
		{ 0 },
	};

	return subject_options_parse(&request->options, command, flags, argc, argv, err) &&
	       output_check_not_input(request->output, request->options.subject.logs, err) &&
	       output_check_not_input(request->output, lists[POLICIES], err) &&
	       output_check_not_input(request->output, lists[ALLOW_FILES], err);
}

static bool add_arguments(const struct request *request, struct policy *policy, enum list_kind list,
			  GError **err)
{
	for (char **path = request->paths[list]; path && *path; path++)
		policy_list_path(&policy->paths[list], *path, err);
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		for (char **text = request->values[kind][list]; text && *text; text++)
			if (!values_add(&policy->values[kind], list, *text, err))
				return false;
	return true;
}

/* With no policy and no rule, the gate only counts. Anything else must be able to fail. */
static bool check_rules(const struct request *request, const struct policy *policy, GError **err)
{
	g_autofree char *files =
		request->lists[POLICIES] ? g_strjoinv(", ", request->lists[POLICIES]) : NULL;

	if (rules_can_fail(policy) || (!files && !rules_any(policy)))
		return true;
	return fail(err, FAILURE_INPUT,
		    "%s%s%s, so any program would pass; add a rule, such as `allow`, `deny` or "
		    "`extends: dry-run`",
		    files ? files : "", files ? ": " : "",
		    rules_any(policy) ? "the rules allow everything, or their exceptions undo them"
				      : "the policy has no rule");
}

/* An option that excepts something from a rule that is not there, or NULL. */
static const char *idle_exception(const struct request *request, const struct policy *policy)
{
	const struct {
		const char *option;
		enum list list;
		bool has_rule;
	} exceptions[] = {
		{ "--deny-except", DENY_EXCEPT, policy->denied },
		{ "--allow-exec", ALLOW_EXEC, policy_judges_execs(policy) },
		{ "--allow-write", ALLOW_WRITES, policy->deny_writes },
		{ "--allow-change", ALLOW_CHANGES, policy->deny_changes },
		{ "--allow-socket", ALLOW_SOCKETS, policy->deny_changes },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(exceptions); i++)
		if (request->lists[exceptions[i].list] && !exceptions[i].has_rule)
			return exceptions[i].option;
	return NULL;
}

static struct policy *make_policy(const struct request *request, GError **err)
{
	g_autoptr(Policy) policy = policy_new();

	for (int i = 0; i < LIST_COUNT; i++)
		for (char **text = request->lists[i]; text && *text; text++)
			if (!adders[i](policy, *text, err))
				return NULL;
	if (!add_arguments(request, policy, LIST_ALLOW, err) ||
	    !add_arguments(request, policy, LIST_DENY, err))
		return NULL;
	if (idle_exception(request, policy))
		return fail_null(err, FAILURE_INPUT,
				 "%s is an exception to a rule; add one, such as --preset dry-run",
				 idle_exception(request, policy));
	policy->block |= request->block;
	policy->pass_exit |= request->pass_exit;
	return subject_options_apply(&request->options, policy, err) &&
			       check_rules(request, policy, err)
		       ? g_steal_pointer(&policy)
		       : NULL;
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
	g_auto(Request) request = { .options = SUBJECT_OPTIONS_INIT };
	g_autoptr(Policy) policy =
		parse(&request, command, argc, argv, err) ? make_policy(&request, err) : NULL;
	/* Now, so that a bad path costs no run, and an old pass is gone if this run is killed. */
	g_autoptr(Output) output = policy ? output_open(request.output, err) : NULL;
	g_autoptr(Session) session = NULL;
	g_autoptr(GString) text = g_string_new(NULL);

	if (!output)
		return EXIT_CLEAN;
	request.options.subject.divert = request.format && output_is_stdout(request.output);

	g_autoptr(Verdict) verdict = gate_run(policy, &request.options.subject, &session, err);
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
