/*
 * The rules that every run is held to: the tracer saw it ("trace"), it served its load ("load"),
 * and it ended well ("exit").
 */
#include "gate/rules/rule.h"
#include "gate/rules/unseen.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

static void judge_trace(const struct trace *trace, struct verdict *verdict)
{
	struct rule *rule = verdict_add(verdict, "trace");

	rule_needs(rule, trace, SIGHT_CALLS);
	for (unsigned i = 0; i < trace->gaps->len; i++) {
		const struct gap *gap = &g_array_index(trace->gaps, struct gap, i);

		if (gap->hides & SIGHT_CALLS && gap->cause != trace_gap(trace, SIGHT_CALLS))
			rule_add_finding(rule, NULL, "%s", gap->cause);
	}
	if (trace->partial)
		rule_decide(rule, OUTCOME_PASS, "%s saw every call that the rules need",
			    trace->source);
	rule_decide(rule, OUTCOME_PASS, "%s saw " COUNTED("call"), trace->source,
		    PLURAL(counts_total(trace->counts)));
}

static void add_crash(const struct crash *crash, struct rule *rule)
{
	g_autofree char *who = finding_process(&crash->process);
	const char *fix = "load: {allow_crashes: true}";

	if (WIFSIGNALED(crash->status))
		rule_add_finding(rule, fix, "%s was killed by SIG%s", who,
				 sigabbrev_np(WTERMSIG(crash->status)) ?: "RT");
	else
		rule_add_finding(rule, fix, "%s exited with %d", who, WEXITSTATUS(crash->status));
}

static void judge_life(const struct session *session, struct rule *rule)
{
	const struct policy *policy = session->policy;
	const struct tally *tally = &session->tally;
	/* The policy may say that a launched server is to end, and how. */
	bool as_stated = !session->subject->attach && session->has_status &&
			 session->trace->exit_status == policy->expect_exit;
	unsigned crashes = 0;

	if (policy->load.allow_crashes)
		return;
	for (unsigned i = 0; i < session->crashes->len; i++) {
		const struct crash *crash = &g_array_index(session->crashes, struct crash, i);

		if (as_stated && trace_exit_status(crash->status) == policy->expect_exit)
			continue;
		add_crash(crash, rule);
		crashes++;
	}
	if (crashes) {
		rule_decide(rule, OUTCOME_FAIL, "the server crashed during the load");
	} else if (session->server_ended && !as_stated && tally->answered == tally->served) {
		/* Had others answered, it would have been a worker that was replaced. */
		rule_decide(rule, OUTCOME_FAIL, "the server did not outlast the load");
		rule_add_finding(rule, "load: {allow_crashes: true}",
				 "it ended, or stopped listening");
	}
}

static void judge_requests(const struct load_plan *plan, const struct tally *tally,
			   unsigned warm_ups, struct rule *rule)
{
	uint64_t failed = tally->sent - tally->answered, foreign = tally->answered - tally->served;
	unsigned share = tally->sent ? tally->served * PLAN_WHOLE_SHARE / tally->sent : 0;
	g_autofree char *lower = plan_share_text(share);
	g_autofree char *fix = share ? g_strdup_printf("load: {min_served: %s}", lower) : NULL;
	g_autoptr(GString) sum = g_string_new(NULL);
	enum outcome outcome = OUTCOME_INCONCLUSIVE;

	if (tally->taken && !plan_is_enough(plan, tally->answered, tally->sent))
		outcome = OUTCOME_FAIL;
	else if (tally->served && plan_is_enough(plan, tally->served, tally->sent))
		outcome = OUTCOME_PASS;
	g_string_printf(sum,
			"%" PRIu64 " of " COUNTED("request") " served, on " COUNTED("connection"),
			tally->served, PLURAL(tally->sent), PLURAL(tally->connections));
	if (warm_ups)
		g_string_append_printf(sum, ", with " COUNTED("round") " to warm up",
				       PLURAL(warm_ups));
	if (failed || foreign)
		g_string_append_printf(sum, "; the first that was not: %s",
				       tally->fault ?: "a process that is not traced took it");
	if (outcome != OUTCOME_PASS && fix)
		rule_add_finding(rule, fix, COUNTED("request") " %s", PLURAL(failed ?: foreign),
				 failed ? "failed"
					: "went to a process that is not traced; attach to the "
					  "parent of the workers");
	rule_decide(rule, outcome, "%s", sum->str);
}

