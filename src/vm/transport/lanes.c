#include "vm/transport/lanes.h"

#include "arch/arch.h"
#include "prog/encode/encode.h"
#include "vm/transport/ack.h"
#include "vm/transport/observation.h"

#include <string.h>

#define LARGEST_JOB                                                                                \
	(sizeof(struct wire_job) + sizeof(struct wire_observe) + WIRE_MAX_PROGRAM_SIZE +           \
	 WIRE_MAX_IMAGES_SIZE)

struct lane {
	struct wire_lane_ends ends;
	GQueue jobs;
	uint64_t released; /* the end of the last finished job; the guest's count is not trusted */
	int64_t heard_at;
	struct sent_disk *disk; /* that is coming in, or NULL */
};

struct lanes {
	struct lanes_memory memory;
	struct wire_end edges;
	GHashTable *jobs_by_id;
	uint32_t last_id;
	GByteArray *encoded;
	struct wire_edge_list kcov_edges;
	struct lane lanes[];
};

struct lanes *lanes_new(const struct lanes_memory *memory)
{
	struct lanes *lanes =
		g_malloc0(sizeof(*lanes) + memory->start.lane_count * sizeof(*lanes->lanes));

	lanes->memory = *memory;
	lanes->edges = (struct wire_end){ &memory->plugin->ring, memory->plugin->data,
					  WIRE_EDGE_RING_SIZE, 0 };
	lanes->jobs_by_id = g_hash_table_new(NULL, NULL);
	lanes->encoded = g_byte_array_new();
	for (unsigned i = 0; i < memory->start.lane_count; i++)
		lanes->lanes[i].ends = wire_lane_ends(memory->shared, &memory->start, i);
	return lanes;
}

void lanes_free(struct lanes *lanes)
{
	if (!lanes)
		return;
	for (unsigned i = 0; i < lanes->memory.start.lane_count; i++) {
		g_queue_clear_full(&lanes->lanes[i].jobs, (GDestroyNotify)job_free);
		sent_disk_free(lanes->lanes[i].disk);
	}
	g_hash_table_unref(lanes->jobs_by_id);
	g_byte_array_unref(lanes->encoded);
	g_free(lanes);
}

bool lanes_has_room(const struct lanes *lanes, unsigned index, unsigned depth)
{
	const struct lane *lane = &lanes->lanes[index];

	/* Twice, for the gap at the end of the ring. */
	return lane->jobs.length < depth &&
	       lane->ends.jobs.position - lane->released + 2 * LARGEST_JOB <= WIRE_JOB_RING_SIZE;
}

void lanes_submit(struct lanes *lanes, unsigned index, struct job *job)
{
	struct lane *lane = &lanes->lanes[index];

	prog_encode(job->prog, index, lanes->encoded);
	if (job->observation)
		observation_encode(job->observation, lanes->encoded);
	struct wire_job *out =
		wire_reserve(&lane->ends.jobs, lane->released, WIRE_JOB,
			     offsetof(struct wire_job, program) + lanes->encoded->len);
	g_assert(out);
	lanes->last_id = lanes->last_id % UINT32_MAX + 1;
	out->id = job->id = lanes->last_id;
	out->patience_us = job->patience_us;
	out->trace = job->trace;
	out->traced_call = job->traced_call;
	out->finds_races = job->finds_races;
	memcpy((char *)out + offsetof(struct wire_job, program), lanes->encoded->data,
	       lanes->encoded->len);
	wire_publish(&lane->ends.jobs);

	job->lane = index;
	job->ring_end = lane->ends.jobs.position;
	if (!lane->jobs.length)
		lane->heard_at = g_get_monotonic_time();
	g_queue_push_tail(&lane->jobs, job);
	g_hash_table_insert(lanes->jobs_by_id, GUINT_TO_POINTER(job->id), job);
}

/* Remote coverage comes in records of its own. A guest could send any number, hence the limit. */
static void add_edges(struct job *job, size_t call, const uint64_t *edges, size_t count)
{
	struct call_result *result = &job->results[call];

	if (!count || result->edge_count > 3 * WIRE_MAX_CALL_EDGES)
		return;
	if (!result->edge_count)
		result->first_edge = job->edges->len;

	const uint32_t end = result->first_edge + result->edge_count;
	for (size_t i = 0; end < job->edges->len && i < prog_length(job->prog); i++)
		job->results[i].first_edge += job->results[i].first_edge >= end ? count : 0;
	g_array_insert_vals(job->edges, end, edges, count);
	result->edge_count += count;
}

