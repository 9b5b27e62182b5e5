#include "fuzz/learn/trials/trials.h"

#include "fuzz/learn/trials/findings.h"
#include "prog/core/layout.h"
#include "prog/import/convert.h"

#define POLL_US 200 /* most trials wait for the one before */
#define DEPTH 16    /* jobs; the edges of more might not fit in the plugin's ring */

#define SLOW_SHARE 16 /* a call is slow once it has had one part in so many of the time, */
#define SLOW_FACTOR 8 /* if it takes so many times as long as the mean */

struct job *trial_new(struct prog *prog)
{
	layout_finish(prog);
	return job_new(prog, WIRE_TRACE_FULL);
}

GPtrArray *trials_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
}

static bool start_guest(struct session *session)
{
	struct machine *machine = session->spec.machine;

	if (session_is_cut_off(session))
		return false;
	if (session->guest)
		return true;
	session->guest = guest_start(machine, &(struct guest_plan){ 0 }, &session->failure);
	session->guest_started_at = g_get_monotonic_time();
	if (session->guest && machine_facts(machine)->uses_plugin)
		guest_count_blocks(session->guest);
	return session->guest;
}

/* Its programs are of any earlier catalog, and may take results that the text form cannot say. */
static void convert_history(struct session *session)
{
	GQueue *jobs = &session->history.jobs;

	for (GList *link = jobs->head, *next; link; link = next) {
		struct job *job = link->data;
		g_autoptr(Prog) prog = prog_convert(job->prog, session->catalog);

		next = link->next;
		if (prog && prog_length(prog) == prog_length(job->prog)) {
			prog_free(job->prog);
			job->prog = g_steal_pointer(&prog);
		} else {
			job_free(job);
			g_queue_delete_link(jobs, link);
		}
	}
}

void trials_end_guest(struct session *session)
{
	g_clear_pointer(&session->guest, guest_free);
	history_clear(&session->history);
	g_ptr_array_set_size(session->old_catalogs, 0);
}

static struct call_cost *cost_of(const struct session *session, const struct syscall *syscall)
{
	struct call_cost *cost = g_hash_table_lookup(session->costs, syscall->name);

	if (!cost)
		g_hash_table_insert(session->costs, g_strdup(syscall->name),
				    cost = g_new0(struct call_cost, 1));
	return cost;
}

static void account(struct session *session, const struct job *job)
{
	for (size_t i = 0; i < prog_length(job->prog) && job->results[i].returned; i++) {
		struct call_cost *cost = cost_of(session, prog_syscall(job->prog, i));

		cost->runs++;
		cost->ticks += job->results[i].ticks;
		session->all_costs.runs++;
		session->all_costs.ticks += job->results[i].ticks;
	}
	if (job->worker_died && job_running_call(job) >= 0)
		cost_of(session, prog_syscall(job->prog, job_running_call(job)))->crashes++;
}

unsigned trials_count_crashes(const struct session *session, const struct syscall *syscall)
{
	return cost_of(session, syscall)->crashes;
}

bool trials_are_slowed_by(const struct session *session, const struct syscall *syscall)
{
	const struct call_cost *cost = cost_of(session, syscall), *all = &session->all_costs;

	return cost->ticks > all->ticks / SLOW_SHARE &&
	       cost->ticks / cost->runs > SLOW_FACTOR * (all->ticks / all->runs);
}

/* @lost is the job that was running, or NULL. */
static void conclude(struct session *session, enum guest_state state, const struct job *lost)
{
	struct guest_end end = { session->guest, session->spec.machine, .state = state };
	size_t faulted_call;
	const struct job *faulted = guest_faulted_job(session->guest, &faulted_call);

	if (faulted)
		end.faulted_call = prog_syscall(faulted->prog, faulted_call);
	else if (lost && job_running_call(lost) >= 0)
		end.last_call = end.running_call = prog_syscall(lost->prog, job_running_call(lost));
	if (end.faulted_call || end.running_call)
		cost_of(session, end.faulted_call ?: end.running_call)->crashes++;
	/* Its name is in the title, which must be the same when a campaign meets the crash. */
	if (guest_died_silently(state) && end.running_call &&
	    session->operations[end.running_call->index])
		session->operations[end.running_call->index]->is_named = true;
	if (lost && !faulted)
		history_add(&session->history, lost);
	convert_history(session);
	end.history = session->history;
	if (state == GUEST_REPORTED || guest_died_silently(state))
		findings_record(session, &end);
	trials_end_guest(session);
}

void trials_settle(struct session *session)
{
	enum guest_state state = session->guest && !session_is_cut_off(session)
					 ? guest_settle(session->guest)
					 : GUEST_RUNNING;

	if (state != GUEST_RUNNING)
		conclude(session, state, NULL);
	trials_end_guest(session);
}

/* Runs the jobs from *@done on, until they are over or the guest is. */
static void run_in_guest(struct session *session, GPtrArray *jobs, size_t *done)
{
	struct lanes *lanes = guest_lanes(session->guest);
	enum guest_state state = GUEST_RUNNING;
	bool has_faulted = false;

	for (size_t next = *done;
	     state == GUEST_RUNNING && *done < jobs->len && !session_is_cut_off(session);) {
		GQueue finished = G_QUEUE_INIT;

		while (next < jobs->len && lanes_has_room(lanes, 0, DEPTH))
			lanes_submit(lanes, 0, jobs->pdata[next++]);
		state = guest_poll(session->guest, POLL_US, &finished);
		for (struct job *job; (job = g_queue_pop_head(&finished)); ++*done) {
			account(session, job);
			if (!has_faulted)
				history_add(&session->history, job);
			has_faulted |= job == guest_faulted_job(session->guest, &(size_t){ 0 });
		}
	}

	const struct job *lost = lanes_take_unfinished(lanes, 0);
	while (lanes_take_unfinished(lanes, 0))
		;
	*done += lost != NULL;
	if (state != GUEST_RUNNING)
		conclude(session, state, lost);
	else if (lost)
		trials_end_guest(session);
}

void trials_run(struct session *session, GPtrArray *jobs)
{
	for (size_t done = 0; done < jobs->len && start_guest(session);)
		run_in_guest(session, jobs, &done);
}

struct job *trial_run(struct session *session, struct job *job)
{
	g_autoptr(GPtrArray) jobs = g_ptr_array_new();

	g_ptr_array_add(jobs, job);
	trials_run(session, jobs);
	return job;
}

struct reply trial_reply(const struct session *session, const struct job *job, size_t index)
{
	const struct call_result *result = &job->results[index];
	struct reply reply = { result->returned, call_result_error(result), result->value, 0 };

	for (size_t i = 0; i < result->edge_count; i++) {
		const uint64_t edge = job_edges(job, index)[i];

		reply.blocks += !wire_edge_is_remote(edge) &&
				driver_code_is_near(session->code, wire_edge_to(edge));
	}
	return reply;
}

bool reply_is_better(struct reply one, struct reply other)
{
	return one.returned && other.returned && other.error &&
	       (!one.error || one.blocks > other.blocks);
}

char **trial_list(struct session *session, struct prog *prog, const char *folder)
{
	g_autoptr(Job) job = trial_new(prog);

	job_observe(job, 0, folder);
	trial_run(session, job);

	const GByteArray *bytes = job->observation->bytes;
	g_autofree char *text = bytes && bytes->len
					? g_strndup((const char *)bytes->data, bytes->len)
					: g_strdup("");
	return g_strsplit(g_strchomp(text), "\n", -1);
}
