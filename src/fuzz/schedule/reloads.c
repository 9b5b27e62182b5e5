#include "fuzz/schedule/reloads.h"

#include "base/text/hex.h"
#include "fuzz/tuning.h"
#include "prog/core/arg.h"
#include "prog/core/layout.h"
#include "prog/core/results.h"
#include "prog/text/text.h"

#include <string.h>

const struct syscall *reloads_find_call(const struct catalog *catalog,
					const struct call_filter *filter)
{
	const struct syscall *found = catalog_find(catalog, "reload_module");

	for (size_t i = catalog_syscall_count(catalog); i--;) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		if (syscall->from_user && syscall->leaves & WIRE_LEAVES_MODULES)
			found = syscall;
	}
	return found && !selection_excludes(filter, found) ? found : NULL;
}

static void put_first(struct prog *prog, const struct prog *reload)
{
	struct call *call = call_copy(prog, reload->calls[reload->length - 1]);

	results_renew(prog, call);
	prog_insert(prog, 0, call);
	layout_finish(prog);
}

static void go_to_next_module(struct reloads *reloads)
{
	reloads->module++;
	reloads->nth = 0;
}

/* The load is not avoided after a crash, since its other allocations would go untried. */
static struct job *next_to_fail(struct reloads *reloads, const struct reload_spec *spec,
				struct prog *taken, double now)
{
	g_autoptr(Prog) prog = taken;
	g_autoptr(GString) text = g_string_new(spec->call->name);
	const size_t module = reloads->module;

	g_string_append(text, "(&AUTO=\"");
	hex_append(text, spec->modules[module], strlen(spec->modules[module]) + 1);
	g_string_append_printf(text, "\") (fail_nth: %u)", ++reloads->nth);

	g_autoptr(Prog) reload = prog_parse(spec->catalog, text->str, NULL);
	if (!reload || reloads->nth == CHECKS_MAX_LOAD_FAIL_NTH)
		go_to_next_module(reloads);
	if (!reload)
		return NULL;
	avoided_calls_remove(spec->avoided, prog, now);
	put_first(prog, reload);

	struct job *job = job_new(g_steal_pointer(&prog), WIRE_TRACE_NONE);
	job->owner = GSIZE_TO_POINTER(module + 1);
	return job;
}

struct job *reloads_next(struct reloads *reloads, const struct reload_spec *spec,
			 const struct choice_table *table, struct rng *rng, double now)
{
	const bool is_first = !reloads->due;
	const bool fails = spec->modules && spec->modules[reloads->module];

	if (!spec->call || !(fails || spec->call->from_user) || now < reloads->due)
		return NULL;
	reloads->due = now + (fails      ? CHECKS_RELOAD_EVERY_S
			      : is_first ? RELOAD_FIRST_S
					 : RELOAD_EVERY_S);
	if (is_first)
		return NULL;

	struct prog *prog = prog_generate(table, rng, PROGRAM_LENGTH);
	if (fails)
		return next_to_fail(reloads, spec, prog, now);

	g_autoptr(Prog) reload = prog_generate_call(table, rng, spec->call);
	put_first(prog, reload);
	avoided_calls_remove(spec->avoided, prog, now);
	return job_new(prog, WIRE_TRACE_NONE);
}

/* Or 0, if @job is not one for the current module. */
static unsigned nth_of(const struct reloads *reloads, const struct job *job)
{
	return GPOINTER_TO_SIZE(job->owner) == reloads->module + 1 ? job->prog->calls[0]->fail_nth
								   : 0;
}

void reloads_see(struct reloads *reloads, const struct job *job)
{
	if (job->results->checked.allocations < nth_of(reloads, job))
		go_to_next_module(reloads);
}

void reloads_retry(struct reloads *reloads, const struct job *job)
{
	if (nth_of(reloads, job))
		reloads->nth = MIN(reloads->nth, nth_of(reloads, job) - 1);
}
