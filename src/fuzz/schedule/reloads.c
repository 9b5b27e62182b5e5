#include "fuzz/schedule/reloads.h"

#include "fuzz/tuning.h"
#include "prog/core/arg.h"
#include "prog/core/layout.h"
#include "prog/core/results.h"

const struct syscall *reloads_find_call(const struct catalog *catalog,
					const struct call_filter *filter)
{
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		if (syscall->from_user && syscall->leaves & WIRE_LEAVES_MODULES &&
		    !selection_excludes(filter, syscall))
			return syscall;
	}
	return NULL;
}

static struct prog *make_program(const struct syscall *reload, const struct choice_table *table,
				 struct rng *rng)
{
	g_autoptr(Prog) first = prog_generate_call(table, rng, reload);
	struct prog *prog = prog_generate(table, rng, PROGRAM_LENGTH);
	struct call *call = call_copy(prog, first->calls[first->length - 1]);

	results_renew(prog, call);
	prog_insert(prog, 0, call);
	layout_finish(prog);
	return prog;
}

struct prog *reloads_next(struct reloads *reloads, const struct syscall *reload,
			  const struct choice_table *table, struct rng *rng, double now)
{
	const bool is_first = !reloads->due;

	if (now < reloads->due)
		return NULL;
	reloads->due = now + (reloads->next_nth ? CHECKS_RELOAD_EVERY_S
			      : is_first        ? RELOAD_FIRST_S
						: RELOAD_EVERY_S);
	if (is_first)
		return NULL;

	struct prog *prog = make_program(reload, table, rng);
	prog->calls[0]->fail_nth = reloads->next_nth;
	if (reloads->next_nth)
		reloads->next_nth = (reloads->next_nth + 1) % (CHECKS_MAX_FAIL_NTH + 1);
	return prog;
}

void reloads_see(struct reloads *reloads, const struct job *job)
{
	if (job->results->checked.allocations < job->prog->calls[0]->fail_nth)
		reloads->next_nth = 0;
}
