#include "fuzz/campaign/runner.h"

static void take_back(struct runner *runner, struct job *job, enum job_fate fate)
{
	if (scheduler_counts(job)) {
		runner->calls_in_guests -= prog_length(job->prog);
		if (fate != JOB_UNTOUCHED)
			counters_add(runner->counters, job, run_seconds(runner->run));
		reach_check_see(runner->reach, job);
	}
	scheduler_finish(runner->scheduler, job, fate);
	if (runner->max_calls && runner->counters->stats.calls >= runner->max_calls)
		run_end_fuzzing(runner->run);
}

static bool wants_more(const struct runner *runner)
{
	return run_is_fuzzing(runner->run) &&
	       (!runner->max_calls ||
		runner->counters->stats.calls + runner->calls_in_guests < runner->max_calls);
}

static unsigned lane_count(const struct guest_end *end)
{
	return machine_spec(end->machine)->options->workers;
}

/* Returns how many jobs it added. */
static unsigned fill(struct runner *runner, const struct guest_end *end, unsigned depth,
		     struct sentinel_round *round)
{
	struct lanes *lanes = guest_lanes(end->guest);
	unsigned added = 0;

	for (bool filled = true; filled;) {
		filled = false;
		for (unsigned lane = 0; lane < lane_count(end) && wants_more(runner); lane++) {
			struct job *job = lanes_has_room(lanes, lane, depth)
						  ? scheduler_next(runner->scheduler, round)
						  : NULL;

			if (!job)
				continue;
			if (scheduler_counts(job))
				runner->calls_in_guests += prog_length(job->prog);
			lanes_submit(lanes, lane, job);
			filled = true;
			added++;
		}
	}
	return added;
}

/* A job in which an oracle found a fault ends the history, and counts as lost. */
static void take_finished(struct runner *runner, GQueue *finished, const GPtrArray *watches,
			  struct guest_end *end)
{
	size_t call;
	const struct job *faulted = guest_faulted_job(end->guest, &call);

	for (struct job *job; (job = g_queue_pop_head(finished));) {
		if (!end->faulted_call)
			history_add(&end->history, job);
		if (job == faulted)
			end->faulted_call = prog_syscall(job->prog, call);
		end->ran_nothing = false;
		steering_see(runner->steering, watches, job, run_seconds(runner->run));
		take_back(runner, job, job == faulted ? JOB_LOST : JOB_FINISHED);
	}
}

/* The first job of each lane was running. The others can go to another guest. */
static void take_unfinished(struct runner *runner, struct guest_end *end)
{
	struct lanes *lanes = guest_lanes(end->guest);
	unsigned in_calls = 0;

	for (unsigned lane = 0; lane < lane_count(end); lane++) {
		struct job *job = lanes_take_unfinished(lanes, lane);

		if (!job)
			continue;
		if (job_running_call(job) >= 0) {
			end->last_call = prog_syscall(job->prog, job_running_call(job));
			end->running_call = in_calls++ ? NULL : end->last_call;
		}
		if (!end->faulted_call)
			history_add(&end->history, job);
		take_back(runner, job, JOB_LOST);
		while ((job = lanes_take_unfinished(lanes, lane)))
			take_back(runner, job, JOB_UNTOUCHED);
	}

	const struct prog *last = history_last(&end->history);
	if (!end->last_call && last && prog_length(last))
		end->last_call = prog_syscall(last, prog_length(last) - 1);
}

/* When the fuzzing ends, a silent guest is waited for, or a last hang would go unreported. */
static bool may_leave(struct runner *runner, struct guest *guest)
{
	if (!run_is_stopping(runner->run))
		return !run_is_fuzzing(runner->run) && guest_overdue_us(guest) < RUNNER_AWAIT_US;
	if (guest_overdue_us(guest) > RUNNER_DOUBT_US) {
		RUN_LOCKED(runner->run);
		runner->run->doubt = "it was stopped while a guest had given no result for seconds";
	}
	return true;
}

void runner_drive(struct runner *runner, const struct launch *launch, struct guest_end *end,
		  double *last_work)
{
	struct sentinel_round round = { 0 };
	double jobs_per_poll = 0;
	unsigned jobs_in_guest = 0;

	while (end->state == GUEST_RUNNING && !may_leave(runner, end->guest)) {
		GQueue finished = G_QUEUE_INIT;

		end->state = guest_poll(end->guest, RUNNER_POLL_US, &finished);
		jobs_in_guest -= finished.length;
		jobs_per_poll += ((double)finished.length / lane_count(end) - jobs_per_poll) /
				 RUNNER_RATE_WINDOW;
		unsigned depth = MIN(RUNNER_MIN_DEPTH + RUNNER_POLLS_AHEAD * jobs_per_poll,
				     RUNNER_MAX_DEPTH);

		RUN_LOCKED(runner->run);
		if (finished.length && end->ran_nothing && *last_work)
			runner->counters->restart_seconds += run_seconds(runner->run) - *last_work;
		if (finished.length)
			*last_work = run_seconds(runner->run);
		take_finished(runner, &finished, launch->watches, end);
		if (end->state != GUEST_RUNNING)
			take_unfinished(runner, end);
		else if (!launcher_is_outdated(runner->launcher, launch))
			jobs_in_guest += fill(runner, end, depth, &round);
		else if (!jobs_in_guest)
			return;
	}
}
