#include "trace/live.h"

#include "base/failure.h"
#include "trace/process/launch.h"
#include "trace/process/proc.h"
#include "trace/tracer.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

/* Interrupts the tracer's wait. By default it is ignored, so a stray one does no harm. */
#define WAKE_SIGNAL SIGURG
#define KILL_PATIENCE_US (5 * G_TIME_SPAN_SECOND)

const char *const tracer_names[] = { "auto", "ebpf", "ptrace", NULL };

/* Cheapest first: the first one that opens is the default. */
static const struct tracer_ops *const tracers[] = {
	[TRACER_EBPF] = &tracer_ebpf,
	[TRACER_PTRACE] = &tracer_ptrace,
};

enum phase {
	PHASE_NO_THREAD,
	PHASE_SEIZING,
	PHASE_TRACING,
	PHASE_OVER
};

struct live {
	struct tracing tracing;
	const struct tracer_ops *ops;
	void *tracer;
	pthread_t thread;
	GCond changed;
	enum phase phase;
	GError *refusal;
	int stop;
};

static void on_wake(G_GNUC_UNUSED int number)
{
}

static void enter_phase(struct live *live, enum phase phase)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&live->tracing.lock);

	live->phase = phase;
	g_cond_broadcast(&live->changed);
}

static void *follow(void *data)
{
	struct live *live = data;
	sigset_t wake;

	sigemptyset(&wake);
	sigaddset(&wake, WAKE_SIGNAL);
	pthread_sigmask(SIG_UNBLOCK, &wake, NULL);
	if (live->ops->seize(live->tracer, &live->refusal)) {
		enter_phase(live, PHASE_TRACING);
		while (!g_atomic_int_get(&live->stop) && live->ops->step(live->tracer))
			continue;
	}
	enter_phase(live, PHASE_OVER);
	return NULL;
}

static bool open_tracer(struct live *live, enum tracer_choice choice, GError **err)
{
	g_autoptr(GString) causes = g_string_new(NULL);

	for (unsigned i = TRACER_AUTO + 1; i < G_N_ELEMENTS(tracers); i++) {
		g_autoptr(GError) cause = NULL;

		if ((choice != TRACER_AUTO && choice != i) ||
		    (live->tracing.sink->refuses && !tracers[i]->can_refuse))
			continue;
		live->ops = tracers[i];
		live->tracing.trace->source = tracers[i]->name;
		if ((live->tracer = tracers[i]->open(&live->tracing, &cause)))
			return true;
		g_string_append_printf(causes, "%s%s", causes->len ? "; " : "", cause->message);
	}
	return fail(err, FAILURE_CANNOT_RUN, "%s", causes->str);
}

static bool seize(struct live *live, GError **err)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&live->tracing.lock);

	sigaction(WAKE_SIGNAL, &(struct sigaction){ .sa_handler = on_wake }, NULL);
	int error = pthread_create(&live->thread, NULL, follow, live);
	if (error)
		return fail(err, FAILURE_CANNOT_RUN, "cannot start a thread: %s",
			    g_strerror(error));
	live->phase = PHASE_SEIZING;
	while (live->phase == PHASE_SEIZING)
		g_cond_wait(&live->changed, &live->tracing.lock);
	if (live->refusal)
		return fail(err, FAILURE_CANNOT_RUN, "%s", live->refusal->message);
	return true;
}

static bool launch(struct live *live, const struct live_request *request, GError **err)
{
	g_autoptr(Launch) child =
		launch_prepare(request->command, live->tracing.filter, request->divert, err);

	if (!child)
		return false;
	live->tracing.root = launch_pid(child);
	g_hash_table_add(live->tracing.running, GINT_TO_POINTER(live->tracing.root));
	return seize(live, err) && launch_release(child, err);
}

static bool attach(struct live *live, int pid, GError **err)
{
	if (!proc_is_ours(err))
		return false;
	live->tracing.root = proc_number(pid, "Tgid", 10);
	if (!proc_is_alive(pid) || live->tracing.root == getpid())
		return fail(err, FAILURE_CANNOT_RUN,
			    "cannot attach to %d: no such process is running", pid);
	return seize(live, err);
}

