#include "fuzz/steer/auto_watch.h"

#include <string.h>

struct values {
	unsigned count; /* AUTO_MAX_VALUES + 1 once there are too many */
	uint64_t seen[AUTO_MAX_VALUES];
	bool is_set_here; /* it has differed between the function's start and its return */
};

struct auto_watch {
	GPtrArray *trials;
	unsigned first; /* the number of the first trial, in hits */
	struct values values[WIRE_MAX_WATCHES][WIRE_MAX_FIELDS];
};

struct reached {
	char *function, *module;
	unsigned weight, blocks;
};

struct survey {
	const struct auto_watch_spec *spec;
	GArray *reached;
};

static bool is_users_module(const struct auto_watch_spec *spec, const char *name)
{
	const struct module *module = module_find(spec->modules, name);

	return module && module->from_user;
}

/* Blocks come by address, so those of a function come together. */
static void count_block(const struct store_block *block, void *data)
{
	const struct survey *survey = data;
	const struct focus *focus = survey->spec->focus;
	const struct focus_part *part = focus ? focus_part_at(focus, block->location) : NULL;
	GArray *all = survey->reached;

	if (!block->function || (focus && !part))
		return;
	if (!all->len || !g_str_equal(g_array_index(all, struct reached, all->len - 1).function,
				      block->function)) {
		struct reached added = {
			g_strdup(block->function), g_strdup(block->module),
			.weight = part ? part->weight : is_users_module(survey->spec, block->module)
		};

		g_array_append_val(all, added);
	}
	g_array_index(all, struct reached, all->len - 1).blocks++;
}

static void clear_reached(void *data)
{
	const struct reached *reached = data;

	g_free(reached->function);
	g_free(reached->module);
}

static int compare_reached(const void *a, const void *b)
{
	const struct reached *x = a, *y = b;

	return (int)(y->weight - x->weight) ?: (int)(y->blocks - x->blocks);
}

static bool is_watched(const GPtrArray *watches, const char *function)
{
	for (size_t i = 0; i < watches->len; i++)
		if (g_str_equal(((const struct watch *)watches->pdata[i])->function, function))
			return true;
	return false;
}

struct auto_watch *auto_watch_new(const struct auto_watch_spec *spec)
{
	g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct reached));
	g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func((GDestroyNotify)watch_free);

	g_array_set_clear_func(all, clear_reached);
	store_each_block(spec->store, count_block, &(struct survey){ spec, all });
	g_array_sort(all, compare_reached);
	for (size_t i = 0, fields = 0;
	     i < MIN(all->len, AUTO_MAX_FUNCTIONS) && fields < AUTO_TRIAL_FIELDS &&
	     spec->given->len + trials->len < WIRE_MAX_WATCHES;
	     i++) {
		const struct reached *reached = &g_array_index(all, struct reached, i);

		/* If the user's module is reached, the kernel's own functions are of no interest.
		 */
		if (trials->len && !reached->weight && g_array_index(all, struct reached, 0).weight)
			break;
		if (is_watched(spec->given, reached->function) ||
		    is_watched(trials, reached->function))
			continue;
		struct watch *watch =
			resolver_suggest(spec->resolver, reached->function, reached->module);
		if (!watch)
			continue;
		g_ptr_array_add(trials, watch);
		fields += watch->fields->len;
	}
	if (!trials->len)
		return NULL;
	struct auto_watch *auto_watch = g_new0(struct auto_watch, 1);
	auto_watch->trials = g_steal_pointer(&trials);
	auto_watch->first = spec->given->len;
	return auto_watch;
}

void auto_watch_free(struct auto_watch *auto_watch)
{
	if (!auto_watch)
		return;
	g_ptr_array_unref(auto_watch->trials);
	g_free(auto_watch);
}

GPtrArray *auto_watch_trials(const struct auto_watch *auto_watch)
{
	return auto_watch->trials;
}