/* The plugin's locations are sound, but it copies the note from the guest. */
static void collect_plugin_edges(struct lanes *lanes)
{
	uint64_t written = wire_load(&lanes->edges.ring->written);
	struct wire_record head;
	const void *record;

	while (wire_next(&lanes->edges, written, &head, &record) > 0) {
		const struct wire_edges *in = record;
		struct job *job =
			g_hash_table_lookup(lanes->jobs_by_id, GUINT_TO_POINTER(in->note.job));

		if (job && in->note.call < prog_length(job->prog))
			add_edges(job, in->note.call, in->edges,
				  (head.size - sizeof(*in)) / sizeof(*in->edges));
	}
	wire_release(&lanes->edges);
}

static void take_kcov(struct lanes *lanes, struct job *job, size_t call, const uint32_t *pcs,
		      size_t count, bool is_remote)
{
	const struct wire_plugin *plugin = lanes->memory.plugin;
	struct wire_edge_list *list = &lanes->kcov_edges;
	const struct wire_zone *zone = NULL;
	uint32_t previous = 0;

	list->count = 0;
	for (size_t i = 0; i < count; i++) {
		uint64_t address = ARCH_TEXT_HIGH_HALF | __atomic_load_n(&pcs[i], __ATOMIC_RELAXED);

		if (!zone || address - zone->address >= zone->size)
			zone = wire_zone_find(plugin->zones, plugin->zone_count, address);
		if (!zone)
			continue;
		uint64_t edge = wire_edge(is_remote ? WIRE_FROM_REMOTE : previous,
					  address - zone->address + zone->location);
		previous = wire_edge_to(edge);
		if (job->trace == WIRE_TRACE_FULL || !wire_filter_has(lanes->memory.filter, edge))
			wire_edge_list_add(list, edge);
	}
	add_edges(job, call, list->edges, list->count);
}

static void take_comparisons(struct job *job, const uint32_t *words, size_t count)
{
	if (!job->comparisons)
		job->comparisons = g_array_new(false, false, sizeof(struct wire_comparison));
	g_array_append_vals(job->comparisons, words,
			    count * sizeof(*words) / sizeof(struct wire_comparison));
}

/* An async call reports late, though it starts in its turn. */
static void add_hit(struct job *job, struct hit hit, const uint64_t *values, size_t count)
{
	if (!job->hits) {
		job->hits = g_array_new(false, false, sizeof(struct hit));
		job->raw_values = g_array_new(false, false, sizeof(uint64_t));
	}
	size_t at = job->hits->len;
	while (at && g_array_index(job->hits, struct hit, at - 1).call > hit.call)
		at--;
	hit.first_value = job->raw_values->len;
	g_array_insert_val(job->hits, at, hit);
	g_array_append_vals(job->raw_values, values, count);
}

static bool take_log(const struct lanes *lanes, struct job *job, size_t call, const uint8_t *log,
		     size_t size)
{
	if (size > (job->trace == WIRE_TRACE_NONE ? 0 : WIRE_LOG_SIZE))
		return false;
	while (size) {
		const struct wire_hit *record = (const void *)log;
		struct wire_hit in;

		if (size < sizeof(in))
			return false;
		memcpy(&in, record, sizeof(in));
		size_t count =
			in.watch < WIRE_MAX_WATCHES ? lanes->memory.field_counts[in.watch] : 0;
		size_t length = sizeof(in) + count * sizeof(*in.values);
		if (!count || length > size || in.at_return > 1 || in.absent >> (count - 1) > 1)
			return false;
		add_hit(job, (struct hit){ call, in.watch, in.at_return, in.subject, in.absent, 0 },
			record->values, count);
		log += length;
		size -= length;
	}
	return true;
}

static bool take_result(struct lanes *lanes, struct job *job, const struct wire_result *record,
			size_t size)
{
	struct wire_result in;

	if (!job || size < sizeof(in))
		return false;
	memcpy(&in, record, sizeof(in));
	size_t log_offset = wire_log_offset(in.pc_count);
	if (in.job != job->id || in.call >= prog_length(job->prog) ||
	    job->results[in.call].returned || size < log_offset ||
	    (in.pc_count && (!lanes->memory.start.use_kcov || job->trace == WIRE_TRACE_NONE)) ||
	    !take_log(lanes, job, in.call, (const uint8_t *)record + log_offset, size - log_offset))
		return false;

	struct lane *lane = &lanes->lanes[job->lane];
	if (lane->disk) {
		sent_disk_free(job->disk);
		job->disk = g_steal_pointer(&lane->disk);
		job->disk_call = in.call;
	}

	struct call_result *result = &job->results[in.call];
	result->returned = true;
	result->interrupted = in.interrupted;
	result->broken_canary = in.broken_canary;
	result->value = in.value;
	result->canary_seen = in.canary_seen;
	result->checked = in.checked;
	result->ticks = in.ticks;
	if (in.pc_count && job->trace == WIRE_TRACE_COMPARISONS)
		take_comparisons(job, record->pcs, in.pc_count);
	else if (in.pc_count)
		take_kcov(lanes, job, in.call, record->pcs, in.pc_count, false);
	return true;
}

