#include "fuzz/hazards.h"

#include "prog/arg.h"
#include "prog/results.h"
#include "prog/walk.h"

/* A guess may be an innocent call, so it is avoided for less long than a reproducer's calls. */
#define GUESS_SECONDS 10
#define KNOWN_SECONDS 60
#define MOST_DOUBLINGS 6

/* A crash that is rarer than this costs less than to keep from its calls would. */
#define FREQUENT_SECONDS 30

struct value {
	const struct type *type;
	uint64_t value;
};

struct mark {
	const struct syscall *syscall;
	GArray *values; /* the numbers that minimising left, and so that matter */
	bool async;
};

struct hazard {
	GArray *marks; /* a program matches if it has such calls in this order */
	bool known;
	unsigned width; /* 0: with their values; 1: with any; each more leaves out the first half */
	unsigned doublings;
	double struck_at, avoided_until; /* 0 before the first strike */
};

struct hazards {
	GHashTable *by_title;
};

static void clear_mark(void *mark)
{
	g_array_unref(((struct mark *)mark)->values);
}

static void hazard_free(void *hazard)
{
	g_array_unref(((struct hazard *)hazard)->marks);
	g_free(hazard);
}

struct hazards *hazards_new(void)
{
	struct hazards *hazards = g_new0(struct hazards, 1);

	hazards->by_title = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, hazard_free);
	return hazards;
}

void hazards_free(struct hazards *hazards)
{
	if (!hazards)
		return;
	g_hash_table_unref(hazards->by_title);
	g_free(hazards);
}

static struct hazard *hazard_for(struct hazards *hazards, const char *title)
{
	struct hazard *hazard = g_hash_table_lookup(hazards->by_title, title);

	if (!hazard) {
		hazard = g_new0(struct hazard, 1);
		hazard->marks = g_array_new(false, false, sizeof(struct mark));
		g_array_set_clear_func(hazard->marks, clear_mark);
		g_hash_table_insert(hazards->by_title, g_strdup(title), hazard);
	}
	return hazard;
}

static struct mark *mark_at(const struct hazard *hazard, size_t index)
{
	return &g_array_index(hazard->marks, struct mark, index);
}

static struct mark *add_mark(struct hazard *hazard, const struct syscall *syscall)
{
	struct mark mark = { syscall, .values = g_array_new(false, false, sizeof(struct value)) };

	g_array_append_val(hazard->marks, mark);
	return mark_at(hazard, hazard->marks->len - 1);
}

static size_t first_mark(const struct hazard *hazard)
{
	size_t count = hazard->marks->len;

	for (unsigned i = 1; i < hazard->width; i++)
		count -= count / 2;
	return hazard->marks->len - count;
}

void hazards_strike(struct hazards *hazards, const char *title, const struct syscall *suspect,
		    double now)
{
	struct hazard *hazard = hazard_for(hazards, title);
	bool was_avoided = now < hazard->avoided_until;
	double free_since = was_avoided ? hazard->struck_at : hazard->avoided_until;
	bool is_frequent = hazard->avoided_until && now - free_since < FREQUENT_SECONDS;

	if (!hazard->known) {
		g_array_set_size(hazard->marks, 0);
		if (suspect)
			add_mark(hazard, suspect);
	}
	hazard->struck_at = now;
	/* Then there is another way to it than the pattern. */
	if (was_avoided) {
		hazard->width += is_frequent &&
				 (!hazard->width || first_mark(hazard) + 1 < hazard->marks->len);
		return;
	}
	hazard->doublings = is_frequent ? MIN(hazard->doublings + 1, MOST_DOUBLINGS) : 0;
	hazard->width = is_frequent ? hazard->width : 0;
	hazard->avoided_until =
		now + ((hazard->known ? KNOWN_SECONDS : GUESS_SECONDS) << hazard->doublings);
}

static bool note_value(const struct place *place, void *values)
{
	const struct arg *arg = place->arg;

	if ((arg->type->kind == TYPE_INT || arg->type->kind == TYPE_FLAGS) && !arg->uses &&
	    arg->value != type_default(arg->type))
		g_array_append_vals(values, &(struct value){ arg->type, arg->value }, 1);
	return true;
}

/* A sentinel only shows a fault. Of several programs, the one that does most else is the cause. */
static const struct prog *busiest(const struct script *script)
{
	const struct prog *best = NULL;
	size_t most = 0;

	for (size_t i = 0; i < script->steps->len; i++) {
		const struct prog *prog = script_step(script, i)->prog;
		size_t count = 0;

		for (size_t j = 0; j < prog->length; j++)
			count += !prog->calls[j]->syscall->sentinel;
		if (count >= most) {
			best = prog;
			most = count;
		}
	}
	return best;
}

void hazards_learn(struct hazards *hazards, const char *title, const struct script *reproducer,
		   double now)
{
	struct hazard *hazard = hazard_for(hazards, title);
	const struct prog *prog = busiest(reproducer);

	hazard->known = true;
	/* A crash of an earlier run is let strike once, to show that it is still there. */
	if (hazard->avoided_until)
		hazard->avoided_until = now + KNOWN_SECONDS;
	hazard->width = hazard->doublings = 0;
	g_array_set_size(hazard->marks, 0);
	for (size_t i = 0; i < prog->length; i++) {
		const struct call *call = prog->calls[i];

		if (call->syscall->sentinel)
			continue;
		struct mark *mark = add_mark(hazard, call->syscall);
		mark->async = call->async;
		walk_call(call, note_value, mark->values);
	}
}

static bool has_value(const GArray *values, const struct value *wanted)
{
	const struct type *type = wanted->type;
	uint64_t bits =
		type->kind == TYPE_FLAGS && type->flags.bitmask ? wanted->value : UINT64_MAX;

	for (size_t i = 0; i < values->len; i++) {
		const struct value *value = &g_array_index(values, struct value, i);

		if (value->type == type && (value->value & bits) == wanted->value)
			return true;
	}
	return false;
}

static bool fits(const struct mark *mark, bool any_values, const struct call *call)
{
	if (call->syscall != mark->syscall || (mark->async && !call->async))
		return false;
	if (any_values || !mark->values->len)
		return true;
	g_autoptr(GArray) values = g_array_new(false, false, sizeof(struct value));
	walk_call(call, note_value, values);
	for (size_t i = 0; i < mark->values->len; i++)
		if (!has_value(values, &g_array_index(mark->values, struct value, i)))
			return false;
	return true;
}

void hazards_defuse(const struct hazards *hazards, struct prog *prog, double now)
{
	const size_t length = prog->length;
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, hazards->by_title);
	for (void *value; g_hash_table_iter_next(&iter, NULL, &value);) {
		const struct hazard *hazard = value;
		size_t matched = first_mark(hazard);

		if (now >= hazard->avoided_until || !hazard->marks->len)
			continue;
		for (size_t i = 0; i < prog->length && prog->length > 1; i++) {
			if (!fits(mark_at(hazard, matched), hazard->width, prog->calls[i]))
				continue;
			if (matched + 1 < hazard->marks->len)
				matched++;
			else
				prog_remove(prog, i--);
		}
	}
	if (prog->length < length)
		results_relink(prog);
}
