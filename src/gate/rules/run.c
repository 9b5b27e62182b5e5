#include "gate/rules/run.h"

#include <inttypes.h>
#include <string.h>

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

static void judge_http_load(const struct session *session, struct verdict *verdict)
{
	struct rule *rule = verdict_add(verdict, "load");

	rule_needs(rule, session->trace, SIGHT_END);
	rule_decide(rule, verdict->served ? OUTCOME_PASS : OUTCOME_INCONCLUSIVE,
		    "%" PRIu64
		    " of " COUNTED("request") " served, on " COUNTED("connection") "%s%s",
		    verdict->served, PLURAL(session->sent), PLURAL(verdict->connections),
		    session->load_fault ? "; the first that was not: " : "",
		    session->load_fault ? session->load_fault : "");
}

static void judge_exit(const struct policy *policy, const struct subject *subject,
		       const struct session *session, struct verdict *verdict)
{
	bool stated = policy->expect_exit != POLICY_UNSET;
	int expected = stated ? policy->expect_exit : 0, status = session->trace->exit_status;

	/* A server that the gate stopped itself has no status of its own. */
	if (session->loaded && !session->has_status)
		return;
	if (!stated && (!session->has_status || (policy->pass_exit && status != EXIT_UNKNOWN)))
		return;

	struct rule *rule = verdict_add(verdict, subject->attach ? "load" : "exit");
	g_autofree char *fix = g_strdup_printf("expect_exit: %d", status);
	if (trace_gap(session->trace, SIGHT_EXIT)) {
		rule_needs(rule, session->trace, SIGHT_EXIT);
	} else if (status == EXIT_UNKNOWN) {
		rule_decide(rule, OUTCOME_INCONCLUSIVE, "%s",
			    subject->attach && session->load_fault ? session->load_fault
								   : "no exit status was seen");
	} else if (status == expected) {
		rule_decide(rule, OUTCOME_PASS, "the command exited with %d", status);
	} else if (subject->attach && !stated) {
		rule_decide(rule, OUTCOME_INCONCLUSIVE,
			    "the load command exited with %d, so its load may not have been served",
			    status);
	} else {
		const char *signal = status > 128 ? sigabbrev_np(status - 128) : NULL;

		rule_decide(rule, OUTCOME_FAIL, "the command exited with %d, not %d", status,
			    expected);
		rule_add_finding(rule, fix, "exit status %d%s%s", status,
				 signal ? ", as after SIG" : "", signal ?: "");
	}
}

void rules_judge_run(const struct policy *policy, const struct subject *subject,
		     const struct session *session, struct verdict *verdict)
{
	for (unsigned i = 0; i < session->rounds->len; i++) {
		verdict->served += g_array_index(session->rounds, struct round, i).served;
		verdict->connections += g_array_index(session->rounds, struct round, i).connections;
	}
	judge_trace(session->trace, verdict);
	if (session->loaded)
		judge_http_load(session, verdict);
	judge_exit(policy, subject, session, verdict);
}