static void judge_part(const struct subject *subject, struct rule *rule)
{
	rule_decide(rule, OUTCOME_INCONCLUSIVE,
		    "%s took no part in the load: it was not seen to receive the requests",
		    subject->logs     ? "the process in the log"
		    : subject->attach ? "the traced process"
				      : "the command");
	rule_add_finding(rule, "load: {no_sockets: true}", "%s",
			 subject->logs
				 ? "check that the log is the server's, and record with "
				   "strace -f -yy"
				 : "check that it is the server, and that the load goes to it");
}

static void judge_load_command(const struct session *session, struct rule *rule)
{
	if (session->load_status == EXIT_UNKNOWN)
		rule_decide(rule, OUTCOME_INCONCLUSIVE, "%s",
			    session->load_fault ?: "no exit status was seen");
	else if (session->load_status)
		rule_decide(rule, OUTCOME_INCONCLUSIVE,
			    "the load command exited with %d, so its load may not have been served",
			    session->load_status);
	else
		rule_decide(rule, OUTCOME_PASS, "the load command exited with 0");
}

static void judge_status(const struct session *session, int expected, struct rule *rule)
{
	int status = session->trace->exit_status;
	g_autofree char *fix = g_strdup_printf("expect_exit: %d", status);

	if (trace_gap(session->trace, SIGHT_EXIT)) {
		rule_needs(rule, session->trace, SIGHT_EXIT);
	} else if (status == EXIT_UNKNOWN) {
		rule_decide(rule, OUTCOME_INCONCLUSIVE, "%s",
			    session->load_fault ?: "no exit status was seen");
	} else if (status == expected) {
		rule_decide(rule, OUTCOME_PASS, "the command exited with %d", status);
	} else {
		const char *signal = status > 128 ? sigabbrev_np(status - 128) : NULL;

		rule_decide(rule, OUTCOME_FAIL, "the command exited with %d, not %d", status,
			    expected);
		rule_add_finding(rule, fix, "exit status %d%s%s", status,
				 signal ? ", as after SIG" : "", signal ?: "");
	}
}

static bool passes_exit_on(const struct policy *policy, const struct session *session)
{
	return policy->expect_exit == POLICY_UNSET && policy->pass_exit &&
	       session->trace->exit_status != EXIT_UNKNOWN;
}

static void judge_load(const struct session *session, struct verdict *verdict)
{
	const struct policy *policy = session->policy;
	const struct subject *subject = session->subject;

	if (!session->http_load && !session->command_load && !session->took_no_part &&
	    (!session->crashes->len || policy->load.allow_crashes))
		return;

	struct rule *rule = verdict_add(verdict, "load");
	rule_needs(rule, session->trace, session->http_load ? SIGHT_END : SIGHT_EXIT);
	judge_life(session, rule);
	if (session->took_no_part || session->tally.served < session->tally.answered)
		unseen_check_io_uring(session, rule);
	if (session->http_load)
		judge_requests(&policy->load, &session->tally, session->warm_ups, rule);
	else if (session->command_load && subject->attach && policy->expect_exit != POLICY_UNSET)
		judge_status(session, policy->expect_exit, rule);
	else if (session->command_load && !(subject->attach && passes_exit_on(policy, session)))
		judge_load_command(session, rule);
	if (session->took_no_part && rule->outcome < OUTCOME_INCONCLUSIVE)
		judge_part(subject, rule);
	rule_decide(rule, OUTCOME_PASS, "the server outlasted the load");
}

static void judge_exit(const struct session *session, struct verdict *verdict)
{
	const struct policy *policy = session->policy;
	/* A server that the gate stopped itself has no status of its own. */
	bool may_lack =
		policy->expect_exit == POLICY_UNSET || session->http_load || session->command_load;

	if ((session->subject->attach && session->command_load) ||
	    (may_lack && !session->has_status) || passes_exit_on(policy, session))
		return;
	judge_status(session, MAX(policy->expect_exit, 0), verdict_add(verdict, "exit"));
}

static void report(G_GNUC_UNUSED void *state, const struct session *session,
		   struct verdict *verdict)
{
	for (unsigned i = 0; i < session->rounds->len; i++) {
		verdict->served += session_round(session, i)->served;
		verdict->connections += session_round(session, i)->connections;
	}
	judge_trace(session->trace, verdict);
	judge_load(session, verdict);
	judge_exit(session, verdict);
}

static bool can_fail(const struct policy *policy)
{
	return policy->load.url || policy->load.command || policy->expect_exit > 0;
}

const struct rule_ops run_rule = {
	.can_fail = can_fail,
	.report = report,
};