static bool take_remote(struct lanes *lanes, struct job *job, const struct wire_remote *record,
			size_t size)
{
	struct wire_remote in;

	if (!job || size < sizeof(in))
		return false;
	memcpy(&in, record, sizeof(in));
	if (in.job != job->id || in.call >= prog_length(job->prog) ||
	    in.pc_count > (size - sizeof(in)) / sizeof(*in.pcs) || !lanes->memory.start.use_kcov ||
	    job->trace == WIRE_TRACE_NONE)
		return false;
	take_kcov(lanes, job, in.call, record->pcs, in.pc_count, true);
	return true;
}

static bool take_ack(struct job *job, const void *record, size_t size)
{
	struct wire_ack_record in;

	if (!job || size < sizeof(in))
		return false;
	memcpy(&in, record, sizeof(in));
	if (in.job != job->id || in.call >= prog_length(job->prog) || !ack_sanitise(&in.ack))
		return false;
	job->results[in.call].has_ack = true;
	job->results[in.call].ack = in.ack;
	return true;
}

static struct job *pop_job(struct lanes *lanes, struct lane *lane)
{
	struct job *job = g_queue_pop_head(&lane->jobs);

	if (job) {
		lane->released = job->ring_end;
		g_hash_table_remove(lanes->jobs_by_id, GUINT_TO_POINTER(job->id));
	}
	return job;
}

static bool take_done(struct lanes *lanes, struct lane *lane, const void *record, size_t size,
		      GQueue *finished)
{
	struct job *job = g_queue_peek_head(&lane->jobs);
	struct wire_done in;

	if (size != sizeof(in))
		return false;
	memcpy(&in, record, sizeof(in));
	if (!job || in.job != job->id)
		return in.worker_died == 1; /* it died just after it reported that job */
	job->finished = true;
	job->worker_died = in.worker_died;
	job->has_grown = in.has_grown;
	job->ticks = MIN(in.ticks, 1ull << 40);
	job->idle_ticks = MIN(in.idle_ticks, job->ticks);
	job->blocked_ticks = MIN(in.blocked_ticks, job->ticks - job->idle_ticks);
	g_queue_push_tail(finished, pop_job(lanes, lane));
	return true;
}

static bool collect_lane(struct lanes *lanes, struct lane *lane, uint64_t written, GQueue *finished)
{
	unsigned finished_before = finished->length;
	bool heard = false;
	struct wire_record head;
	const void *record;
	int got;

	while ((got = wire_next(&lane->ends.results, written, &head, &record)) > 0) {
		struct job *job = g_queue_peek_head(&lane->jobs);

		if (!(head.kind == WIRE_RESULT && take_result(lanes, job, record, head.size)) &&
		    !(head.kind == WIRE_ACK && take_ack(job, record, head.size)) &&
		    !(head.kind == WIRE_REMOTE && take_remote(lanes, job, record, head.size)) &&
		    !(head.kind == WIRE_OBSERVED && observation_take(job, record, head.size)) &&
		    !(head.kind == WIRE_DISK && sent_disk_take(&lane->disk, record, head.size)) &&
		    !(head.kind == WIRE_DONE &&
		      take_done(lanes, lane, record, head.size, finished)))
			return false;
		heard |= head.kind == WIRE_RESULT;
	}
	if (heard || finished->length > finished_before)
		lane->heard_at = g_get_monotonic_time();
	wire_release(&lane->ends.results);
	return got == 0 && wire_load(&lane->ends.lane->jobs.written) == lane->ends.jobs.position;
}

bool lanes_collect(struct lanes *lanes, GQueue *finished)
{
	const unsigned count = lanes->memory.start.lane_count;
	uint64_t written[WIRE_MAX_LANES];

	/* A call's edges are sent before its result, so look at the two in the other order. */
	for (unsigned i = 0; i < count; i++)
		written[i] = wire_load(&lanes->lanes[i].ends.lane->results.written);
	collect_plugin_edges(lanes);
	for (unsigned i = 0; i < count; i++)
		if (!collect_lane(lanes, &lanes->lanes[i], written[i], finished))
			return false;
	return wire_load(&lanes->memory.shared->magic) == WIRE_MAGIC;
}

struct sent_disk *lanes_take_disk(struct lanes *lanes)
{
	struct sent_disk **disk = &lanes->lanes->disk;

	return *disk && (*disk)->is_whole ? g_steal_pointer(disk) : NULL;
}

int64_t lanes_silence_us(const struct lanes *lanes)
{
	int64_t now = g_get_monotonic_time(), longest = 0;

	for (unsigned i = 0; i < lanes->memory.start.lane_count; i++)
		if (lanes->lanes[i].jobs.length)
			longest = MAX(longest, now - lanes->lanes[i].heard_at);
	return longest;
}

struct job *lanes_take_unfinished(struct lanes *lanes, unsigned lane)
{
	return pop_job(lanes, &lanes->lanes[lane]);
}
