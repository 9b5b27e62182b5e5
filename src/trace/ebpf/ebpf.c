/* The host's side of tracer.bpf.c. The traced processes are never stopped. */
#include "arch/arch.h"
#include "base/autoclose.h"
#include "base/failure.h"
#include "trace/ebpf/assembly.h"
#include "trace/ebpf/programs.h"
#include "trace/process/proc.h"
#include "trace/reader/reader.h"
#include "trace/tracer.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/wait.h>

/* Each wake-up takes a processor from the program, so a quiet ring is polled seldom. */
#define BUSY_POLL_MS 4
#define QUIET_POLL_MS 20
#define COUNTING_POLL_MS 200

struct tracer {
	struct tracing *tracing;
	struct programs *programs;
	struct control *control;
	struct ring_buffer *ring;
	struct assembly *assembly;
	struct reader *reader; /* NULL until a call is left unfinished */
	int quiet_poll_ms;
	int root;         /* a pidfd, until that process has ended */
	bool busy;        /* the last poll found something */
	GHashTable *seen; /* the keys of the counts in use: a slot, and above it a far number */
};

static void note_first_call(struct tracer *tracer, const struct notice *notice)
{
	uint64_t key =
		notice->slot | (notice->slot == SLOT_FAR ? (uint64_t)notice->number << 32 : 0);
	char spare[ABI_NAME_SIZE];
	struct count *count = counts_entry(tracer->tracing->trace->counts,
					   abi_spell(notice->slot, notice->number, spare));

	if (!count->first.pid)
		count->first = assembly_process(notice);
	g_hash_table_insert(tracer->seen, GSIZE_TO_POINTER(key), count);
}

/* The programs make an event when a call returns, so for this one we look from outside. */
static void note_unfinished(struct tracer *tracer, const struct notice *notice)
{
	const struct sink *sink = tracer->tracing->sink;
	struct caller caller = { .tid = notice->tid };
	struct held_call call = { &caller, notice->slot, .number = notice->number };

	if (!tracer->reader)
		tracer->reader = reader_new(sink);
	memcpy(call.arguments, notice->arguments, sizeof(call.arguments));

	g_autoptr(GPtrArray) events = reader_enter(tracer->reader, &call);
	reader_describe(tracer->reader, &call, events);
	reader_abandon(tracer->reader, events);
	for (unsigned i = 0; events && i < events->len; i++) {
		struct event *event = events->pdata[i];

		event->process = assembly_process(notice);
		sink->notice(sink->data, event);
	}
}

/* The last two threads of a process may both tell of its end. */
static void note_end(struct tracing *tracing, const struct notice *notice)
{
	struct process process = assembly_process(notice);

	if (g_hash_table_remove(tracing->running, GINT_TO_POINTER(process.pid)) &&
	    tracing->sink->ended)
		tracing->sink->ended(tracing->sink->data, &process, notice->result);
}

static int take_piece(void *data, void *piece, size_t size)
{
	struct tracer *tracer = data;
	struct tracing *tracing = tracer->tracing;
	const struct piece_head *head = piece;
	const struct notice *notice = (const void *)(head + 1);

	if (head->kind == PIECE_BORN && notice->pid > 0) {
		g_hash_table_add(tracing->running, GINT_TO_POINTER(notice->pid));
	} else if (head->kind == PIECE_GONE) {
		note_end(tracing, notice);
	} else if (head->kind == PIECE_UNFINISHED) {
		note_unfinished(tracer, notice);
	} else if (head->kind == PIECE_FIRST_CALL) {
		note_first_call(tracer, notice);
	} else if (head->kind >= PIECE_BEGIN) {
		g_autoptr(Event) event = assembly_add(tracer->assembly, head, size);

		if (event)
			tracing->sink->notice(tracing->sink->data, event);
	}
	return 0;
}

static void free_tracer(struct tracer *tracer)
{
	close_fd(&tracer->root);
	ring_buffer__free(tracer->ring);
	programs_stop(tracer->programs);
	assembly_free(tracer->assembly);
	reader_free(tracer->reader);
	g_hash_table_unref(tracer->seen);
	g_free(tracer);
}

static int quiet_poll_ms(const struct sink *sink)
{
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (sink->wants[slot] & (WANT_EVENT | WANT_EVERY) &&
		    shape_find(abi_name(slot))->action != ACTION_EXEC)
			return QUIET_POLL_MS;
	return COUNTING_POLL_MS;
}

static void *open_tracer(struct tracing *tracing, GError **err)
{
	struct tracer *tracer = g_new(struct tracer, 1);

	*tracer = (struct tracer){ .tracing = tracing,
				   .root = -1,
				   .quiet_poll_ms = quiet_poll_ms(tracing->sink),
				   .assembly = assembly_new(),
				   .seen = g_hash_table_new(NULL, NULL) };
	if (!(tracer->programs = programs_start(tracing->sink)) ||
	    !(tracer->ring = ring_buffer__new(programs_map(tracer->programs, "ring"), take_piece,
					      tracer, NULL))) {
		g_set_error(
			err, FAILURE, FAILURE_CANNOT_RUN,
			"cannot trace with eBPF (%s): it needs root, or CAP_BPF and CAP_PERFMON, "
			"and Linux 5.17 with BTF",
			g_strerror(errno));
		free_tracer(tracer);
		return NULL;
	}
	tracer->control = programs_control(tracer->programs);
	tracer->control->launched = tracing->trace->launched;
	return tracer;
}

