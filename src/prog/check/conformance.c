#include "prog/check/conformance.h"

#include "prog/core/any.h"
#include "prog/core/arg.h"
#include "prog/core/conditions.h"
#include "prog/core/lengths.h"

#include <string.h>

struct checker {
	/* By result id: its kind, or NULL if its number may name anything. */
	const struct resource **kinds;
	size_t id_limit;
	bool racing; /* an async call may free any number at any time */

	/* Of the call at hand. */
	bool conforms, bad_pointer;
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
static const struct resource *known_kind(const struct checker *checker, const struct arg *arg)
{
	return arg->addend || arg->divisor > 1 ? NULL : checker->kinds[arg->uses];
}

static bool number_conforms(const struct checker *checker, const struct place *place)
{
	const struct arg *arg = place->arg;
	const struct type *type = arg->type;

	if (arg->dir == DIR_OUT)
		return true;
	if (arg->uses)
		return type->kind == TYPE_RESOURCE &&
		       resource_is(known_kind(checker, arg), type->resource);
	switch (type->kind) {
	case TYPE_INT:
		return type_allows(type, arg->value);
	case TYPE_CONST:
		return arg->value == type->constant.value;
	case TYPE_FLAGS:
		return type_allows_flags(type, arg->value);
	case TYPE_LEN:
		return arg->value == lengths_expected(place);
	case TYPE_RESOURCE:
		return is_special_value(arg);
	default:
		return true;
	}
}

static bool count_conforms(const struct type *type, uint64_t count)
{
	return count >= type_fewest(type) && count <= type_most(type);
}

static bool check_arg(const struct place *place, void *data)
{
	struct checker *checker = data;
	const struct arg *arg = place->arg;
	const struct type *type = arg->type;

	if (type_is_number(type))
		checker->conforms &= number_conforms(checker, place);
	else if (arg->special)
		checker->bad_pointer |= arg->dir != DIR_OUT && (arg->value || !type->optional);
	else if (type->kind == TYPE_VMA)
		checker->conforms &= count_conforms(type, arg->size / WIRE_PAGE_SIZE);
	else if (type->kind == TYPE_BUFFER && arg->data && type->buffer.count)
		checker->conforms &= type_lists_bytes(type, arg);
	else if (type->kind == TYPE_BUFFER)
		checker->conforms &= count_conforms(type, arg->size);
	else if (type->kind == TYPE_ARRAY)
		checker->conforms &= !arg_is_any(arg) && count_conforms(type, arg->count);
	else
		checker->conforms &= !conditions_need_option(place);
	return checker->conforms;
}

static bool note_result(const struct place *place, void *data)
{
	struct checker *checker = data;

	if (place->arg->defines)
		checker->kinds[place->arg->defines] = arg_defined_kind(place->arg);
	return true;
}

static void note_results(struct checker *checker, const struct call *call)
{
	if (call->syscall->ret)
		checker->kinds[call->defines] = call->syscall->ret->resource;
	walk_call(call, note_result, checker);
}

static void note_releases(struct checker *checker, const struct call *call)
{
	unsigned releases = call->syscall->releases;
	bool any = releases & RELEASES_ANY;

	for (size_t i = 0; i < call->syscall->arg_count; i++) {
		const struct arg *arg = arg_in_register(call, i);

		if (!(releases >> i & 1))
			continue;
		/* A number that was freed before may by now be that of any other result. */
		if (arg->uses)
			any |= !known_kind(checker, arg);
		else
			any |= arg->type->kind != TYPE_RESOURCE || !is_special_value(arg);
		checker->kinds[arg->uses] = NULL;
	}
	if (any)
		memset(checker->kinds, 0, checker->id_limit * sizeof(const struct resource *));
	checker->racing |= any && call->async;
}

struct conformance conformance_check(const struct prog *prog)
{
	g_autofree const struct resource **kinds = g_new0(const struct resource *, prog->id_limit);
	struct checker checker = { .kinds = kinds, .id_limit = prog->id_limit };
	struct conformance conformance = { 0 };

	for (size_t i = 0; i < prog->length; i++) {
		const struct call *call = prog->calls[i];

		checker.conforms = true;
		checker.bad_pointer = false;
		walk_call(call, check_arg, &checker);
		conformance.conforms |= (uint64_t)checker.conforms << i;
		conformance.bad_pointers |= (uint64_t)checker.bad_pointer << i;
		if (call->syscall->releases)
			note_releases(&checker, call);
		if (call->syscall->make_count && checker.conforms && !call->async &&
		    !checker.racing)
			note_results(&checker, call);
	}
	return conformance;
}
