#include "prog/minimise/simplify.h"

#include "prog/core/arg.h"
#include "prog/core/conditions.h"
#include "prog/core/layout.h"
#include "prog/core/lengths.h"
#include "prog/core/results.h"
#include "prog/core/walk.h"

/* For one argument. Each costs a run in a guest. */
#define MAX_ATTEMPTS 10

static bool simplify_number(struct arg *arg, size_t attempt)
{
	uint64_t plain = type_default(arg->type), rest = arg->value;

	if (arg->uses || arg->value == plain || arg->dir == DIR_OUT)
		return false;
	if (!attempt) {
		arg->value = plain;
		return true;
	}
	if (arg->type->kind != TYPE_FLAGS || !(rest & (rest - 1)))
		return false;

	/* The bits below this attempt's are the ones that turned out to be needed. */
	while (--attempt)
		rest &= rest - 1;
	arg->value ^= rest & -rest;
	return rest;
}

static bool simplify_blob(struct arg *arg, size_t attempt)
{
	uint32_t size = arg->size, fewest = MIN(type_fewest(arg->type), size);
	bool changed = false;

	if (attempt == 0)
		arg->size = fewest;
	else if (attempt == 1 && size - fewest > 1)
		arg->size -= (size - fewest) / 2;
	for (size_t i = 0; attempt == 2 && arg->data && i < size; i++) {
		changed |= arg->data[i] != 0;
		arg->data[i] = 0;
	}
	return changed || arg->size != size;
}

static bool simplify_array(struct arg *arg, size_t attempt)
{
	uint32_t count = arg->count, fewest = MIN(type_fewest(arg->type), count);

	if (attempt == 0)
		arg->count = fewest;
	else if (attempt == 1 && count - fewest > 3)
		arg->count -= (count - fewest) / 2;
	else if (attempt >= 2 && attempt - 2 < count && count > MAX(fewest, 1))
		arg_remove_element(arg, attempt - 2);
	return arg->count != count;
}

static bool simplify_union(struct prog *prog, struct arg *arg)
{
	struct arg plain = *arg;

	if (arg->value == type_default_option(arg->type))
		return false;
	arg_set_default(prog, &plain);
	if (prog->exhausted || !arg_is_blank(&plain) || arg_size(&plain) > arg_size(arg))
		return false;
	*arg = plain;
	return true;
}

static bool simplify_arg(struct prog *prog, struct arg *arg, size_t attempt)
{
	switch (arg->type->kind) {
	case TYPE_INT:
	case TYPE_FLAGS:
		return simplify_number(arg, attempt);
	case TYPE_PTR:
		if (attempt || !arg->type->optional || arg->special)
			return false;
		arg_set_special(arg, 0);
		return true;
	case TYPE_BUFFER:
		return arg->type->buffer.kind == BUFFER_BLOB && simplify_blob(arg, attempt);
	case TYPE_ARRAY:
		return simplify_array(arg, attempt);
	case TYPE_UNION:
		return !attempt && simplify_union(prog, arg);
	default:
		return false;
	}
}

struct search {
	struct prog *prog;
	struct simplify_cursor *cursor;
	size_t visited;
	const struct arg *changed;
};

static bool try_arg(const struct place *place, void *data)
{
	struct search *search = data;
	struct simplify_cursor *cursor = search->cursor;

	if (search->changed || ++search->visited < cursor->arg)
		return !search->changed;
	for (; cursor->attempt < MAX_ATTEMPTS; cursor->attempt++) {
		if (simplify_arg(search->prog, place->arg, cursor->attempt)) {
			search->changed = place->arg;
			return false;
		}
	}
	cursor->arg++;
	cursor->attempt = 0;
	return true;
}

static bool simplify_call(struct prog *prog, struct simplify_cursor *cursor)
{
	struct call *call = prog->calls[cursor->call];
	struct search search = { .prog = prog, .cursor = cursor };

	if (!cursor->arg) {
		if (!cursor->attempt && (call->async || call->fail_nth || call->rerun)) {
			call->async = false;
			call->fail_nth = call->rerun = call->hold = 0;
			return true;
		}
		if (cursor->attempt <= 1 && call->unprivileged) {
			cursor->attempt = 1;
			call->unprivileged = false;
			return true;
		}
		*cursor = (struct simplify_cursor){ .call = cursor->call, .arg = 1 };
	}
	if (!call->syscall->no_minimize)
		walk_call(call, try_arg, &search);
	if (!search.changed)
		return false;

	bool reshaped = conditions_fix(prog, call);
	if (reshaped || !type_is_number(search.changed->type)) {
		lengths_fix(call);
		results_relink(prog);
	}
	/* A field that has appeared needs room. */
	if (reshaped)
		layout_finish(prog);
	return true;
}

bool simplify_next(struct prog *prog, struct simplify_cursor *cursor)
{
	while (cursor->call < prog->length) {
		if (simplify_call(prog, cursor))
			return true;
		*cursor = (struct simplify_cursor){ .call = cursor->call + 1 };
	}
	return false;
}
