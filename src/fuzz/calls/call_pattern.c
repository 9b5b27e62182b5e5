#include "fuzz/calls/call_pattern.h"

#include "prog/core/arg.h"
#include "prog/core/results.h"
#include "prog/core/walk.h"

struct value {
	const struct type *type;
	uint64_t value;
};

struct mark {
	const struct syscall *syscall;
	GArray *values;
	bool async;
	unsigned fail_nth; /* or 0 for any */
};

struct call_pattern {
	GArray *marks;
};

static void clear_mark(void *mark)
{
	g_array_unref(((struct mark *)mark)->values);
}

static struct mark *mark_at(const struct call_pattern *pattern, size_t index)
{
	return &g_array_index(pattern->marks, struct mark, index);
}

static bool note_value(const struct place *place, void *values)
{
	const struct arg *arg = place->arg;

	if ((arg->type->kind == TYPE_INT || arg->type->kind == TYPE_FLAGS) && !arg->uses &&
	    arg->value != type_default(arg->type))
		g_array_append_vals(values, &(struct value){ arg->type, arg->value }, 1);
	return true;
}

/* The numbers of @call that are not their default; none for NULL. */
static GArray *values_of(const struct call *call)
{
	GArray *values = g_array_new(false, false, sizeof(struct value));

	if (call)
		walk_call(call, note_value, values);
	return values;
}

static struct call_pattern *call_pattern_of_call(const struct syscall *syscall)
{
	struct call_pattern *pattern = g_new(struct call_pattern, 1);

	pattern->marks = g_array_new(false, false, sizeof(struct mark));
	g_array_set_clear_func(pattern->marks, clear_mark);
	if (syscall)
		g_array_append_vals(pattern->marks,
				    &(struct mark){ syscall, values_of(NULL), false, 0 }, 1);
	return pattern;
}

struct call_pattern *call_pattern_of_guess(const struct prog *prog, const struct syscall *suspect)
{
	for (size_t i = 0; prog && i < prog->length; i++) {
		const struct call *call = prog->calls[i];
		struct call_pattern *pattern =
			call->hold || call->fail_nth ? call_pattern_of_call(call->syscall) : NULL;

		if (!pattern)
			continue;
		mark_at(pattern, 0)->async = call->async;
		mark_at(pattern, 0)->fail_nth = call->fail_nth;
		return pattern;
	}
	return call_pattern_of_call(suspect);
}

/* A sentinel only shows a fault. The cause is the program with the most other calls. */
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

struct call_pattern *call_pattern_of_reproducer(const struct script *reproducer)
{
	struct call_pattern *pattern = call_pattern_of_call(NULL);
	const struct prog *prog = busiest(reproducer);

	for (size_t i = 0; prog && i < prog->length; i++) {
		const struct call *call = prog->calls[i];

		if (!call->syscall->sentinel)
			g_array_append_vals(pattern->marks,
					    &(struct mark){ call->syscall, values_of(call),
							    call->async, call->fail_nth },
					    1);
	}
	return pattern;
}

void call_pattern_free(struct call_pattern *pattern)
{
	if (!pattern)
		return;
	g_array_unref(pattern->marks);
	g_free(pattern);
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

static bool is_same_call(const struct mark *mark, const struct call *call)
{
	return call->syscall == mark->syscall && (call->async || !mark->async) &&
	       (call->fail_nth == mark->fail_nth || !mark->fail_nth);
}

static bool fits(const struct mark *mark, const struct call *call)
{
	if (!is_same_call(mark, call))
		return false;
	g_autoptr(GArray) values = values_of(mark->values->len ? call : NULL);
	for (size_t i = 0; i < mark->values->len; i++)
		if (!has_value(values, &g_array_index(mark->values, struct value, i)))
			return false;
	return true;
}

/* Finds the call of @prog for each mark, or NULL. False if the match is too weak to use. */
static bool pair_up(const struct call_pattern *pattern, const struct prog *prog,
		    const struct call **partners)
{
	size_t next = 0;
	bool telling = false;

	for (size_t i = 0; i < pattern->marks->len; i++) {
		const struct mark *mark = mark_at(pattern, i);
		size_t found = prog->length;

		/* The first that fits, else the first of its kind. */
		for (size_t j = prog->length; j-- > next;)
			if (fits(mark, prog->calls[j]) ||
			    (is_same_call(mark, prog->calls[j]) &&
			     (found == prog->length || !fits(mark, prog->calls[found]))))
				found = j;
		partners[i] = found < prog->length ? prog->calls[found] : NULL;
		if (!partners[i])
			continue;
		next = found + 1;
		/* Nearly every program has the calls that make its resources. */
		telling = !mark->syscall->make_count || i + 1 == pattern->marks->len;
	}
	return telling;
}

static void keep_values_of(struct mark *mark, const struct call *call)
{
	g_autoptr(GArray) values = values_of(call);

	for (size_t i = mark->values->len; i--;)
		if (!has_value(values, &g_array_index(mark->values, struct value, i)))
			g_array_remove_index(mark->values, i);
}

void call_pattern_generalise(struct call_pattern *pattern, const struct prog *prog)
{
	const struct call *partners[WIRE_MAX_CALLS] = { NULL };
	bool paired = prog && pair_up(pattern, prog, partners), had_values = false;

	for (size_t i = pattern->marks->len; i--;) {
		had_values |= mark_at(pattern, i)->values->len > 0;
		if (paired && !partners[i])
			g_array_remove_index(pattern->marks, i);
		else
			keep_values_of(mark_at(pattern, i), paired ? partners[i] : NULL);
	}
	if (!paired && !had_values && pattern->marks->len > 1)
		g_array_remove_range(pattern->marks, 0, pattern->marks->len / 2);
}

void call_pattern_break(const struct call_pattern *pattern, struct prog *prog)
{
	const size_t length = prog->length;
	size_t matched = 0;

	for (size_t i = 0; pattern->marks->len && i < prog->length && prog->length > 1; i++) {
		if (!fits(mark_at(pattern, matched), prog->calls[i]))
			continue;
		if (matched + 1 < pattern->marks->len)
			matched++;
		else
			prog_remove(prog, i--);
	}
	if (prog->length < length)
		results_relink(prog);
}
