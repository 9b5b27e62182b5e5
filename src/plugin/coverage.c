/*
 * A QEMU plugin that records the kernel edges of each call that the executor makes, and the
 * blocks that run outside those calls.
 *
 * It cannot read registers, so it follows the guest by three instructions: the executor's note
 * (a call starts or ends), the stack switch (another task runs) and the return from an interrupt.
 */
#include "plugin/common.h"
#include "plugin/load_log.h"
#include "wire/edges.h"

#include <pthread.h>

#define TRAIL_SIZE 1024
#define RECENT_SIZE 16384

/* One of the executor's threads. */
struct thread {
	const void *filter;
	uint32_t previous;
	uint32_t interrupt_depth;
	union wire_note note;                     /* of the call that it is in, or zeros */
	uint32_t trail_length, trail[TRAIL_SIZE]; /* locations that filter_trail() has not seen */
	struct wire_edge_list list;
};

/* The remote coverage of one lane's job. Any vCPU adds to it, under the lock. */
struct remote {
	const void *filter;
	bool goes_to_each_call;
	struct wire_edge_list list;
};

struct cpu {
	_Alignas(64) struct thread *recording; /* @thread, while it runs a traced call */
	struct thread *thread;                 /* the current task, if it is in a call */
	bool runs_call;                        /* and is not in an interrupt */
	uint64_t task;
	uint64_t recent[RECENT_SIZE]; /* remote blocks that it has dealt with, and their epoch */
};

/* QEMU gives a callback one word, and blocks need it for their location: hence one global. */
static struct {
	uint64_t id;
	struct cpu cpus[MAX_CPUS];
	const struct wire_shared *guest;
	struct wire_plugin *host;
	const void *filter;
	pthread_mutex_t lock;
	struct wire_end ring;
	unsigned thread_limit; /* above every thread seen so far */
	uint64_t task_of[WIRE_MAX_THREADS];
	struct thread threads[WIRE_MAX_THREADS];
	uint64_t remote_lanes; /* a bit for each that is gathering */
	uint64_t epoch; /* in its high half; moves on when a remote block may be news again */
	struct remote remotes[WIRE_MAX_LANES];
	uint16_t empty_filter[WIRE_FILTER_SIZE / sizeof(uint16_t)];
} plugin;

QEMU_EXPORT int qemu_plugin_version = PLUGIN_API;

/* In one tight loop the filter's cache misses overlap; one at a time they cost twice as much. */
static __attribute__((noinline)) void filter_trail(struct thread *thread)
{
	const void *filter = thread->filter;
	const uint32_t from_mask = plugin.host->by_blocks ? 0 : UINT32_MAX;
	uint64_t edge = thread->previous;

	for (uint32_t i = 0, count = thread->trail_length; i < count; i++) {
		edge = wire_edge(wire_edge_to(edge) & from_mask, thread->trail[i]);
		if (__builtin_expect(!wire_filter_has(filter, edge), 0))
			wire_edge_list_add(&thread->list, edge);
	}
	thread->previous = wire_edge_to(edge);
	thread->trail_length = 0;
}

static __attribute__((noinline)) void add_remote_block(uint32_t location)
{
	const uint64_t edge = wire_edge(WIRE_FROM_REMOTE, location);

	for (uint64_t lanes = wire_load(&plugin.remote_lanes); lanes; lanes &= lanes - 1) {
		struct remote *remote = &plugin.remotes[__builtin_ctzll(lanes)];

		if (wire_filter_has(remote->filter, edge) ||
		    wire_edge_list_has(&remote->list, edge))
			continue;
		pthread_mutex_lock(&plugin.lock);
		wire_edge_list_add(&remote->list, edge);
		pthread_mutex_unlock(&plugin.lock);
	}
}

/* The filter is too large for the processor's cache, and the same blocks come again and again. */
static void on_remote_block(struct cpu *cpu, uint32_t location)
{
	uint64_t *recent = &cpu->recent[location / 4 % RECENT_SIZE];
	uint64_t entry = wire_load(&plugin.epoch) | location;

	if (*recent != entry) {
		*recent = entry;
		add_remote_block(location);
	}
}

