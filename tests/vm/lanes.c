/* The host's end of the rings, against a guest played by the test. */
#include "vm/transport/lanes.h"

#include "base/rng.h"
#include "prog/text/text.h"

#include <string.h>

#define TEXT 0x81000000u
#define TEXT_SIZE 0x1000

struct rig {
	struct catalog *catalog;
	struct lanes_memory memory;
	struct lanes *lanes;
	struct wire_lane_ends guest;
	GQueue finished;
};

static void rig_start(struct rig *rig, G_GNUC_UNUSED const void *data)
{
	struct wire_start start = { .lane_count = 1, .result_ring_size = 1024, .use_kcov = 1 };

	*rig = (struct rig){ .catalog = catalog_load(true, NULL, NULL) };
	rig->memory = (struct lanes_memory){
		.shared = g_aligned_alloc0(1, wire_lane_offset(&start, 1), WIRE_PAGE_SIZE),
		.start = start,
		.plugin = g_aligned_alloc0(1, sizeof(struct wire_plugin), WIRE_PAGE_SIZE),
		.filter = g_malloc0(WIRE_FILTER_SIZE),
	};
	rig->memory.shared->magic = WIRE_MAGIC;
	rig->memory.plugin->zones[0] =
		(struct wire_zone){ 0xffffffff00000000 | TEXT, TEXT_SIZE, 1, WIRE_ZONE_COUNTED };
	rig->memory.plugin->zone_count = 1;
}

static void rig_boot(struct rig *rig)
{
	g_queue_clear_full(&rig->finished, (GDestroyNotify)job_free);
	lanes_free(rig->lanes);
	rig->lanes = lanes_new(&rig->memory);
	rig->guest = wire_lane_ends(rig->memory.shared, &rig->memory.start, 0);
	memset(rig->guest.lane, 0, sizeof(*rig->guest.lane));
}

static void rig_end(struct rig *rig, G_GNUC_UNUSED const void *data)
{
	g_queue_clear_full(&rig->finished, (GDestroyNotify)job_free);
	lanes_free(rig->lanes);
	g_aligned_free(rig->memory.shared);
	g_aligned_free(rig->memory.plugin);
	g_free((void *)rig->memory.filter);
	catalog_free(rig->catalog);
}

/* Submits a program of two calls, and answers it as a sound guest would. */
static void run_one(struct rig *rig)
{
	static const uint32_t pcs[] = {
		TEXT, 0xc0000000, TEXT + 8, TEXT + TEXT_SIZE, TEXT, TEXT + 8
	};
	struct wire_end *results = &rig->guest.results;
	struct wire_record head;
	const void *record = NULL;

	lanes_submit(
		rig->lanes, 0,
		job_new(prog_parse(rig->catalog, "getpid()\ngetppid()", NULL), WIRE_TRACE_NEW));
	g_assert_cmpint(wire_next(&rig->guest.jobs, rig->guest.lane->jobs.written, &head, &record),
			==, 1);
	uint32_t id = record ? ((const struct wire_job *)record)->id : 0;

	for (int call = 0; call < 2; call++) {
		struct wire_result *out = wire_reserve(results, results->ring->read, WIRE_RESULT,
						       sizeof(*out) + sizeof(pcs));

		g_assert_nonnull(out);
		*out = (struct wire_result){ out->record, id, call, .value = -call,
					     .pc_count = G_N_ELEMENTS(pcs) };
		memcpy(out->pcs, pcs, sizeof(pcs));
	}
	struct wire_done *done =
		wire_reserve(results, results->ring->read, WIRE_DONE, sizeof(*done));
	g_assert_nonnull(done);
	*done = (struct wire_done){ done->record, id, .ticks = 10 };
	wire_publish(results);
}

static void test_sound_guest(struct rig *rig, G_GNUC_UNUSED const void *data)
{
	const uint64_t expected[] = { wire_edge(0, 1), wire_edge(1, 9), wire_edge(9, 1) };

	rig_boot(rig);
	/* Enough for both rings to wrap. */
	for (int round = 0; round < 60000; round++) {
		run_one(rig);
		g_assert_true(lanes_collect(rig->lanes, &rig->finished));
		g_autoptr(Job) job = g_queue_pop_head(&rig->finished);

		g_assert_cmpint(call_result_error(&job->results[1]), ==, 1);
		g_assert_cmpuint(job->results[1].edge_count, ==, G_N_ELEMENTS(expected));
		g_assert_cmpmem(job_edges(job, 1), sizeof(expected), expected, sizeof(expected));
	}
	g_assert_cmpuint(rig->guest.jobs.position, >, WIRE_JOB_RING_SIZE);
}

static void scribble(struct rig *rig, struct rng *rng)
{
	uint8_t *results = rig->guest.results.data;

	if (rng_one_in(rng, 8))
		rig->guest.lane->results.written = rng_next(rng) >> rng_below(rng, 64);
	for (size_t i = 1 + rng_below(rng, 3); i; i--)
		results[rng_below(rng, rig->guest.results.position)] = rng_next(rng);
}

static void test_rubbish(struct rig *rig, G_GNUC_UNUSED const void *data)
{
	struct rng rng = { 1 };
	int noticed = 0;

	for (int round = 0; round < 3000; round++) {
		rig_boot(rig);
		run_one(rig);
		run_one(rig);
		scribble(rig, &rng);
		noticed += !lanes_collect(rig->lanes, &rig->finished);

		for (const GList *link = rig->finished.head; link; link = link->next) {
			const struct job *job = link->data;

			g_assert_cmpuint(job->idle_ticks + job->blocked_ticks, <=, job->ticks);
			for (size_t i = 0; i < job->edges->len; i++)
				g_assert_cmpuint(
					wire_edge_to(g_array_index(job->edges, uint64_t, i)) - 1, <,
					TEXT_SIZE);
		}
	}
	g_assert_cmpint(noticed, >, 1000);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add("/lanes/sound-guest", struct rig, NULL, rig_start, test_sound_guest, rig_end);
	g_test_add("/lanes/rubbish", struct rig, NULL, rig_start, test_rubbish, rig_end);
	return g_test_run();
}