static void add_value(struct values *values, uint64_t value)
{
	for (size_t i = 0; i < MIN(values->count, AUTO_MAX_VALUES); i++)
		if (values->seen[i] == value)
			return;
	if (values->count < AUTO_MAX_VALUES)
		values->seen[values->count] = value;
	values->count = MIN(values->count, AUTO_MAX_VALUES) + 1;
}

/* @start is the watch's last hit at the function's start, or NULL. */
static void observe(struct auto_watch *auto_watch, const struct job *job, const struct hit *hit,
		    const struct hit *start)
{
	const struct watch *watch = auto_watch->trials->pdata[hit->watch - auto_watch->first];
	struct values *values = auto_watch->values[hit->watch - auto_watch->first];
	bool paired = start && start->call == hit->call && start->subject == hit->subject;

	for (size_t i = 0; i < watch->fields->len; i++) {
		const struct watch_field *field = watch_field(watch, i);
		uint64_t value = watch_value(field, job_raw_values(job, hit)[i]);

		if (hit->absent >> i & 1)
			continue;
		add_value(&values[i], value);
		if (paired && !(start->absent >> i & 1))
			values[i].is_set_here |=
				value != watch_value(field, job_raw_values(job, start)[i]);
	}
}

void auto_watch_observe(struct auto_watch *auto_watch, const struct job *job)
{
	const struct hit *starts[WIRE_MAX_WATCHES] = { NULL };

	for (size_t i = 0; job->hits && i < job->hits->len; i++) {
		const struct hit *hit = &g_array_index(job->hits, struct hit, i);

		if (!hit->at_return)
			starts[hit->watch] = hit;
		if (hit->watch >= auto_watch->first)
			observe(auto_watch, job, hit, starts[hit->watch]);
	}
}

/*
 * The likeliest fields come first. Once one is chosen, those that the function sets go before
 * those that it only reads. Returns a bit for each that is chosen.
 */
static uint64_t choose_fields(const struct watch *watch, const struct values *values)
{
	unsigned count = 0, combinations = 1;
	uint64_t chosen = 0;

	for (int any = 0; any <= 1; any++) {
		for (size_t i = 0; i < watch->fields->len && count < AUTO_MAX_FIELDS; i++) {
			if (chosen >> i & 1 || values[i].count < 2 ||
			    values[i].count > AUTO_MAX_VALUES ||
			    combinations * values[i].count > AUTO_MAX_COMBINATIONS ||
			    (chosen && !any && !values[i].is_set_here))
				continue;
			chosen |= 1ull << i;
			combinations *= values[i].count;
			count++;
		}
	}
	return chosen;
}

/* Adds the last name in each of its fields to @names. Returns whether any was new. */
static bool shows_more(const struct watch *watch, GHashTable *names)
{
	bool more = false;

	for (size_t i = 0; i < watch->fields->len; i++) {
		const char *text = watch_field(watch, i)->text, *arrow = strrchr(text, '>');

		more |= g_hash_table_add(names, g_strdup(arrow ? arrow + 1 : text));
	}
	return more;
}

GPtrArray *auto_watch_choose(const struct auto_watch *auto_watch, unsigned *noisy_fields)
{
	GPtrArray *chosen = g_ptr_array_new_with_free_func((GDestroyNotify)watch_free);
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	*noisy_fields = 0;
	for (size_t i = 0; i < auto_watch->trials->len; i++) {
		const struct watch *trial = auto_watch->trials->pdata[i];
		uint64_t fields = choose_fields(trial, auto_watch->values[i]);
		g_autoptr(Watch) watch = fields ? watch_narrow(trial, fields) : NULL;

		for (size_t j = 0; j < trial->fields->len; j++)
			*noisy_fields += auto_watch->values[i][j].count > AUTO_MAX_VALUES;
		if (watch && chosen->len < AUTO_MAX_WATCHES &&
		    (shows_more(watch, names) || chosen->len < AUTO_USUAL_WATCHES))
			g_ptr_array_add(chosen, g_steal_pointer(&watch));
	}
	return chosen;
}
