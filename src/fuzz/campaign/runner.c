#include "fuzz/campaign/runner.h"

static void count_towards_limit(struct runner *runner, const struct job *job)
{
	size_t returned = 0;

	for (size_t i = 0; i < prog_length(job->prog); i++)
		returned += job->results[i].returned;
	runner->calls_begun -= prog_length(job->prog) - returned;
	runner->calls_made += returned;
	if (runner->calls_made >= runner->max_calls)
		run_end_fuzzing(runner->run);
}

static void take_back(struct runner_thread *thread, struct job *job, enum job_fate fate)
{
	struct runner *runner = thread->runner;

	if (scheduler_counts(job) && fate != JOB_UNTOUCHED)
		tally_add(thread->tally, job, runner->run);
	if (scheduler_counts(job) && runner->max_calls)
		count_towards_limit(runner, job);
	if (scheduler_counts(job) && job->edges->len) {
		RUN_LOCKED(runner->run);
		reach_check_see(runner->reach, job);
		seen_blocks_add(runner->seen, job);
	}
	scheduler_finish(thread->scheduler, job, fate);
}

static bool wants_more(const struct runner_thread *thread)
{
	const struct runner *runner = thread->runner;

	return run_is_fuzzing(runner->run) && !thread->is_outdated && !thread->is_spent &&
	       !thread->is_scan_due &&
	       (!runner->max_calls || runner->calls_begun < runner->max_calls);
}

static unsigned lane_count(const struct guest_end *end)
{
	return machine_spec(end->machine)->options->workers;
}

static bool check_outdated(const struct runner *runner, const struct launch *launch)
{
	RUN_LOCKED(runner->run);

	return launcher_is_outdated(runner->launcher, launch);
}

static bool moves_modules(const struct prog *prog)
{
	for (size_t i = 0; i < prog_length(prog); i++)
		if (prog_syscall(prog, i)->leaves & WIRE_LEAVES_MODULES)
			return true;
	return false;
}

static struct job *next_job(struct runner_thread *thread, const struct launch *launch)
{
	struct runner *runner = thread->runner;
	struct job *job = scheduler_next(thread->scheduler);

	/* A guest that lacks the late modules would take their calls for missing. */
	if (job && !scheduler_counts(job) &&
	    (thread->is_outdated = check_outdated(runner, launch))) {
		scheduler_finish(thread->scheduler, job, JOB_UNTOUCHED);
		return NULL;
	}
	if (job && scheduler_counts(job) && runner->max_calls)
		runner->calls_begun += prog_length(job->prog);
	if (!job || !moves_modules(job->prog))
		return job;
	job->trace = WIRE_TRACE_NONE;
	thread->last_job = job;
	thread->is_spent = true;
	return NULL;
}

/* Returns how many jobs it added. */
static unsigned fill(struct runner_thread *thread, const struct launch *launch,
		     const struct guest_end *end, unsigned depth)
{
	struct lanes *lanes = guest_lanes(end->guest);
	unsigned added = 0;

	for (bool filled = true; filled;) {
		filled = false;
		for (unsigned lane = 0; lane < lane_count(end) && wants_more(thread); lane++) {
			struct job *job = lanes_has_room(lanes, lane, depth)
						  ? next_job(thread, launch)
						  : NULL;

			if (!job)
				continue;
			lanes_submit(lanes, lane, job);
			filled = true;
			added++;
		}
	}
	return added;
}

/* A job in which an oracle found a fault ends the history, and counts as lost. */
static void take_finished(struct runner_thread *thread, GQueue *finished, const GPtrArray *watches,
			  struct guest_end *end)
{
	struct runner *runner = thread->runner;
	size_t call;
	const struct job *faulted = guest_faulted_job(end->guest, &call);

	for (struct job *job; (job = g_queue_pop_head(finished));) {
		if (!end->faulted_call)
			history_add(&end->history, job);
		if (job == faulted)
			end->faulted_call = prog_syscall(job->prog, call);
		end->ran_nothing = false;
		if (steering_has_states(runner->steering)) {
			RUN_LOCKED(runner->run);
			steering_see(runner->steering, watches, job, run_seconds(runner->run));
		}
		take_back(thread, job, job == faulted ? JOB_LOST : JOB_FINISHED);
	}
}

/* The first job of each lane was running. The others can go to another guest. */
static void take_unfinished(struct runner_thread *thread, struct guest_end *end)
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
		take_back(thread, job, JOB_LOST);
		while ((job = lanes_take_unfinished(lanes, lane)))
			take_back(thread, job, JOB_UNTOUCHED);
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

static void begin_thread(struct runner_thread *thread)
{
	RUN_LOCKED(thread->runner->run);

	thread->scheduler = scheduler_add_local(thread->runner->scheduler);
	thread->tally = counters_add_tally(thread->runner->counters);
}

/* A program can leave the kernel in a state in which many later ones get stuck. */
static void note_stuck_worker(struct runner_thread *thread, double now)
{
	struct runner *runner = thread->runner;

	if (now - thread->first_stuck_at > RUNNER_STUCK_WINDOW_S || !thread->stuck_count) {
		thread->first_stuck_at = now;
		thread->stuck_count = 0;
	}
	if (++thread->stuck_count < RUNNER_MOST_STUCK || thread->is_spent)
		return;

	RUN_LOCKED(runner->run);
	runner->counters->stats.guest_restarts++;
	thread->is_spent = true;
}

