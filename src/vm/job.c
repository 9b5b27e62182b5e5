#include "vm/job.h"

struct job *job_new(struct prog *prog, enum wire_trace trace)
{
	struct job *job = g_malloc0(sizeof(*job) + prog_length(prog) * sizeof(*job->results));

	job->prog = prog;
	job->trace = trace;
	job->traced_call = WIRE_EVERY_CALL;
	job->edges = g_array_new(false, false, sizeof(uint64_t));
	return job;
}

void job_free(struct job *job)
{
	if (!job)
		return;
	prog_free(job->prog);
	g_array_unref(job->edges);
	g_free(job);
}
