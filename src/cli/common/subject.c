#include "cli/common/subject.h"

#include "base/failure.h"

#include <errno.h>
#include <unistd.h>

void subject_options_clear(struct subject_options *options)
{
	g_strfreev(options->subject.logs);
	g_strfreev(options->headers);
}

bool subject_options_parse(struct subject_options *options, const struct command *command,
			   const struct flag *flags, int argc, char **argv, GError **err)
{
	struct subject *subject = &options->subject;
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
	if (subject->logs &&
	    (subject->attach || subject->command || options->url || options->load_command))
		return fail(err, FAILURE_INPUT,
			    "--from reads a run that is over, so it takes no command, --attach or "
			    "--load");
	if (!subject->logs && !subject->attach && !subject->command)
		return fail(err, FAILURE_INPUT,
			    "say what to watch: -- COMMAND, --attach PID or --from STRACE_LOG");
	if (options->url && (options->served != NOT_GIVEN || options->load_command ||
			     (subject->attach && subject->command)))
		return fail(err, FAILURE_INPUT,
			    "--load makes the load and counts it; leave out --served and the load "
			    "command");
	if (options->load_command && subject->attach && subject->command)
		return fail(err, FAILURE_INPUT,
			    "with --attach, the command after -- is the load; leave out "
			    "--load-command");
	return !options->body || !options->body_file ||
	       fail(err, FAILURE_INPUT, "give --body or --body-file, not both");
}

/* A load that is given here replaces the policy's, of whichever kind. */
static void drop_other_load(const struct subject_options *options, struct load_plan *load)
{
	const struct subject *subject = &options->subject;
	bool replaced = subject->logs || (subject->attach && subject->command);

	if (replaced || options->served != NOT_GIVEN)
		g_clear_pointer(&load->url, g_free);
	if (replaced)
		g_clear_pointer(&load->command, g_free);
}

static bool apply_texts(const struct subject_options *options, struct load_plan *load, GError **err)
{
	const struct setting {
		const char *flag;
		plan_setter *set;
		const char *text;
		bool for_http;
	} settings[] = {
		{ "load", plan_set_url, options->url, false },
		{ "load-command", plan_set_command, options->load_command, false },
		{ "method", plan_set_method, options->method, true },
		{ "body", plan_set_body, options->body, true },
		{ "body-file", plan_set_body_file, options->body_file, true },
		{ "ca-file", plan_set_ca_file, options->ca_file, true },
		{ "unix-socket", plan_set_unix_socket, options->unix_socket, true },
		{ "min-served", plan_set_min_served, options->min_served, true },
	};

	for (const struct setting *each = settings; each < settings + G_N_ELEMENTS(settings);
	     each++) {
		if (each->text && each->for_http && !load->url)
			return fail(err, FAILURE_INPUT,
				    "--%s needs --load URL, such as http://localhost/", each->flag);
		if (each->text && !each->set(load, each->text, err)) {
			g_prefix_error(err, "--%s: ", each->flag);
			return false;
		}
	}
	return true;
}

/* They join the policy's, and replace any that has the same name. */
static bool apply_headers(char *const *headers, struct load_plan *load, GError **err)
{
	if (headers && !load->url)
		return fail(err, FAILURE_INPUT, "--header needs --load URL");
	for (char *const *header = headers; header && *header; header++)
		plan_drop_header(load, *header);
	for (char *const *header = headers; header && *header; header++) {
		if (!plan_add_header(load, *header, err)) {
			g_prefix_error(err, "--header: ");
			return false;
		}
	}
	return true;
}

static bool apply_load(const struct subject_options *options, struct policy *policy, GError **err)
{
	struct load_plan *load = &policy->load;

	drop_other_load(options, load);
	if (!apply_texts(options, load, err) || !apply_headers(options->headers, load, err))
		return false;
	if (load->url && load->ca_file && access(load->ca_file, R_OK))
		return fail(err, FAILURE_INPUT, "cannot read the CA file %s: %s", load->ca_file,
			    g_strerror(errno));
	if (options->served != NOT_GIVEN)
		policy->served = options->served;
	if (!load->url && (options->requests || options->connections))
		return fail(err, FAILURE_INPUT,
			    "--requests and --connections need --load URL; for a load of your own, "
			    "give --served N");
	if (options->requests || !load->requests)
		load->requests = options->requests ?: PLAN_DEFAULT_REQUESTS;
	if (options->connections)
		load->connections = options->connections;
	if (options->retries != NOT_GIVEN)
		load->retries = options->retries;
	load->no_sockets |= options->no_sockets;
	if (policy->budgets->len && !load->url && policy->served == POLICY_UNSET)
		return fail(err, FAILURE_INPUT, "a budget is per served request; add %s--served N",
			    load->command ? "" : "--load URL, or ");
	return true;
}

bool subject_options_apply(const struct subject_options *options, struct policy *policy,
			   GError **err)
{
	const struct subject *subject = &options->subject;

	if (options->expect_exit != NOT_GIVEN)
		policy->expect_exit = options->expect_exit;
	if (options->timeout)
		policy->timeout = options->timeout;
	if (options->settle)
		policy->settle = options->settle;
	if (policy->block && (subject->logs || subject->attach))
		return fail(err, FAILURE_INPUT, "--block needs a command that the gate launches");
	if (policy->block && subject->tracer == TRACER_EBPF)
		return fail(err, FAILURE_INPUT,
			    "eBPF cannot refuse a call; --block needs --tracer ptrace");
	return apply_load(options, policy, err);
}