/* The hot path: runs for every block of the kernel. */
static void on_block(unsigned cpu, void *location)
{
	struct thread *thread = plugin.cpus[cpu].recording;

	if (!thread) {
		if (!plugin.cpus[cpu].runs_call && wire_load(&plugin.remote_lanes))
			on_remote_block(&plugin.cpus[cpu], (uintptr_t)location);
		return;
	}
	thread->trail[thread->trail_length++] = (uintptr_t)location;
	if (thread->trail_length == TRAIL_SIZE)
		filter_trail(thread);
}

static void follow(struct cpu *cpu, struct thread *thread)
{
	cpu->thread = thread;
	cpu->runs_call = thread && !thread->interrupt_depth;
	cpu->recording = cpu->runs_call && thread->note.trace ? thread : NULL;
}

/* An exception is part of the call. Inside an interrupt it counts only to pair up the returns. */
static void on_entry(unsigned cpu, void *is_interrupt)
{
	struct thread *thread = plugin.cpus[cpu].thread;

	if (thread && (is_interrupt || thread->interrupt_depth)) {
		thread->interrupt_depth++;
		follow(&plugin.cpus[cpu], thread);
	}
}

static void on_interrupt_return(unsigned cpu, void *data __attribute__((unused)))
{
	struct thread *thread = plugin.cpus[cpu].thread;

	if (thread && thread->interrupt_depth) {
		thread->interrupt_depth--;
		follow(&plugin.cpus[cpu], thread);
	}
}

static void on_switch(unsigned cpu, uint32_t info __attribute__((unused)), uint64_t task,
		      void *data __attribute__((unused)))
{
	struct thread *thread = NULL;

	for (unsigned i = 0; i < wire_load(&plugin.thread_limit) && !thread; i++)
		if (plugin.task_of[i] == task && plugin.threads[i].note.word)
			thread = &plugin.threads[i];
	plugin.cpus[cpu].task = task;
	follow(&plugin.cpus[cpu], thread);
}

/* With the lock. If the ring is full they are lost, and seem to the host not to repeat. */
static void send_some(union wire_note note, const uint64_t *edges, size_t count)
{
	size_t size = count * sizeof(*edges);
	struct wire_edges *out = wire_reserve(&plugin.ring, wire_load(&plugin.host->ring.read),
					      WIRE_EDGES, sizeof(*out) + size);
	if (out) {
		out->note = note;
		memcpy(out->edges, edges, size);
		wire_publish(&plugin.ring);
	}
}

static void send_edges(union wire_note note, struct wire_edge_list *list)
{
	if (!list->count)
		return;
	pthread_mutex_lock(&plugin.lock);
	if (!plugin.host->streams)
		send_some(note, list->edges, list->count);
	list->count = 0;
	pthread_mutex_unlock(&plugin.lock);
}

static void on_streamed_block(unsigned cpu, void *location)
{
	struct thread *thread = plugin.cpus[cpu].recording;
	const uint32_t count = thread ? thread->list.count : 0;

	if (!thread)
		return;
	thread->trail[thread->trail_length++] = (uintptr_t)location;
	filter_trail(thread);
	if (thread->list.count == count)
		return;
	pthread_mutex_lock(&plugin.lock);
	send_some(thread->note, thread->list.edges + count, 1);
	pthread_mutex_unlock(&plugin.lock);
}

/* A new worker may get the memory of a task that died in a call, and so its name. */
static void bind_task(unsigned index, uint64_t task)
{
	pthread_mutex_lock(&plugin.lock);
	for (unsigned i = 0; i < plugin.thread_limit; i++)
		if (plugin.task_of[i] == task)
			plugin.task_of[i] = 0;
	plugin.task_of[index] = task;
	if (index >= plugin.thread_limit)
		wire_store(&plugin.thread_limit, index + 1);
	pthread_mutex_unlock(&plugin.lock);
}

static const void *filter_for(union wire_note note)
{
	return note.trace == WIRE_TRACE_NEW ? plugin.filter : plugin.empty_filter;
}

static void on_remote_note(unsigned lane, union wire_note note)
{
	struct remote *remote = &plugin.remotes[lane];

	if (note.trace == WIRE_TRACE_NONE) {
		__atomic_and_fetch(&plugin.remote_lanes, ~(1ull << lane), __ATOMIC_SEQ_CST);
		send_edges(note, &remote->list);
		return;
	}
	/*
	 * A block that was new is in the filter soon after. One that triage then takes out of it is
	 * missed only until the next of triage's own jobs.
	 */
	if (note.trace == WIRE_TRACE_FULL || remote->filter != filter_for(note))
		__atomic_add_fetch(&plugin.epoch, 1ull << 32, __ATOMIC_SEQ_CST);
	remote->filter = filter_for(note);
	remote->goes_to_each_call = note.call == WIRE_EVERY_CALL;
	__atomic_or_fetch(&plugin.remote_lanes, 1ull << lane, __ATOMIC_SEQ_CST);
}

