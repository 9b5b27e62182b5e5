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

struct prog *reloads_make_program(const struct syscall *reload, const struct choice_table *table,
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
