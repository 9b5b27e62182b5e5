#include "cli/watching.h"

#include "base/failure.h"

#define DEFAULT_REQUESTS 20

void watching_clear(struct watching *watching)
{
	g_strfreev(watching->subject.logs);
}

bool watching_parse(struct watching *watching, const struct command *command,
		    const struct flag *flags, int argc, char **argv, GError **err)
{
	struct subject *subject = &watching->subject;
	g_autoptr(GPtrArray) operands = g_ptr_array_new();

	if (!flags_parse_command(command, flags, argc, argv, operands, &subject->command, err))
		return false;
	if (operands->len && !subject->logs)
		return fail(err, FAILURE_INPUT,
			    "put -- before the command: trapline %s [options] -- %s", command->name,
			    (const char *)operands->pdata[0]);
	for (unsigned i = 0; i < operands->len; i++)
		if (!flag_paths(&(struct flag){ .place = &subject->logs }, operands->pdata[i], err))
			return false;
	if (subject->logs && (subject->attach || subject->command || watching->url))
		return fail(err, FAILURE_INPUT,
			    "--from reads a run that is over, so it takes no command, --attach or "
			    "--load");
	if (!subject->logs && !subject->attach && !subject->command)
		return fail(err, FAILURE_INPUT,
			    "say what to watch: -- COMMAND, --attach PID or --from STRACE_LOG");
	if (watching->url &&
	    (watching->served != NOT_GIVEN || (subject->attach && subject->command)))
		return fail(err, FAILURE_INPUT,
			    "--load makes the load and counts it; leave out --served and the load "
			    "command");
	if (watching->url && !plan_check_url(watching->url, err)) {
		g_prefix_error(err, "--load: ");
		return false;
	}
	return true;
}

static bool apply_load(const struct watching *watching, struct policy *policy, GError **err)
{
	const struct subject *subject = &watching->subject;
	struct load_plan *load = &policy->load;

	/* A load that is given here replaces the policy's, of whichever kind. */
	if (watching->url || watching->served != NOT_GIVEN || subject->logs ||
	    (subject->attach && subject->command)) {
		g_free(load->url);
		load->url = g_strdup(watching->url);
	}
	if (watching->served != NOT_GIVEN)
		policy->served = watching->served;
	if (!load->url && (watching->requests || watching->connections))
		return fail(err, FAILURE_INPUT,
			    "--requests and --connections need --load URL; for a load of your own, "
			    "give --served N");
	if (watching->requests || !load->requests)
		load->requests = watching->requests ? watching->requests : DEFAULT_REQUESTS;
	if (watching->connections)
		load->connections = watching->connections;
	if (policy->budgets->len && !load->url && policy->served == POLICY_UNSET)
		return fail(err, FAILURE_INPUT,
			    "a budget is per served request; add --load URL, or --served N");
	return true;
}

bool watching_apply(const struct watching *watching, struct policy *policy, GError **err)
{
	const struct subject *subject = &watching->subject;

	if (watching->expect_exit != NOT_GIVEN)
		policy->expect_exit = watching->expect_exit;
	if (watching->timeout)
		policy->timeout = watching->timeout;
	if (watching->settle)
		policy->settle = watching->settle;
	if (policy->block && (subject->logs || subject->attach))
		return fail(err, FAILURE_INPUT, "--block needs a command that the gate launches");
	if (policy->block && subject->tracer == TRACER_EBPF)
		return fail(err, FAILURE_INPUT,
			    "eBPF cannot refuse a call; --block needs --tracer ptrace");
	return apply_load(watching, policy, err);
}
