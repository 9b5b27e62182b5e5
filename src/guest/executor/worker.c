#include "guest/executor/worker.h"

#include "arch/guest.h"
#include "guest/cleanup/cleanup.h"
#include "guest/executor/disk_sender.h"
#include "guest/executor/executor.h"
#include "guest/executor/kcov.h"
#include "guest/executor/results.h"
#include "guest/pseudo/at_end.h"
#include "guest/runtime/isolate.h"
#include "guest/runtime/limits.h"
#include "guest/runtime/lockers.h"
#include "guest/runtime/tap.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

/* Bounds what piles up unseen, such as mappings that the kernel placed itself. */
#define PROGRAMS_PER_WORKER 2000
#define IDLE_POLL_US 500

/* Returns 0 or -1. */
static int enter_sandbox(enum wire_sandbox sandbox)
{
	if (sandbox == WIRE_SANDBOX_USERNS) {
		if (sandbox_userns())
			return -1;
		cleanup_keep_network(); /* above the limit on descriptors */
	}
	set_limits();
	return sandbox == WIRE_SANDBOX_NOBODY ? sandbox_nobody() : 0;
}

const char *worker_prepare(struct worker_plan *plan)
{
	int null = open("/dev/null", O_RDWR);
	cpu_set_t cpus;

	plan->cpu_count = sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 : CPU_COUNT(&cpus);
	if (cleanup_map_data())
		return "cannot map the data area";
	executor_catch_signals();
	for (unsigned lane = 0; lane < plan->start.lane_count; lane++)
		tap_create(lane);
	for (unsigned i = 0; plan->start.use_kcov && i < plan->start.lane_count * WIRE_LANE_THREADS;
	     i++)
		if (kcov_prepare(i, &plan->kcov_buffers[i]))
			return "cannot make KCOV's buffers: give more --memory, or fewer "
			       "--children";
	if (plan->start.use_kcov)
		plan->kcov_remote = kcov_start_remote();
	lockers_create();
	cleanup_keep_network();
	allow_locked_memory(); /* a worker in a user namespace cannot raise it */

	/* From here on nothing reaches the console, so no program can print a false report. */
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	close(null);
	return NULL;
}

static void report_done(struct wire_end *results, struct wire_done done)
{
	struct wire_done *out = results_reserve(results, WIRE_DONE, sizeof(done));

	done.record = out->record;
	*out = done;
	wire_publish(results);
}

void worker_report_death(struct wire_lane_ends *ends)
{
	struct wire_lane *lane = ends->lane;
	uint64_t now = arch_ticks(), ticks = now - lane->ended_at;

	if (!lane->started_job)
		return;
	/* Most that die were stuck, so all of the job's time counts as waiting. */
	ends->results.position = lane->results.written;
	report_done(&ends->results, (struct wire_done){ .job = lane->started_job,
							.worker_died = 1,
							.ticks = ticks,
							.blocked_ticks = ticks });
	lane->started_job = 0;
	lane->ended_at = now;
}

/* Adds the time spent waiting to @idle_ticks. The host keeps a job in place until it is done. */
static const struct wire_job *next_job(struct wire_lane_ends *ends, uint64_t *idle_ticks)
{
	for (;;) {
		struct wire_record head;
		const void *record;
		int got = wire_next(&ends->jobs, wire_load(&ends->lane->jobs.written), &head,
				    &record);

		if (got > 0 && head.kind == WIRE_JOB && head.size >= sizeof(struct wire_job))
			return record;
		/* If the ring is damaged, so are we: the host sees no results, and restarts us. */
		uint64_t since = arch_ticks();
		usleep(IDLE_POLL_US);
		*idle_ticks += arch_ticks() - since;
		ends->lane->progress++;
	}
}

void worker_run(const struct worker_plan *plan, unsigned lane)
{
	struct wire_lane_ends ends = wire_lane_ends(plan->shared, &plan->start, lane);
	const struct caller_plan caller = {
		plan->shared,         plan->board,        lane * WIRE_LANE_THREADS,
		plan->start.use_kcov, plan->kcov_buffers, plan->start.checks
	};
	struct executor executor;
	struct cleanup cleanup;
	cpu_set_t cpu;

	ends.jobs.position = ends.lane->jobs.read;
	ends.results.position = ends.lane->results.written;
	if (!ends.lane->ended_at)
		ends.lane->ended_at = arch_ticks();
	CPU_ZERO(&cpu);
	CPU_SET(lane % plan->cpu_count, &cpu);
	sched_setaffinity(0, sizeof(cpu), &cpu);
	setpgid(0, 0); /* a signal to its own group then reaches no other worker */
	for (unsigned i = 0; i < plan->start.lane_count * WIRE_LANE_THREADS; i++)
		if (i / WIRE_LANE_THREADS != lane)
			kcov_disown(plan->kcov_buffers[i]);
	cleanup_start(&cleanup, lane);
	disk_sender_start(&ends.results);
	if (enter_sandbox(plan->start.sandbox) ||
	    executor_start(&executor, &ends, &caller, plan->cpu_count))
		_exit(1);

	remote_start(&executor.remote, &executor.caller, &ends.results, plan->kcov_remote);

	for (int count = 1;; count++) {
		struct wire_done done = { 0 };
		const struct wire_job *job = next_job(&ends, &done.idle_ticks);

		if (remote_needs_new_worker(&executor.remote, job))
			_exit(0);
		done.job = ends.lane->started_job = job->id;
		wire_release(&ends.jobs);
		remote_begin(&executor.remote, job);
		unsigned leaves = executor_run(&executor, job);

		/* Closing a lingering socket blocks like any call. */
		waker_enter(&executor.waker, 0);
		remote_before_cleanup(&executor.remote);
		cleanup_close_descriptors(leaves);
		if (pseudo_has_work_at_end()) {
			waker_leave(&executor.waker);
			ends.lane->progress++;
			waker_enter(&executor.waker, job->program.timeout_ms * 1000);
			pseudo_end();
		}
		bool usable = cleanup_run(&cleanup, leaves) == 0;
		waker_leave(&executor.waker);
		remote_end(&executor.remote);
		done.has_grown = caller_tell_checks(&caller, WIRE_END_JOB, 0);

		uint64_t now = arch_ticks();
		done.ticks = now - ends.lane->ended_at;
		done.blocked_ticks = waker_take_blocked_ticks(&executor.waker);
		ends.lane->ended_at = now;
		report_done(&ends.results, done);
		ends.lane->started_job = 0;
		if (!usable || count == PROGRAMS_PER_WORKER)
			_exit(0);
	}
}
