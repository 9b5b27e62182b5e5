#include "fuzz/search/call_weights.h"

#include "fuzz/search/average.h"

struct call_record {
	struct average finds; /* relative to the mean of all calls */
	struct average slow;  /* the share of the programs with it that are slow */
	double weight;
	bool has_succeeded;
};

struct call_weights {
	const struct catalog *catalog;
	struct average any_call;
	struct call_record calls[]; /* by index */
};

struct call_weights *call_weights_new(const struct catalog *catalog)
{
	size_t count = catalog_syscall_count(catalog);
	struct call_weights *weights =
		g_malloc0(sizeof(*weights) + count * sizeof(*weights->calls));

	weights->catalog = catalog;
	for (size_t i = 0; i < count; i++)
		weights->calls[i].finds.value = weights->calls[i].weight = CALL_FIRST_WEIGHT;
	return weights;
}

void call_weights_free(struct call_weights *weights)
{
	g_free(weights);
}

void call_weights_learn(struct call_weights *weights, const struct job *job, const double *finds)
{
	for (size_t i = 0; i < prog_length(job->prog); i++) {
		struct call_record *call = &weights->calls[prog_syscall(job->prog, i)->index];

		call->has_succeeded |= job->results[i].returned && job->results[i].value >= 0;
		average_add(&weights->any_call, finds[i], CALL_MEAN_WINDOW);
		average_add(&call->finds, finds[i] / (weights->any_call.value + 1e-6), CALL_WINDOW);
		call->weight = MIN(CALL_MIN_WEIGHT + call->finds.value, CALL_MAX_WEIGHT);
	}
}

void call_weights_see_proposal(struct call_weights *weights, const struct prog *prog, bool is_slow)
{
	for (size_t i = 0; i < prog_length(prog); i++) {
		struct average *slow = &weights->calls[prog_syscall(prog, i)->index].slow;

		if (!slow->count)
			slow->value = is_slow;
		average_add(slow, is_slow, CALL_SLOW_WINDOW);
	}
}

void call_weights_apply(const struct call_weights *weights, const struct costs *costs,
			const struct corpus *steered, bool is_watched,
			struct choice_table *choice_table)
{
	size_t count = catalog_syscall_count(weights->catalog);
	g_autofree double *all = g_new(double, count);
	g_autofree double *of_slow = g_new(double, count);

	for (size_t i = 0; i < count; i++) {
		double cost = steered ? 0 : costs_of_call(costs, i);

		of_slow[i] = weights->calls[i].weight / (1 + cost / CALL_SLOW_JOB);
		all[i] = weights->calls[i].weight / (1 + MIN(cost, CALL_MAX_COST));
		if (steered && corpus_favours_call(steered, catalog_syscall(weights->catalog, i)))
			all[i] *= STEERED_CALL_FACTOR;
		if (is_watched && !weights->calls[i].has_succeeded)
			all[i] = MAX(all[i], STEERED_FAILING_WEIGHT);
	}
	choice_table_set_weights(choice_table, all);
	for (size_t i = 0; i < count; i++) {
		const struct average *slow = &weights->calls[i].slow;

		of_slow[i] *= MAX(slow->count ? slow->value : 1, CALL_SLOW_FACTOR);
		all[i] *= MAX(1 - slow->value, CALL_SLOW_FACTOR);
	}
	choice_table_set_topic_weights(choice_table, TOPIC_ANY, all);
	choice_table_set_topic_weights(choice_table, TOPIC_SLOW, of_slow);
}
