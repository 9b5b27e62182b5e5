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

void sentinels_restart(struct sentinels *sentinels)
{
	sentinels->next = sentinels->jobs_to_wait = 0;
}

struct job *sentinels_next(struct sentinels *sentinels, const struct choice_table *choice_table,
			   struct rng *rng)
{
	if (sentinels->jobs_to_wait) {
		sentinels->jobs_to_wait--;
		return NULL;
	}
	if (sentinels->next >= sentinels->calls->len) {
		sentinels->next = 0;
		sentinels->jobs_to_wait = SENTINELS_EVERY;
		return NULL;
	}
	return job_new(
		prog_generate_call(choice_table, rng, sentinels->calls->pdata[sentinels->next++]),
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
