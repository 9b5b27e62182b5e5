#include "gate/rules/unseen.h"

#include "arch/arch.h"
#include "gate/calls/effects.h"
#include "gate/policy/allowances.h"

static bool is_io_uring(const char *call)
{
	return g_str_has_prefix(call, "io_uring_");
}

void unseen_want_io_uring(struct sink *sink)
{
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (abi_name(slot) && is_io_uring(abi_name(slot)))
			sink->wants[slot] |= WANT_COUNT;
}

static bool is_unknown(const char *call)
{
	return !abi_knows(call);
}

static const struct count *first_success(const struct session *session,
					 bool (*wanted)(const char *call))
{
	g_autoptr(GPtrArray) counts = counts_sorted(session->trace->counts);

	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		if (count->made > count->failed && wanted(count->call))
			return count;
	}
	return NULL;
}

/* Whether all that the run did through io_uring was seen, and was epoll_ctl, as in libuv. */
static bool ring_only_polls(const struct session *session)
{
	const struct trace *trace = session->trace;
	const struct count *registered = counts_find(trace->counts, "io_uring_register");

	return trace->ring_epoll_ctl && !trace->ring_other && !session->had_polled_ring &&
	       !(registered && registered->made > registered->failed);
}

void unseen_check_io_uring(const struct session *session, struct rule *rule)
{
	if (!ring_only_polls(session))
		unseen_check_any_io_uring(session, rule);
}

void unseen_check_any_io_uring(const struct session *session, struct rule *rule)
{
	const struct count *count = first_success(session, is_io_uring);
	g_autofree char *who = count ? finding_process(&count->first) : g_strdup("the process");

	if (count || session->had_io_uring)
		rule_decide(
			rule, OUTCOME_INCONCLUSIVE,
			"%s uses io_uring, whose work is done without system calls; turn that off "
			"for this run",
			who);
}

static void doubt_unknown(const struct count *count, struct rule *rule)
{
	rule_decide(rule, OUTCOME_INCONCLUSIVE,
		    "%s succeeded, and is newer than this trapline, which cannot tell what it did",
		    count->call);
}

void unseen_check_unknown_calls(const struct session *session, struct rule *rule)
{
	const struct count *count = first_success(session, is_unknown);

	if (count)
		doubt_unknown(count, rule);
}

void unseen_check_left_out(const struct trace *trace, bool (*turns_on)(const void *, const char *),
			   const void *data, struct rule *rule)
{
	char spare[ABI_NAME_SIZE];

	for (unsigned slot = 0; slot < SLOT_FAR; slot++) {
		const char *call = abi_spell(slot, abi_number(slot), spare);

		if (trace->left_out[slot] && !counts_is_kernels_own(call) && turns_on(data, call)) {
			rule_decide(rule, OUTCOME_INCONCLUSIVE, "%s may have gone uncounted: %s",
				    call, trace->left_out[slot]);
			return;
		}
	}
}

void unseen_check_changes(const struct session *session, struct rule *rule)
{
	g_autoptr(GPtrArray) counts = counts_sorted(session->trace->counts);

	if (!allowances_has_change(session->policy, "io_uring_setup"))
		unseen_check_io_uring(session, rule);
	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];
		uint64_t effects = effects_possible(count->call);
		bool ring = effects == EFFECT_BIT(EFFECT_RING);

		if (count->made <= count->failed ||
		    (effects && (!ring || ring_only_polls(session))) ||
		    allowances_has_change(session->policy, count->call))
			continue;

		g_autofree char *fix =
			finding_fix("allow_changes", ring ? "@io_uring" : count->call);
		g_autofree char *who = finding_process(&count->first);
		rule_add_finding(rule, fix, "%s (not judged), first by %s", count->call, who);
		doubt_unknown(count, rule);
	}
}
