#include "repro/replay.h"

#include "base/failure.h"
#include "prog/core/tree.h"
#include "prog/minimise/dependencies.h"
#include "prog/select/unsupported.h"

#include <errno.h>
#include <poll.h>

#define POLL_US 2000
#define DEPTH 64

/* Even a script with no wait leaves a little to RCU and to other threads. */
#define SHORTEST_WAIT_MS 50

#define FILE_START_MS 5000
#define FILE_CALL_MS 100

struct replay {
	struct machine *machine;
	struct guest *guest;
	struct outcome *outcome;
	int64_t started_at;

	const struct script *script;
	int stub;
	size_t submitted, finished;
	int64_t finished_at; /* of the last job */
};

void outcome_clear(struct outcome *outcome)
{
	report_free(outcome->report);
	job_free(outcome->last_job);
	*outcome = (struct outcome){ 0 };
}

static int64_t ms_since(int64_t moment)
{
	return (g_get_monotonic_time() - moment) / G_TIME_SPAN_MILLISECOND;
}

/* Without the time that was stolen from the guest, which would leave a race fewer chances. */
static int64_t run_ms(const struct replay *replay)
{
	int64_t now = guest_now(replay->guest);

	return MAX(now - replay->started_at, 0) / G_TIME_SPAN_MILLISECOND;
}

static bool stopped(const struct replay *replay)
{
	return g_atomic_int_get(machine_spec(replay->machine)->stop);
}

static bool is_debugged(const struct replay *replay)
{
	return replay->script && replay->stub >= 0 &&
	       poll(&(struct pollfd){ replay->stub, POLLIN, 0 }, 1, 0) > 0;
}

static bool goes_on(const struct replay *replay)
{
	return replay->outcome->state == GUEST_RUNNING && !stopped(replay) && !is_debugged(replay);
}

static unsigned lane_count(const struct replay *replay)
{
	return machine_spec(replay->machine)->options->workers;
}

static bool has_more(const struct replay *replay)
{
	return !replay->submitted || replay->submitted % replay->script->steps->len ||
	       run_ms(replay) < replay->script->timing.repeat_ms;
}

static void submit(struct replay *replay)
{
	const struct script *script = replay->script;
	struct lanes *lanes = guest_lanes(replay->guest);

	while (has_more(replay)) {
		size_t index = replay->submitted % script->steps->len;
		const struct step *step = script_step(script, index);
		unsigned lane = step->worker % lane_count(replay);
		bool pausing = script->timing.pause_ms && index &&
			       (replay->finished < replay->submitted ||
				ms_since(replay->finished_at) < script->timing.pause_ms);

		if (pausing || !lanes_has_room(lanes, lane, DEPTH))
			return;
		struct job *job =
			job_new(prog_clone(step->prog),
				guest_instance(replay->guest)->plugin->streams ? WIRE_TRACE_FULL
									       : WIRE_TRACE_NONE);
		job->patience_us = script->timing.patience_ms * 1000;
		job->owner = GSIZE_TO_POINTER(++replay->submitted);
		lanes_submit(lanes, lane, job);
	}
}

static void note_blocked(struct outcome *outcome, const struct job *job)
{
	for (size_t i = 0; i < prog_length(job->prog); i++)
		outcome->blocked |= job->results[i].interrupted;
}

static void note_counts(struct outcome *outcome, const struct job *job)
{
	for (size_t i = 0; i < prog_length(job->prog); i++) {
		const union wire_checked *checked = &job->results[i].checked;

		if (job->prog->calls[i]->fail_nth)
			outcome->allocations = MAX(outcome->allocations, checked->allocations);
		if (job->prog->calls[i]->hold)
			outcome->points = MAX(outcome->points, checked->points);
	}
}

/* A last call may be the one that crashed, and fail now that it is mended; but not like this. */
static bool is_not_found(int error)
{
	return error == ENOENT || error == EAFNOSUPPORT;
}

/* Whatever its description, a call that finds no such thing leaves its users with nothing to do. */
static bool fails_later_calls(const struct prog *prog, size_t index, int error)
{
	struct dependencies dependencies;

	if (!is_not_found(error) && error != ENODEV && error != ENXIO && error != EPROTONOSUPPORT)
		return false;
	dependencies_find(&dependencies, prog);
	for (size_t i = index + 1; i < prog_length(prog); i++)
		if (dependencies.makers[i] >> index & 1)
			return true;
	return false;
}

static void note_obstacles(struct replay *replay, const struct job *job)
{
	struct outcome *outcome = replay->outcome;
	size_t last = prog_length(job->prog) - 1;

	if (GPOINTER_TO_SIZE(job->owner) % replay->script->steps->len == 0 &&
	    job->results[last].returned)
		outcome->cut_off = false;
	for (size_t i = 0; i <= last; i++) {
		const struct syscall *syscall = prog_syscall(job->prog, i);
		int error = call_result_error(&job->results[i]);

		if (error == ENOSYS || fails_later_calls(job->prog, i, error) ||
		    ((i < last || is_not_found(error)) && call_is_unsupported(syscall, error))) {
			outcome->missing = syscall;
			outcome->missing_error = error;
		}
	}
}

