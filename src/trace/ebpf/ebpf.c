/* The host's side of tracer.bpf.c. The traced processes are never stopped. */
#include "abi/calls.h"
#include "base/autoclose.h"
#include "base/embedded.h"
#include "base/failure.h"
#include "trace/ebpf/assembly.h"
#include "trace/proc.h"
#include "trace/tracer.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/wait.h>

/* Each wake-up takes a processor from the program, so a quiet ring is polled seldom. */
#define BUSY_POLL_MS 4
#define QUIET_POLL_MS 20
#define COUNTING_POLL_MS 200

extern const struct embedded_file trace_programs[];

struct tracer {
	struct tracing *tracing;
	struct bpf_object *object;
	GPtrArray *links;
	struct control *control;
	struct ring_buffer *ring;
	struct assembly *assembly;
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

static int take_piece(void *data, void *piece, size_t size)
{
	struct tracer *tracer = data;
	struct tracing *tracing = tracer->tracing;
	const struct piece_head *head = piece;
	const struct notice *notice = (const void *)(head + 1);

	if (head->kind == PIECE_BORN && notice->pid > 0) {
		g_hash_table_add(tracing->running, GINT_TO_POINTER(notice->pid));
	} else if (head->kind == PIECE_GONE) {
		g_hash_table_remove(tracing->running, GINT_TO_POINTER(notice->pid));
	} else if (head->kind == PIECE_FIRST_CALL) {
		note_first_call(tracer, notice);
	} else if (head->kind >= PIECE_BEGIN) {
		g_autoptr(Event) event = assembly_add(tracer->assembly, head, size);

		if (event)
			tracing->sink->notice(tracing->sink->data, event);
	}
	return 0;
}

static void destroy_link(void *link)
{
	bpf_link__destroy(link);
}

static void close_tracer(void *data)
{
	struct tracer *tracer = data;

	close_fd(&tracer->root);
	g_ptr_array_unref(tracer->links);
	ring_buffer__free(tracer->ring);
	if (tracer->control != MAP_FAILED)
		munmap(tracer->control, sizeof(*tracer->control));
	bpf_object__close(tracer->object);
	assembly_free(tracer->assembly);
	g_hash_table_unref(tracer->seen);
	g_free(tracer);
}

static int map_fd(const struct tracer *tracer, const char *name)
{
	return bpf_object__find_map_fd_by_name(tracer->object, name);
}

/* libbpf leaves the cause in errno. */
static bool load(struct tracer *tracer)
{
	LIBBPF_OPTS(bpf_test_run_opts, run);
	struct bpf_program *program;

	libbpf_set_print(NULL);
	tracer->object = bpf_object__open_mem(trace_programs->start,
					      trace_programs->end - trace_programs->start, NULL);
	if (!tracer->object || bpf_object__load(tracer->object))
		return false;

	struct bpf_program *meet = bpf_object__find_program_by_name(tracer->object, "meet_gate");
	if (bpf_prog_test_run_opts(bpf_program__fd(meet), &run))
		return false;
	/* A kernel in lockdown may load the programs, and then let them read nothing. */
	if (!run.retval) {
		errno = EACCES;
		return false;
	}
	tracer->control = mmap(NULL, sizeof(*tracer->control), PROT_READ | PROT_WRITE, MAP_SHARED,
			       map_fd(tracer, ".data.control"), 0);
	if (tracer->control == MAP_FAILED ||
	    !(tracer->ring = ring_buffer__new(map_fd(tracer, "ring"), take_piece, tracer, NULL)))
		return false;
	bpf_object__for_each_program(program, tracer->object)
	{
		if (program == meet)
			continue;

		struct bpf_link *link = bpf_program__attach(program);
		if (!link)
			return false;
		g_ptr_array_add(tracer->links, link);
	}
	return true;
}

static void *open_tracer(struct tracing *tracing, GError **err)
{
	struct tracer *tracer = g_new(struct tracer, 1);

	*tracer = (struct tracer){ .tracing = tracing,
				   .links = g_ptr_array_new_with_free_func(destroy_link),
				   .control = MAP_FAILED,
				   .root = -1,
				   .assembly = assembly_new(),
				   .seen = g_hash_table_new(NULL, NULL) };
	if (!load(tracer)) {
		g_set_error(
			err, FAILURE, FAILURE_CANNOT_RUN,
			"cannot trace with eBPF (%s): it needs root, or CAP_BPF and CAP_PERFMON, "
			"and Linux 5.17 with BTF",
			g_strerror(errno));
		close_tracer(tracer);
		return NULL;
	}
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		const struct shape *shape = shape_find(abi_name(slot));

		if (!(tracing->sink->wants[slot] & WANT_EVENT))
			continue;
		tracer->control->shapes[slot] = *shape;
		tracer->control->any_shapes |= shape->action != ACTION_EXEC;
	}
	tracer->control->launched = tracing->trace->launched;
	return tracer;
}