static void note_work(struct runner_thread *thread, const struct guest_end *end,
		      const struct job *job)
{
	struct runner *runner = thread->runner;
	const double now = run_seconds(runner->run);

	if (end->ran_nothing && thread->last_work) {
		RUN_LOCKED(runner->run);
		runner->counters->restart_seconds += now - thread->last_work;
	}
	if (!end->ran_nothing && job->worker_died && now - thread->last_work > RUNNER_STUCK_S)
		note_stuck_worker(thread, now);
	thread->last_work = now;
}

/* Now and then, and never if it would have to wait. */
static void refresh(struct runner_thread *thread, const struct launch *launch)
{
	struct runner *runner = thread->runner;
	const int64_t now = g_get_monotonic_time();

	if (now < thread->refresh_due || !g_mutex_trylock(&runner->run->lock))
		return;
	thread->refresh_due = now + RUNNER_REFRESH_US;
	thread->is_outdated = launcher_is_outdated(runner->launcher, launch);
	scheduler_refresh(thread->scheduler);
	g_mutex_unlock(&runner->run->lock);
}

/* A thread's first guest has instrumented the code that runs most, since nothing was known yet. */
static void drop_known_blocks(struct runner_thread *thread, struct guest *guest, unsigned finished)
{
	if (thread->runner->by_blocks && thread->jobs < RUNNER_RETRANSLATE_AFTER &&
	    thread->jobs + finished >= RUNNER_RETRANSLATE_AFTER)
		guest_retranslate(guest);
	thread->jobs += finished;
}

/* A timer that the old module left running crashes only when it fires. */
static void await_aftermath(struct guest_end *end)
{
	for (int i = 0; i < RUNNER_AWAIT_US / RUNNER_POLL_US && end->state == GUEST_RUNNING; i++)
		end->state = guest_poll(end->guest, RUNNER_POLL_US, &(GQueue)G_QUEUE_INIT);
}

/* kmemleak needs an idle guest, and the history must still have the program that leaked. */
static void scan_if_due(struct runner_thread *thread, struct guest_end *end, bool is_idle)
{
	if (!guest_uses_kmemleak(end->guest))
		return;
	thread->is_scan_due = guest_now(end->guest) - thread->scanned_at > RUNNER_SCAN_US ||
			      end->history.count - thread->scanned_jobs > HISTORY_LENGTH / 2;
	if (!thread->is_scan_due || !is_idle)
		return;
	end->state = guest_find_leaks(end->guest);
	thread->is_scan_due = false;
	thread->scanned_at = guest_now(end->guest);
	thread->scanned_jobs = end->history.count;
}

/* Else the last programs would go unchecked. */
static void scan_at_end(struct runner_thread *thread, const struct launch *launch,
			struct guest_end *end, unsigned jobs_in_guest)
{
	while (end->state == GUEST_RUNNING && jobs_in_guest &&
	       !run_is_stopping(thread->runner->run)) {
		GQueue finished = G_QUEUE_INIT;

		end->state = guest_poll(end->guest, RUNNER_POLL_US, &finished);
		jobs_in_guest -= finished.length;
		take_finished(thread, &finished, launch->watches, end);
	}
	if (end->state != GUEST_RUNNING)
		take_unfinished(thread, end);
	else if (!jobs_in_guest)
		end->state = guest_find_leaks(end->guest);
}

void runner_drive(struct runner_thread *thread, const struct launch *launch, struct guest_end *end)
{
	double jobs_per_poll = 0;
	unsigned jobs_in_guest = 0;

	if (!thread->scheduler)
		begin_thread(thread);
	scheduler_begin_guest(thread->scheduler, machine_facts(end->machine)->operands);
	thread->is_outdated = check_outdated(thread->runner, launch);
	thread->is_spent = thread->is_scan_due = false;
	thread->scanned_at = guest_now(end->guest);
	thread->scanned_jobs = thread->stuck_count = 0;
	if (thread->runner->by_blocks)
		guest_count_blocks(end->guest);
	while (end->state == GUEST_RUNNING &&
	       (!(thread->is_outdated || thread->is_spent) || jobs_in_guest) &&
	       !may_leave(thread->runner, end->guest)) {
		GQueue finished = G_QUEUE_INIT;

		end->state = guest_poll(end->guest, RUNNER_POLL_US, &finished);
		const unsigned finished_count = finished.length;

		jobs_in_guest -= finished_count;
		jobs_per_poll += ((double)finished.length / lane_count(end) - jobs_per_poll) /
				 RUNNER_RATE_WINDOW;
		unsigned depth = MIN(RUNNER_MIN_DEPTH + RUNNER_POLLS_AHEAD * jobs_per_poll,
				     RUNNER_MAX_DEPTH);

		if (finished.length)
			note_work(thread, end, finished.head->data);
		take_finished(thread, &finished, launch->watches, end);
		refresh(thread, launch);
		drop_known_blocks(thread, end->guest, finished_count);
		if (end->state == GUEST_RUNNING)
			scan_if_due(thread, end, !jobs_in_guest);
		if (end->state != GUEST_RUNNING)
			take_unfinished(thread, end);
		else
			jobs_in_guest += fill(thread, launch, end, depth);
		if (end->state == GUEST_RUNNING && thread->last_job && !jobs_in_guest) {
			lanes_submit(guest_lanes(end->guest), 0,
				     g_steal_pointer(&thread->last_job));
			jobs_in_guest++;
		}
	}
	if (thread->last_job)
		take_back(thread, g_steal_pointer(&thread->last_job), JOB_UNTOUCHED);
	else if (thread->is_spent && end->state == GUEST_RUNNING)
		await_aftermath(end);
	if (end->state == GUEST_RUNNING && guest_uses_kmemleak(end->guest))
		scan_at_end(thread, launch, end, jobs_in_guest);

	RUN_LOCKED(thread->runner->run);
	scheduler_refresh(thread->scheduler);
}
