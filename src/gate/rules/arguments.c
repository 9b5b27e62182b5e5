/*
 * The rules on socket families, ioctls and clone flags. This also judges the denials that cover
 * only some uses of a call, as that of fork covers a clone that makes a process.
 */
#include "arch/arch.h"
#include "gate/calls/siblings.h"
#include "gate/rules/rule.h"
#include "gate/rules/unseen.h"

#include <errno.h>

struct arguments_rule {
	const struct policy *policy;
	GHashTable *partial; /* by call, its policy_partial_denials() */
	struct offences *denied, *by_kind[VALUE_KINDS];
};

static void close_rule(void *data)
{
	struct arguments_rule *rule = data;

	g_hash_table_unref(rule->partial);
	offences_free(rule->denied);
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		offences_free(rule->by_kind[kind]);
	g_free(rule);
}

static void *open_rule(const struct scope *scope, struct sink *sink)
{
	const struct policy *policy = scope->policy;
	struct arguments_rule *rule = g_new(struct arguments_rule, 1);

	*rule = (struct arguments_rule){
		.policy = policy,
		.partial = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						 (GDestroyNotify)g_ptr_array_unref),
		.denied = offences_new(),
	};
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		rule->by_kind[kind] = offences_new();
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		const char *call = abi_name(slot);
		g_autoptr(GPtrArray) partial = policy_partial_denials(policy, call);
		bool wanted = partial->len;

		if (wanted)
			g_hash_table_insert(rule->partial, (char *)call, g_steal_pointer(&partial));
		for (int kind = 0; kind < VALUE_KINDS; kind++)
			wanted |= values_call(&policy->values[kind], call) != NULL;
		if (wanted)
			sink->wants[slot] |= WANT_EVERY | WANT_COUNT;
	}
	if (values_are_ruled(&policy->values[VALUE_FAMILY]) ||
	    values_are_ruled(&policy->values[VALUE_IOCTL]))
		unseen_want_io_uring(sink);
	return rule;
}

/* @argument is 0 for the flags. An unknown one is a doubt, unless the kernel fared no better. */
static bool read_argument(const struct event *event, unsigned argument, struct offences *offences,
			  uint64_t *value)
{
	unsigned index = (argument ? argument : event->shape->flags) - 1;

	*value = argument ? event->arguments[index] : event->flags;
	if (!(event->unread & 1U << index))
		return true;
	if (offences && event->error != EFAULT)
		offences_doubt(offences, event,
			       "argument %u cannot be read; a log gives numbers with strace -X raw",
			       index + 1);
	return false;
}

static bool judge_sibling(const struct sibling *sibling, const struct event *event,
			  struct offences *offences)
{
	const struct condition *condition = sibling->condition;
	bool pointer = condition_is_on_pointer(condition);
	uint64_t value;

	if (!read_argument(event, condition->is_flags ? 0 : condition->argument,
			   pointer ? NULL : offences, &value)) {
		if (!pointer)
			return false;
		/* A log gives what it points to. */
		value = CONDITION_POINTER;
	}
	if (condition_holds(condition, value))
		return false;
	if (offences) {
		g_autofree char *what = g_strdup_printf("%s %s, which the denial of %s covers",
							event->call, sibling->when, sibling->of);

		offences_add(offences, what, finding_fix("deny_except", event->call), event);
	}
	return true;
}

static bool judge_value(const struct values *values, uint64_t value, const struct event *event,
			struct offences *offences)
{
	bool omitted = values_omit(values, value), denied = values_deny(values, value);

	if (offences && (omitted || denied)) {
		g_autofree char *name = values_name(values, value);

		offences_add(offences, name,
			     finding_list_fix(values->type->key, name, omitted, denied), event);
	}
	return omitted || denied;
}

static bool judge_values(const struct values *values, const struct event *event,
			 struct offences *offences)
{
	const struct value_call *call = values_call(values, event->call);
	uint64_t value = call ? call->implied : 0;
	bool forbidden = false;

	if (!call || (!value && !read_argument(event, call->argument, offences, &value)))
		return false;
	value &= call->judged;
	if (!values->type->flags)
		return judge_value(values, value, event, offences);
	for (uint64_t bit = 1; bit; bit <<= 1)
		forbidden |= value & bit && judge_value(values, bit, event, offences);
	return forbidden;
}

static bool judge_event(void *data, const struct event *event, bool after)
{
	struct arguments_rule *rule = data;
	const GPtrArray *partial = g_hash_table_lookup(rule->partial, event->call);
	bool forbidden = false;

	for (unsigned i = 0; partial && !forbidden && i < partial->len; i++)
		forbidden = judge_sibling(partial->pdata[i], event, after ? rule->denied : NULL);
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		forbidden |= judge_values(&rule->policy->values[kind], event,
					  after ? rule->by_kind[kind] : NULL);
	return forbidden;
}

static bool is_ruled(const void *values, const char *call)
{
	return values_call(values, call);
}

static bool is_partly_denied(const void *state, const char *call)
{
	return g_hash_table_contains(((const struct arguments_rule *)state)->partial, call);
}

/* A source that has only counts is enough, if those show that no call had such an argument. */
static void need_arguments(const struct trace *trace, bool (*judges)(const void *, const char *),
			   const void *data, struct rule *rule)
{
	g_autoptr(GPtrArray) counts = counts_sorted(trace->counts);

	rule_needs(rule, trace, SIGHT_CALLS | SIGHT_KINDS);
	unseen_check_left_out(trace, judges, data, rule);
	for (unsigned i = 0; i < counts->len; i++)
		if (judges(data, ((const struct count *)counts->pdata[i])->call))
			rule_needs(rule, trace, SIGHT_ARGUMENTS);
}

static void report(void *data, const struct session *session, struct verdict *verdict)
{
	const struct arguments_rule *state = data;

	for (unsigned i = 0; i < verdict->rules->len; i++) {
		struct rule *rule = verdict->rules->pdata[i];

		if (g_str_equal(rule->name, "deny")) {
			offences_report(state->denied, "call", rule);
			need_arguments(session->trace, is_partly_denied, state, rule);
		}
	}
	for (int kind = 0; kind < VALUE_KINDS; kind++) {
		const struct values *values = &state->policy->values[kind];
		g_autofree char *name = g_strdelimit(g_strdup(values->type->key), "_", ' ');
		struct rule *rule =
			values_are_ruled(values) ? verdict_add(verdict, "%s", name) : NULL;

		if (!rule)
			continue;
		offences_report(state->by_kind[kind], "value", rule);
		need_arguments(session->trace, is_ruled, values, rule);
		if (siblings_in_io_uring(values->type->calls->name))
			unseen_check_io_uring(session, rule);
		rule_decide(rule, OUTCOME_PASS, "no forbidden %s", values->type->noun);
	}
}

static bool is_set(const struct policy *policy)
{
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		if (values_are_ruled(&policy->values[kind]))
			return true;
	return policy->denied;
}

const struct rule_ops arguments_rule = {
	.is_set = is_set,
	.can_fail = policy_forbids_a_value,
	.open = open_rule,
	.close = close_rule,
	.judge = judge_event,
	.report = report,
};
