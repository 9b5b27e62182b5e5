#include "fuzz/corpus/hints.h"

#include "prog/minimise/dependencies.h"
#include "prog/mutate/hints.h"

#define RARITIES 4 /* as comparison_rarity() gives them */

struct hints {
	const struct operands *operands;
	GHashTable *tries;        /* by a hash of a comparison's place and value */
	GQueue waiting[RARITIES]; /* by their rarest value, newest first */
	GQueue uncompared;        /* programs whose last call KCOV is yet to be asked about */
};

/* The comparisons of one call that are to be tried. */
struct gathered {
	GArray *comparisons;
	unsigned rarity;
};

struct hints *hints_new(void)
{
	struct hints *hints = g_new0(struct hints, 1);

	hints->tries = g_hash_table_new(NULL, NULL);
	return hints;
}

void hints_free(struct hints *hints)
{
	if (!hints)
		return;
	for (int i = 0; i < RARITIES; i++)
		g_queue_clear_full(&hints->waiting[i], (GDestroyNotify)call_hints_free);
	g_queue_clear_full(&hints->uncompared, (GDestroyNotify)prog_free);
	g_hash_table_unref(hints->tries);
	g_free(hints);
}

void hints_read_from(struct hints *hints, const struct operands *operands)
{
	hints->operands = operands;
}

static void gather(struct hints *hints, struct gathered *gathered, uint32_t place,
		   struct comparison comparison)
{
	unsigned rarity = comparison_rarity(&comparison);
	void *key = GUINT_TO_POINTER(wire_edge_hash(wire_edge(place, 0) ^ comparison.wanted) >> 32);
	size_t tries = GPOINTER_TO_SIZE(g_hash_table_lookup(hints->tries, key));

	if (!rarity || tries == HINTS_TRIES ||
	    (comparison.has_seen && comparison.seen == comparison.wanted))
		return;
	g_hash_table_insert(hints->tries, key, GSIZE_TO_POINTER(tries + 1));
	g_array_append_val(gathered->comparisons, comparison);
	gathered->rarity = MAX(gathered->rarity, rarity);
}

static void gather_from_code(struct hints *hints, struct gathered *gathered, const struct job *job,
			     size_t call)
{
	for (size_t i = 0; i < job->results[call].edge_count; i++) {
		uint32_t location = wire_edge_to(job_edges(job, call)[i]);
		struct operand found[HINTS_PER_BLOCK];

		for (size_t j =
			     operands_of_block(hints->operands, location, found, HINTS_PER_BLOCK);
		     j--;)
			gather(hints, gathered, location,
			       (struct comparison){ .wanted = found[j].value,
						    .size = found[j].size });
	}
}

/* Where neither side is a constant, both are mostly the kernel's own pointers and counts. */
static void gather_from_kcov(struct hints *hints, struct gathered *gathered, const GArray *records)
{
	for (size_t i = 0; records && i < records->len; i++) {
		const struct wire_comparison *record =
			&g_array_index(records, struct wire_comparison, i);

		if (record->kind & WIRE_COMPARES_CONSTANT)
			gather(hints, gathered, record->address,
			       (struct comparison){ record->operands[0], record->operands[1],
						    wire_comparison_size(record), true });
	}
}

static void enqueue(GQueue *queue, void *item, GDestroyNotify free_item)
{
	g_queue_push_head(queue, item);
	if (queue->length > HINTS_QUEUE_SIZE)
		free_item(g_queue_pop_tail(queue));
}

static void learn_call(struct hints *hints, const struct job *job, size_t call)
{
	g_autoptr(GArray) comparisons = g_array_new(false, false, sizeof(struct comparison));
	struct gathered gathered = { comparisons, 0 };

	if (hints->operands)
		gather_from_code(hints, &gathered, job, call);
	else
		gather_from_kcov(hints, &gathered, job->comparisons);

	struct call_hints *call_hints = call_hints_new(job->prog, call, comparisons);
	if (call_hints)
		enqueue(&hints->waiting[gathered.rarity], call_hints,
			(GDestroyNotify)call_hints_free);
}

void hints_learn(struct hints *hints, const struct job *job, const unsigned *gains)
{
	if (job->trace == WIRE_TRACE_COMPARISONS)
		learn_call(hints, job, job->traced_call);
	for (size_t call = 0; call < prog_length(job->prog); call++) {
		if (!gains[call] || !call_takes_hints(job->prog, call))
			continue;
		if (hints->operands)
			learn_call(hints, job, call);
		else
			enqueue(&hints->uncompared, prog_slice(job->prog, call),
				(GDestroyNotify)prog_free);
	}
}

bool hints_are_waiting(const struct hints *hints)
{
	for (int i = 0; i < RARITIES; i++)
		if (hints->waiting[i].length)
			return true;
	return hints->uncompared.length;
}

struct job *hints_next(struct hints *hints, size_t length)
{
	for (int i = RARITIES; i--;) {
		for (GQueue *queue = &hints->waiting[i]; queue->length;) {
			struct prog *prog = call_hints_next(queue->head->data, length);

			if (prog)
				return job_new(prog, WIRE_TRACE_NEW);
			call_hints_free(g_queue_pop_head(queue));
		}
	}
	if (!hints->uncompared.length)
		return NULL;

	struct job *job = job_new(g_queue_pop_head(&hints->uncompared), WIRE_TRACE_COMPARISONS);
	job->traced_call = prog_length(job->prog) - 1;
	return job;
}