static void on_note(unsigned cpu_index, uint32_t info __attribute__((unused)), uint64_t address,
		    void *data __attribute__((unused)))
{
	unsigned index = address / sizeof(union wire_note) % WIRE_MAX_THREADS;
	union wire_note note = { .word = wire_load(&plugin.guest->notes[index].word) };
	struct cpu *cpu = &plugin.cpus[cpu_index];
	struct thread *thread = &plugin.threads[index];
	struct remote *remote = &plugin.remotes[index / WIRE_LANE_THREADS];

	if (note.remote) {
		on_remote_note(index / WIRE_LANE_THREADS, note);
		return;
	}
	if (!note.word && thread->note.trace) {
		filter_trail(thread);
		send_edges(thread->note, &thread->list);
		if (remote->goes_to_each_call && index % WIRE_LANE_THREADS == 0)
			send_edges(thread->note, &remote->list);
	}
	if (!note.word) {
		thread->note.word = 0;
		follow(cpu, NULL);
		return;
	}
	if (plugin.task_of[index] != cpu->task)
		bind_task(index, cpu->task);
	thread->note = note;
	thread->filter = filter_for(note);
	thread->previous = thread->trail_length = thread->interrupt_depth = thread->list.count = 0;
	follow(cpu, thread);
}

static void hook_instructions(const struct qemu_block *block, bool in_kernel)
{
	struct qemu_insn *before = NULL;

	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_insn *insn = qemu_plugin_tb_get_insn(block, i);

		if (!in_kernel) {
			if (insn_is(insn, ARCH_INSN_NOTE))
				qemu_plugin_register_vcpu_mem_cb(insn, on_note, QEMU_NO_REGISTERS,
								 QEMU_READS_AND_WRITES, NULL);
		} else if (insn_is(insn, ARCH_INSN_INTERRUPT_RETURN)) {
			qemu_plugin_register_vcpu_insn_exec_cb(insn, on_interrupt_return,
							       QEMU_NO_REGISTERS, NULL);
		} else if (insn_switches_task(before, insn)) {
			qemu_plugin_register_vcpu_mem_cb(insn, on_switch, QEMU_NO_REGISTERS,
							 QEMU_READS_AND_WRITES, NULL);
		}
		before = insn;
	}
}

static bool is_known(uint32_t location)
{
	return wire_filter_has(plugin.filter, wire_edge(WIRE_FROM_KNOWN, location));
}

/* The last instruction of @block and its @bytes, if it has the size of a call; else NULL. */
static struct qemu_insn *read_last(const struct qemu_block *block, char bytes[ARCH_CALL_SIZE])
{
	struct qemu_insn *last = qemu_plugin_tb_get_insn(block, qemu_plugin_tb_n_insns(block) - 1);

	if (qemu_plugin_insn_size(last) != ARCH_CALL_SIZE)
		return NULL;
	qemu_read_insn(last, bytes, ARCH_CALL_SIZE);
	return last;
}

/* A point ends a block. It counts only there, since a fault may leave the block before that. */
static void hook_point(const struct qemu_block *block, const struct wire_zone *zone)
{
	char bytes[ARCH_CALL_SIZE];
	struct qemu_insn *last = read_last(block, bytes);

	if (!last)
		return;
	uint64_t point = qemu_plugin_insn_vaddr(last) + ARCH_CALL_SIZE;
	uintptr_t location = point - zone->address + zone->location;

	if (is_known(location))
		return;
	if (!memcmp(bytes, ARCH_JUMP_TO_NEXT, sizeof(bytes)) ||
	    arch_call_target(bytes, point) == plugin.host->kcov_hook)
		qemu_plugin_register_vcpu_insn_exec_cb(last, on_block, QEMU_NO_REGISTERS,
						       (void *)location);
}

