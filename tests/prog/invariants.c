#include "invariants.h"

#include "prog/check/expect.h"
#include "prog/core/arg.h"
#include "prog/core/conditions.h"
#include "prog/core/results.h"
#include "prog/core/target.h"
#include "prog/encode/encode.h"

#include <string.h>

struct audit {
	const struct prog *prog;
	const struct result *results;
	size_t index;
	uint64_t data_end; /* of the pointees so far */
};

static void check_int(const struct arg *arg)
{
	const struct type *type = arg->type;

	if (!type->ranged)
		return;
	if (type->min > type->max) {
		g_assert_cmpint(arg->value, >=, type->min);
		g_assert_cmpint(arg->value, <=, type->max);
	} else {
		g_assert_cmpuint(arg->value, >=, type->min);
		g_assert_cmpuint(arg->value, <=, type->max);
	}
	g_assert_cmpuint((arg->value - type->min) % type->step, ==, 0);
}

static void check_resource(const struct audit *audit, const struct arg *arg)
{
	const struct resource *wanted = arg->type->resource;
	const struct result *result = &audit->results[arg->uses];
	bool is_special = false;

	for (size_t i = 0; i < wanted->value_count; i++)
		is_special |= arg->value == wanted->values[i];
	g_assert_true(is_special);
	if (!arg->uses)
		return;
	g_assert_cmpuint(arg->addend, >=, arg->type->min);
	g_assert_cmpuint(arg->addend, <=, arg->type->max);
	g_assert_nonnull(result->resource);
	g_assert_true(resource_is(result->resource, wanted) ||
		      resource_is(wanted, result->resource));
	g_assert_cmpuint(result->maker, <, audit->index);
	g_assert_false(audit->prog->calls[result->maker]->async);
}

static void check_buffer(const struct arg *arg)
{
	const struct type *type = arg->type;
	bool is_listed = !type->buffer.count;

	g_assert_cmpuint(arg->size, >=, type_fewest(type));
	g_assert_cmpuint(arg->size, <=, type_most(type));
	if (!arg->data || !arg->size || type->buffer.kind == BUFFER_BLOB)
		return;
	for (size_t i = 0; i < type->buffer.count; i++) {
		const struct bytes *value = &type->buffer.values[i];

		is_listed |= value->size == arg->size && !memcmp(value->data, arg->data, arg->size);
	}
	g_assert_true(is_listed);
	if (type_is_terminated(type))
		g_assert_cmpuint(arg->data[arg->size - 1], ==, 0);
	if (!type->buffer.count) {
		g_assert_cmpuint(arg->data[0], !=, '/');
		g_assert_null(memmem(arg->data, arg->size, "..", 2));
	}
}

static void check_length(const struct place *place)
{
	const struct type *type = place->arg->type;
	const struct arg *target = target_find(place, type->len.path, type->len.depth).arg;

	if (target && target->type->kind == TYPE_VMA && type->len.kind != LEN_OFFSET)
		g_assert_cmpuint(place->arg->value, <=, target->size);
}

static bool check_arg(const struct place *place, void *data)
{
	struct audit *audit = data;
	const struct arg *arg = place->arg;
	const struct type *type = arg->type;

	g_assert_false(conditions_need_option(place));
	if (type->kind == TYPE_INT) {
		check_int(arg);
	} else if (type->kind == TYPE_CONST) {
		g_assert_cmpuint(arg->value, ==, type->constant.value);
	} else if (type->kind == TYPE_PROC && arg->value != PROC_NONE) {
		g_assert_cmpuint(arg->value, <, type->proc.per_worker);
	} else if (type->kind == TYPE_RESOURCE) {
		check_resource(audit, arg);
	} else if (type->kind == TYPE_LEN) {
		check_length(place);
	} else if (type->kind == TYPE_BUFFER) {
		check_buffer(arg);
	} else if (type->kind == TYPE_ARRAY) {
		g_assert_cmpuint(arg->count, >=, type_fewest(type));
		g_assert_cmpuint(arg->count, <=, type_most(type));
	} else if (type->kind == TYPE_VMA && !arg->special) {
		g_assert_cmpuint(arg->value, >=, WIRE_MAPPING_OFFSET);
		g_assert_cmpuint(arg->value + arg->size, <=, WIRE_DATA_SIZE);
	} else if (type->kind == TYPE_PTR && !arg->special) {
		g_assert_cmpuint(arg->value, >=, audit->data_end);
		g_assert_cmpuint(arg->value, <=,
				 audit->data_end + WIRE_PAGE_SIZE + 2 * WIRE_CANARY_SIZE);
		audit->data_end = arg->value + arg_size(arg->children);
		g_assert_cmpuint(audit->data_end, <=, WIRE_MAPPING_OFFSET);
	}
	return true;
}

static void check_wire(const struct prog *prog)
{
	g_autoptr(GByteArray) wire = g_byte_array_new();
	size_t at = sizeof(struct wire_program);

	prog_encode(prog, 0, wire);
	g_assert_cmpuint(wire->len, <=, WIRE_MAX_PROGRAM_SIZE + WIRE_MAX_IMAGES_SIZE);
	while (at < wire->len) {
		const struct wire_op *op = (const void *)(wire->data + at);

		g_assert_true(op->size && op->size % 8 == 0);
		if (op->kind == WIRE_OP_CALL)
			g_assert_cmpuint(((const struct wire_call *)op)->slot, <, WIRE_MAX_SLOTS);
		if (op->kind == WIRE_OP_FETCH)
			g_assert_cmpuint(((const struct wire_fetch *)op)->slot, <, WIRE_MAX_SLOTS);
		at += op->size;
	}
	g_assert_cmpuint(at, ==, wire->len);
}

struct canary {
	uint64_t offset;
	const struct call *call;
	bool beside_output;
};

static bool check_canary(const struct place *place, void *data)
{
	struct canary *canary = data;
	const struct arg *arg = place->arg;

	if (arg->special || (arg->type->kind != TYPE_PTR && arg->type->kind != TYPE_VMA))
		return true;

	uint64_t end = arg->value + (arg->count ? arg_size(arg->children) : arg->size);
	g_assert_true(canary->offset + WIRE_CANARY_SIZE <= arg->value || canary->offset >= end);
	if (place->call == canary->call && arg->count && arg_has_output(arg->children))
		canary->beside_output |=
			canary->offset + WIRE_CANARY_SIZE == arg->value || canary->offset == end;
	return true;
}

void invariants_assert_canaries(const struct prog *prog)
{
	struct expectation expectations[WIRE_MAX_CALLS];

	prog_expect(prog, expectations);
	for (size_t i = 0; i < prog->length; i++) {
		const uint32_t *offsets = expectations[i].canaries;

		for (size_t j = 0; j < expectations[i].canary_count; j++) {
			struct canary canary = { .offset = offsets[j], .call = prog->calls[i] };

			walk_prog(prog, check_canary, &canary);
			g_assert_true(canary.beside_output);
			g_assert_true(!j || offsets[j] >= offsets[j - 1] + WIRE_CANARY_SIZE);
		}
	}
}

void invariants_assert(const struct prog *prog, const enum call_use *uses)
{
	g_autofree struct result *results = results_list(prog);
	struct audit audit = { .prog = prog, .results = results };

	g_assert_cmpuint(prog->length, >=, 1);
	for (; audit.index < prog->length; audit.index++) {
		g_assert_true(!uses || uses[prog_syscall(prog, audit.index)->index] != CALL_UNUSED);
		walk_call(prog->calls[audit.index], check_arg, &audit);
	}
	check_wire(prog);
	invariants_assert_canaries(prog);
}