static void poll_guest(struct replay *replay)
{
	struct outcome *outcome = replay->outcome;
	GQueue finished = G_QUEUE_INIT;
	size_t call;

	outcome->state = guest_poll(replay->guest, POLL_US, &finished);
	const struct job *faulted = guest_faulted_job(replay->guest, &call);
	if (faulted) {
		outcome->steps_begun = GPOINTER_TO_SIZE(faulted->owner);
		outcome->call = call;
	}
	for (struct job *job; (job = g_queue_pop_head(&finished));) {
		note_blocked(outcome, job);
		note_counts(outcome, job);
		note_obstacles(replay, job);
		job_free(outcome->last_job);
		outcome->last_job = job;
		replay->finished++;
		replay->finished_at = g_get_monotonic_time();
	}
}

/* The first job of each lane was running. */
static void find_last_step(struct replay *replay)
{
	struct outcome *outcome = replay->outcome;

	outcome->steps_begun = replay->finished;
	for (unsigned lane = 0; lane < lane_count(replay); lane++) {
		g_autoptr(Job) job = lanes_take_unfinished(guest_lanes(replay->guest), lane);

		if (!job)
			continue;
		note_blocked(outcome, job);
		if (GPOINTER_TO_SIZE(job->owner) < outcome->steps_begun)
			continue;
		outcome->steps_begun = GPOINTER_TO_SIZE(job->owner);
		outcome->call = job_running_call(job);
		outcome->running =
			outcome->call < 0 ? NULL : prog_syscall(job->prog, outcome->call);
		job_free(outcome->last_job);
		outcome->last_job = g_steal_pointer(&job);
	}
	if (lane_count(replay) > 1)
		outcome->steps_begun = replay->submitted;
}

static bool conclude(struct replay *replay, GError **err)
{
	struct outcome *outcome = replay->outcome;

	if (goes_on(replay))
		outcome->state = guest_settle(replay->guest);
	outcome->ms = run_ms(replay);
	if (goes_on(replay))
		outcome->state = guest_find_leaks(replay->guest);
	if (guest_died_silently(outcome->state))
		guest_report_silent_death(replay->guest, outcome->state, outcome->running);
	outcome->report = guest_take_report(replay->guest);
	return !stopped(replay) || fail(err, FAILURE_CANCELLED, "stopped during a replay");
}

bool replay_script(struct machine *machine, const struct script *script, struct guest_plan plan,
		   struct outcome *outcome, GError **err)
{
	plan.replays = true;

	g_autoptr(Guest) guest = guest_start(machine, &plan, err);

	return guest && replay_script_in(guest, machine, script, -1, outcome, err);
}

bool replay_script_in(struct guest *guest, struct machine *machine, const struct script *script,
		      int stub, struct outcome *outcome, GError **err)
{
	struct replay replay = { machine, guest, outcome, guest_now(guest), script, .stub = stub };

	outcome->call = -1;
	outcome->cut_off = true;
	while (goes_on(&replay) &&
	       (has_more(&replay) || replay.finished < replay.submitted ||
		ms_since(replay.finished_at) < MAX(script->timing.wait_ms, SHORTEST_WAIT_MS))) {
		submit(&replay);
		poll_guest(&replay);
	}
	if (!outcome->steps_begun)
		find_last_step(&replay);
	return conclude(&replay, err);
}

bool replay_file(struct machine *machine, struct guest_plan plan, struct outcome *outcome,
		 GError **err)
{
	plan.replays = true;

	g_autoptr(Guest) guest = guest_start(machine, &plan, err);

	if (!guest)
		return false;
	struct replay replay = { machine, guest, outcome, .started_at = guest_now(guest) };
	for (int64_t ended_at = 0;
	     goes_on(&replay) && (!ended_at || ms_since(ended_at) < SHORTEST_WAIT_MS);) {
		if (!ended_at && guest_file_ended(guest, &outcome->status))
			ended_at = g_get_monotonic_time();
		outcome->state = guest_poll(guest, POLL_US, &(GQueue)G_QUEUE_INIT);
	}
	return conclude(&replay, err);
}

unsigned replay_limit_ms(const struct script *script)
{
	const struct timing *timing = &script->timing;
	uint64_t ms = FILE_START_MS + timing->repeat_ms + timing->wait_ms +
		      (uint64_t)timing->pause_ms * script->steps->len +
		      script_call_count(script) * (FILE_CALL_MS + timing->patience_ms);

	for (size_t i = 0; i < script->steps->len; i++)
		for (size_t j = 0; j < prog_length(script_step(script, i)->prog); j++)
			ms += prog_syscall(script_step(script, i)->prog, j)->timeout_ms +
			      (script_step(script, i)->prog->calls[j]->hold ? REPLAY_RACE_MS : 0);
	return MIN(ms, 3 * SCRIPT_LONGEST_MS);
}
