#include "fuzz/schedule/stored.h"

#include "prog/text/text.h"

struct loading {
	const struct catalog *catalog;
	const struct enabled_calls *calls;
	struct corpus *corpus;
	struct triage *triage;
	bool is_steered;
	size_t set_aside;
};

static void load(const struct store_program *stored, void *data)
{
	struct loading *loading = data;
	g_autoptr(Prog) prog = prog_parse(loading->catalog, stored->text, NULL);
	enum admission admission = enabled_calls_admission(loading->calls, prog);

	if (admission != ADMISSION_NEW)
		loading->set_aside += admission == ADMISSION_NEVER;
	else if (stored->measured && stored->cost && !loading->is_steered)
		corpus_adopt(loading->corpus, prog, stored);
	else
		triage_add_stored(loading->triage, g_steal_pointer(&prog), stored);
}

size_t stored_programs_load(const struct run *run, const struct enabled_calls *calls,
			    struct corpus *corpus, struct triage *triage, bool is_steered)
{
	struct loading loading = { run->catalog, calls, corpus, triage, is_steered, 0 };

	store_each_program(run->store, load, &loading);
	return loading.set_aside;
}