static struct live *live_new(const struct sink *sink, struct trace *trace)
{
	struct live *live = g_new0(struct live, 1);

	g_mutex_init(&live->tracing.lock);
	g_cond_init(&live->changed);
	live->tracing.sink = sink;
	live->tracing.trace = trace;
	live->tracing.running = g_hash_table_new(NULL, NULL);
	return live;
}

struct live *live_start(const struct live_request *request, const struct sink *sink,
			struct trace *trace, GError **err)
{
	g_autoptr(Live) live = live_new(sink, trace);

	trace->launched = request->command;
	/* If our parent ignored it, children would vanish with their statuses. */
	signal(SIGCHLD, SIG_DFL);
	if (!open_tracer(live, request->tracer, err) ||
	    !(request->command ? launch(live, request, err) : attach(live, request->attach, err)))
		return NULL;
	return g_steal_pointer(&live);
}

bool live_try(enum tracer_choice tracer, GError **err)
{
	const struct live_request request = { .tracer = tracer,
					      .command = (char *[]){ "true", NULL } };
	const struct sink sink = { 0 };
	g_autoptr(Trace) trace = trace_new();
	g_autoptr(Live) live = live_start(&request, &sink, trace, err);

	return live;
}

bool live_wait(struct live *live, int64_t us)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&live->tracing.lock);
	int64_t end = g_get_monotonic_time() + us;

	while (live->phase != PHASE_OVER)
		if (!g_cond_wait_until(&live->changed, &live->tracing.lock, end))
			return false;
	return true;
}

bool live_command_ended(struct live *live)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&live->tracing.lock);

	return live->tracing.trace->exit_status != EXIT_UNKNOWN;
}

struct counts *live_counts(struct live *live)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&live->tracing.lock);

	if (live->ops->collect)
		live->ops->collect(live->tracer);
	return counts_since(live->tracing.trace->counts, NULL);
}

GArray *live_processes(struct live *live)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&live->tracing.lock);
	GArray *pids = g_array_new(false, false, sizeof(int));
	GHashTableIter each;
	void *pid;

	g_hash_table_iter_init(&each, live->tracing.running);
	while (g_hash_table_iter_next(&each, &pid, NULL))
		g_array_append_vals(pids, &(int){ GPOINTER_TO_INT(pid) }, 1);
	return pids;
}

void live_resample(struct live *live)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&live->tracing.lock);

	if (live->ops->resample)
		live->ops->resample(live->tracer);
}

static void signal_all(struct live *live, int number)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&live->tracing.lock);
	GHashTableIter each;
	void *pid;

	g_hash_table_iter_init(&each, live->tracing.running);
	while (live->phase != PHASE_OVER && g_hash_table_iter_next(&each, &pid, NULL))
		kill(GPOINTER_TO_INT(pid), number);
}

void live_signal(struct live *live, int number)
{
	g_assert(live->tracing.trace->launched);
	if (live_command_ended(live))
		signal_all(live, number);
	else
		kill(live->tracing.root, number);
}

static void end_thread(struct live *live)
{
	int64_t end = g_get_monotonic_time() + KILL_PATIENCE_US;

	/* Again and again, since they may fork meanwhile. */
	while (live->tracing.trace->launched && g_get_monotonic_time() < end &&
	       !live_wait(live, G_TIME_SPAN_MILLISECOND))
		signal_all(live, SIGKILL);
	g_atomic_int_set(&live->stop, true);
	while (!live_wait(live, G_TIME_SPAN_MILLISECOND))
		pthread_kill(live->thread, WAKE_SIGNAL);
	pthread_join(live->thread, NULL);
}

void live_stop(struct live *live)
{
	if (!live)
		return;
	if (live->phase != PHASE_NO_THREAD)
		end_thread(live);
	if (live->tracer && live->ops->collect)
		live->ops->collect(live->tracer);
	if (live->tracer)
		live->ops->close(live->tracer);
	g_clear_error(&live->refusal);
	g_clear_pointer(&live->tracing.filter, g_array_unref);
	g_hash_table_unref(live->tracing.running);
	g_cond_clear(&live->changed);
	g_mutex_clear(&live->tracing.lock);
	g_free(live);
}