static bool seize(void *data, GError **err)
{
	struct tracer *tracer = data;

	if ((tracer->root = pidfd_open(tracer->tracing->root, 0)) < 0)
		return fail(err, FAILURE_CANNOT_RUN, "cannot trace process %d: %s",
			    tracer->tracing->root, g_strerror(errno));

	g_atomic_int_set(&tracer->control->root, tracer->tracing->root);
	return true;
}

/* The kernel skips a program that is still running on the same processor, and counts that. */
static uint64_t count_lost(const struct tracer *tracer)
{
	uint64_t lost = __atomic_load_n(&tracer->control->lost, __ATOMIC_RELAXED);
	struct bpf_program *program;

	bpf_object__for_each_program(program, tracer->object)
	{
		struct bpf_prog_info info = { 0 };
		uint32_t size = sizeof(info);

		if (!bpf_obj_get_info_by_fd(bpf_program__fd(program), &info, &size))
			lost += info.recursion_misses;
	}
	return lost;
}

static gboolean is_gone(void *pid, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *data)
{
	return !proc_is_alive(GPOINTER_TO_INT(pid));
}

static int pause_ms(const struct tracer *tracer)
{
	if (tracer->busy || tracer->root < 0)
		return BUSY_POLL_MS;
	return tracer->control->any_shapes ? QUIET_POLL_MS : COUNTING_POLL_MS;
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
	if (tracer->root < 0 && count_lost(tracer))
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

	ring_buffer__consume(tracer->ring);
	/* Several slots may share a name. */
	for (g_hash_table_iter_init(&seen, tracer->seen);
	     g_hash_table_iter_next(&seen, &key, &value);)
		((struct count *)value)->made = ((struct count *)value)->failed = 0;
	for (g_hash_table_iter_init(&seen, tracer->seen);
	     g_hash_table_iter_next(&seen, &key, &value);) {
		uint32_t slot = GPOINTER_TO_SIZE(key), number = GPOINTER_TO_SIZE(key) >> 32;
		struct count *count = value;

		if (bpf_map_lookup_elem(map_fd(tracer, slot == SLOT_FAR ? "far_counts" : "counts"),
					slot == SLOT_FAR ? &number : &slot, each)) {
			trace_add_gap(tracer->tracing->trace, SIGHT_CALLS,
				      "cannot read eBPF's counts: %s", g_strerror(errno));
			continue;
		}
		for (int i = 0; i < processors; i++) {
			count->made += each[i].made;
			count->failed += each[i].failed;
		}
	}
	if (count_lost(tracer))
		trace_add_gap(tracer->tracing->trace, SIGHT_EVENTS,
			      "eBPF lost events, which came faster than the gate could take them; "
			      "--tracer ptrace loses none");
}

const struct tracer_ops tracer_ebpf = {
	.name = "ebpf",
	.open = open_tracer,
	.seize = seize,
	.step = step,
	.collect = collect,
	.close = close_tracer,
};