static bool adopt(struct tracer *tracer, const int *pids, unsigned count)
{
	for (unsigned i = 0; i < count; i++)
		if (bpf_map_update_elem(programs_map(tracer->programs, "adoptees"), &pids[i], "",
					BPF_ANY))
			return false;
	tracer->control->adopted = 0;
	return programs_survey(tracer->programs, SURVEY_ADOPT);
}

/* Those that are not traced yet can make more, so go round until none is new. */
static bool adopt_family(struct tracer *tracer)
{
	do {
		g_autoptr(GArray) family = proc_family(tracer->tracing->root);

		if (!adopt(tracer, (int *)family->data, family->len))
			return false;
	} while (tracer->control->adopted);
	return true;
}

static bool seize(void *data, GError **err)
{
	struct tracer *tracer = data;
	struct tracing *tracing = tracer->tracing;

	if ((tracer->root = pidfd_open(tracing->root, 0)) < 0 ||
	    !(tracing->trace->launched ? adopt(tracer, &tracing->root, 1) : adopt_family(tracer)))
		return fail(err, FAILURE_CANNOT_RUN, "cannot trace process %d: %s", tracing->root,
			    g_strerror(errno));
	return true;
}

static gboolean is_gone(void *pid, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *data)
{
	return !proc_is_alive(GPOINTER_TO_INT(pid));
}

static int pause_ms(const struct tracer *tracer)
{
	return tracer->busy || tracer->root < 0 ? BUSY_POLL_MS : tracer->quiet_poll_ms;
}

static bool step(void *data)
{
	struct tracer *tracer = data;
	struct tracing *tracing = tracer->tracing;
	/* Before the ring is read, so that it then holds the birth of all that the root left. */
	bool ended = poll(&(struct pollfd){ tracer->root, POLLIN, 0 }, 1, pause_ms(tracer)) > 0;
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracing->lock);
	int status;

	if (ended)
		close_fd(&tracer->root);
	if (ended && tracing->trace->launched && waitpid(tracing->root, &status, 0) > 0)
		tracing->trace->exit_status = trace_exit_status(status);
	tracer->busy = ring_buffer__consume(tracer->ring) > 0;
	/* The news of an end may be among the lost. */
	if (tracer->root < 0 && programs_loss(tracer->programs))
		g_hash_table_foreach_remove(tracing->running, is_gone, NULL);
	return tracer->root >= 0 || g_hash_table_size(tracing->running);
}

static void collect(void *data)
{
	struct tracer *tracer = data;
	int processors = libbpf_num_possible_cpus();
	g_autofree struct call_count *each = g_new(struct call_count, processors);
	GHashTableIter seen;
	void *key, *value;

	if (!programs_survey(tracer->programs, SURVEY_COUNT))
		trace_add_gap(tracer->tracing->trace, SIGHT_EVENTS,
			      "eBPF cannot look for the calls that are blocked: %s",
			      g_strerror(errno));
	ring_buffer__consume(tracer->ring);
	/* Several slots may share a name. */
	for (g_hash_table_iter_init(&seen, tracer->seen);
	     g_hash_table_iter_next(&seen, &key, &value);)
		((struct count *)value)->made = ((struct count *)value)->failed = 0;
	for (g_hash_table_iter_init(&seen, tracer->seen);
	     g_hash_table_iter_next(&seen, &key, &value);) {
		uint32_t slot = GPOINTER_TO_SIZE(key), number = GPOINTER_TO_SIZE(key) >> 32;
		struct count *count = value;

		if (bpf_map_lookup_elem(programs_map(tracer->programs,
						     slot == SLOT_FAR ? "far_counts" : "counts"),
					slot == SLOT_FAR ? &number : &slot, each)) {
			trace_add_gap(tracer->tracing->trace, SIGHT_CALLS,
				      "cannot read eBPF's counts: %s", g_strerror(errno));
			continue;
		}
		for (int i = 0; i < processors; i++) {
			count->made += each[i].returned + each[i].early;
			count->failed += each[i].failed;
		}
	}
	tracer->tracing->trace->ring_epoll_ctl = tracer->control->ring_epoll_ctl;
	tracer->tracing->trace->ring_other = tracer->control->ring_other;

	const char *loss = programs_loss(tracer->programs);
	if (loss)
		trace_add_gap(tracer->tracing->trace, SIGHT_EVENTS,
			      "eBPF lost events: %s; --tracer ptrace loses none", loss);
}

static void resample(void *data)
{
	struct tracer *tracer = data;

	/* Those that are in the ring were taken before. */
	ring_buffer__consume(tracer->ring);
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		g_atomic_int_set(&tracer->control->samples[slot], 0);
	if (tracer->reader)
		reader_resample(tracer->reader);
}

static void close_tracer(void *data)
{
	struct tracer *tracer = data;

	programs_survey(tracer->programs, SURVEY_UNFINISHED);
	ring_buffer__consume(tracer->ring);
	free_tracer(tracer);
}

const struct tracer_ops tracer_ebpf = {
	.name = "ebpf",
	.open = open_tracer,
	.seize = seize,
	.step = step,
	.collect = collect,
	.resample = resample,
	.close = close_tracer,
};
