#include "prog/check/terms.h"

#include "prog/core/arg.h"
#include "prog/core/lengths.h"
#include "prog/core/squashed.h"
#include "prog/generate/numbers.h"

#include <string.h>

struct review {
	/* By result id: its kind, or NULL if its number may name anything. */
	const struct resource **kinds;
	size_t id_limit;
	bool racing; /* an async call may free any number at any time */

	/* Of the call at hand. */
	bool kept, bad_pointer;
};

static bool is_special_value(const struct arg *arg)
{
	const struct resource *kind = arg->type->resource;
	uint64_t mask = type_mask(arg->type);

	for (size_t i = 0; i < kind->value_count; i++) {
		if (!((arg->value ^ kind->values[i]) & mask))
			return true;
	}
	return false;
}

/* The kind of the result that @arg passes on unchanged, or NULL. */
static const struct resource *known_kind(const struct review *review, const struct arg *arg)
{
	return arg->addend || arg->divisor > 1 ? NULL : review->kinds[arg->uses];
}

static bool number_keeps(const struct review *review, const struct place *place)
{
	const struct arg *arg = place->arg;
	const struct type *type = arg->type;

	if (arg->dir == DIR_OUT)
		return true;
	if (arg->uses)
		return type->kind == TYPE_RESOURCE &&
		       resource_is(known_kind(review, arg), type->resource);
	switch (type->kind) {
	case TYPE_INT:
		return type_allows(type, arg->value);
	case TYPE_CONST:
		return arg->value == type->constant.value;
	case TYPE_FLAGS:
		return number_is_of_flags(type, arg->value);
	case TYPE_LEN:
		return arg->value == lengths_right(place);
	case TYPE_RESOURCE:
		return is_special_value(arg);
	default:
		return true;
	}
}

static bool count_keeps(const struct type *type, uint64_t count)
{
	return count >= type_fewest(type) && count <= type_most(type);
}

static bool buffer_keeps(const struct arg *arg)
{
	const struct type *type = arg->type;

	if (!arg->data || !type->buffer.count)
		return count_keeps(type, arg->size);
	for (size_t i = 0; i < type->buffer.count; i++) {
		const struct bytes *value = &type->buffer.values[i];

		if (value->size == arg->size && !memcmp(value->data, arg->data, arg->size))
			return true;
	}
	return false;
}

static bool review_arg(const struct place *place, void *data)
{
	struct review *review = data;
	const struct arg *arg = place->arg;
	const struct type *type = arg->type;

	if (type_is_number(type))
		review->kept &= number_keeps(review, place);
	else if (arg->special)
		review->bad_pointer |= arg->dir != DIR_OUT && (arg->value || !type->optional);
	else if (type->kind == TYPE_VMA)
		review->kept &= count_keeps(type, arg->size / WIRE_PAGE_SIZE);
	else if (type->kind == TYPE_BUFFER)
		review->kept &= buffer_keeps(arg);
	else if (type->kind == TYPE_ARRAY)
		review->kept &= !arg_is_squashed(arg) && count_keeps(type, arg->count);
	return review->kept;
}

static bool note_result(const struct place *place, void *data)
{
	struct review *review = data;

	if (place->arg->defines)
		review->kinds[place->arg->defines] = place->arg->type->resource;
	return true;
}

static void note_results(struct review *review, const struct call *call)
{
	if (call->syscall->ret)
		review->kinds[call->defines] = call->syscall->ret->resource;
	walk_call(call, note_result, review);
}

static void note_releases(struct review *review, const struct call *call)
{
	unsigned releases = call->syscall->releases;
	bool any = releases & RELEASES_ANY;

	for (size_t i = 0; i < call->syscall->arg_count; i++) {
		const struct arg *arg = arg_in_register(call, i);

		if (!(releases >> i & 1))
			continue;
		/* A number that was freed before may by now be that of any other result. */
		if (arg->uses)
			any |= !known_kind(review, arg);
		else
			any |= arg->type->kind != TYPE_RESOURCE || !is_special_value(arg);
		review->kinds[arg->uses] = NULL;
	}
	if (any)
		memset(review->kinds, 0, review->id_limit * sizeof(const struct resource *));
	review->racing |= any && call->async;
}

struct terms terms_review(const struct prog *prog)
{
	g_autofree const struct resource **kinds = g_new0(const struct resource *, prog->id_limit);
	struct review review = { .kinds = kinds, .id_limit = prog->id_limit };
	struct terms terms = { 0 };

	for (size_t i = 0; i < prog->length; i++) {
		const struct call *call = prog->calls[i];

		review.kept = true;
		review.bad_pointer = false;
		walk_call(call, review_arg, &review);
		terms.kept |= (uint64_t)review.kept << i;
		terms.bad_pointers |= (uint64_t)review.bad_pointer << i;
		if (call->syscall->releases)
			note_releases(&review, call);
		if (call->syscall->make_count && review.kept && !call->async && !review.racing)
			note_results(&review, call);
	}
	return terms;
}
