#include "fuzz/schedule/sentinels.h"

void sentinels_init(struct sentinels *sentinels, const struct catalog *catalog,
		    const enum call_use *uses)
{
	sentinels->calls = g_ptr_array_new();
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++)
		if (catalog_syscall(catalog, i)->sentinel && uses[i] != CALL_UNUSED)
			g_ptr_array_add(sentinels->calls, (void *)catalog_syscall(catalog, i));
}

void sentinels_clear(struct sentinels *sentinels)
{
	g_clear_pointer(&sentinels->calls, g_ptr_array_unref);
}

struct job *sentinels_next(const struct sentinels *sentinels, struct sentinel_round *round,
			   const struct choice_table *choice_table, struct rng *rng)
{
	if (round->jobs_to_wait) {
		round->jobs_to_wait--;
		return NULL;
	}
	if (round->next >= sentinels->calls->len) {
		*round = (struct sentinel_round){ .jobs_to_wait = SENTINELS_EVERY };
		return NULL;
	}
	return job_new(
		prog_generate_call(choice_table, rng, sentinels->calls->pdata[round->next++]),
		WIRE_TRACE_NONE);
}

void sentinels_finish(struct sentinels *sentinels, const struct job *job)
{
	const struct syscall *call = prog_syscall(job->prog, prog_length(job->prog) - 1);

	if (sentinels->lost == call && !job->finished)
		g_ptr_array_remove(sentinels->calls, (void *)call);
	else if (sentinels->lost == call || !job->finished)
		sentinels->lost = job->finished ? NULL : call;
}