static void on_translate(QEMU_PARAMETERS(struct qemu_block *block))
{
	uint64_t address = qemu_plugin_tb_vaddr(block);
	const struct wire_zone *zone =
		wire_zone_find(plugin.host->zones, plugin.host->zone_count, address);

	hook_instructions(block, address >= ARCH_KERNEL_START);
	if (!zone)
		return;

	uintptr_t location = address - zone->address + zone->location;
	if (zone->kind != WIRE_ZONE_COUNTED) {
		if (address == zone->address)
			qemu_plugin_register_vcpu_tb_exec_cb(
				block, on_entry, QEMU_NO_REGISTERS,
				zone->kind == WIRE_ZONE_INTERRUPT ? &plugin : NULL);
	} else if (plugin.host->streams) {
		qemu_plugin_register_vcpu_tb_exec_cb(block, on_streamed_block, QEMU_NO_REGISTERS,
						     (void *)location);
	} else if (plugin.host->kcov_hook) {
		hook_point(block, zone);
	} else if (!is_known(location)) {
		qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, QEMU_NO_REGISTERS,
						     (void *)location);
	}
}

static void on_translate_at_load(QEMU_PARAMETERS(struct qemu_block *block))
{
	struct load_log *log = load_log_of(plugin.host);
	struct load_log_entry entry = { .start = qemu_plugin_tb_vaddr(block) };
	char bytes[ARCH_CALL_SIZE];

	if (entry.start < ARCH_KERNEL_START || wire_load(&log->state) != WIRE_PLUGIN_ON)
		return;
	const struct qemu_insn *last = read_last(block, bytes);
	uint32_t index = __atomic_fetch_add(&log->count, 1, __ATOMIC_RELAXED);

	if (last) {
		entry.end = qemu_plugin_insn_vaddr(last) + ARCH_CALL_SIZE;
		entry.callee = arch_call_target(bytes, entry.end);
	}
	if (index < LOAD_LOG_ENTRIES)
		log->entries[index] = entry;
}

/* It needs no reset, since none of the modules' code has been translated yet. */
static void start_load_log(void)
{
	struct load_log *log = load_log_of(plugin.host);

	if (wire_load(&log->state) != WIRE_PLUGIN_WANTED)
		return;
	qemu_plugin_register_vcpu_tb_trans_cb(plugin.id, QEMU_CALLBACK(on_translate_at_load, NULL));
	wire_store(&log->state, WIRE_PLUGIN_ON);
}

static void on_wake(QEMU_PARAMETERS(unsigned cpu));

/* A reset drops every callback too. */
static void on_reset(QEMU_RESET_PARAMETERS)
{
	qemu_plugin_register_vcpu_resume_cb(plugin.id, QEMU_CALLBACK(on_wake, NULL));
	qemu_plugin_register_vcpu_tb_trans_cb(plugin.id, QEMU_CALLBACK(on_translate, NULL));
	wire_store(&plugin.host->state, WIRE_PLUGIN_ON);
}

/* A reset drops every translated block, but only if a vCPU's thread asks for it. */
static void on_wake(QEMU_PARAMETERS(unsigned cpu __attribute__((unused))))
{
	uint32_t state = wire_load(&plugin.host->state);

	if (state == WIRE_PLUGIN_WANTED)
		qemu_plugin_reset(plugin.id, QEMU_CALLBACK(on_reset, NULL));
	else if (state == WIRE_PLUGIN_OFF)
		start_load_log();
}

QEMU_EXPORT int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int argc,
				    char **argv)
{
	const int error = check_install(info, argc, 3);

	if (error || !argc)
		return error;
	plugin.id = id;
	plugin.guest = map_argument(argv[0], sizeof(*plugin.guest), PROT_READ, MAP_SHARED);
	plugin.host =
		map_argument(argv[1], sizeof(*plugin.host), PROT_READ | PROT_WRITE, MAP_SHARED);
	plugin.filter = map_argument(argv[2], WIRE_FILTER_SIZE, PROT_READ, MAP_SHARED);
	if (!plugin.guest || !plugin.host || !plugin.filter)
		return -EBADF;
	pthread_mutex_init(&plugin.lock, NULL);
	plugin.ring =
		(struct wire_end){ &plugin.host->ring, plugin.host->data, WIRE_EDGE_RING_SIZE, 0 };
	qemu_plugin_register_vcpu_resume_cb(id, QEMU_CALLBACK(on_wake, NULL));
	return 0;
}
