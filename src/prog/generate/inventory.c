#include "prog/generate/inventory.h"

#include "prog/core/arg.h"
#include "prog/core/walk.h"
#include "prog/generate/random.h"

#include <string.h>

struct intake {
	struct inventory *inventory;
	size_t index;
};

static void add_result(const struct intake *intake, const struct resource *kind, uint32_t id)
{
	struct inventory *inventory = intake->inventory;

	if (inventory->result_count < INVENTORY_MAX_RESULTS)
		inventory->results[inventory->result_count++] =
			(struct offer){ .kind = kind, .id = id, .maker = intake->index };
}

static void shelve(struct inventory *inventory, enum shelf shelf, const struct arg *arg)
{
	if (inventory->counts[shelf] < INVENTORY_SHELF_SIZE)
		inventory->shelves[shelf][inventory->counts[shelf]++] = arg;
}

/* A seed may name any path, but no other call is to be aimed at it. */
static bool stays_in_folder(const struct arg *text)
{
	return text->data && text->size && text->data[0] != '/' &&
	       !memmem(text->data, text->size, "..", 2);
}

/* Whether a copy of @arg would mean the same in any call. Sets @names if it names something. */
static bool is_self_contained(const struct arg *arg, bool *names)
{
	const struct type *type = arg->type;

	if (type->kind == TYPE_RESOURCE || type->kind == TYPE_PTR || type->kind == TYPE_VMA ||
	    arg->uses || arg->dir != DIR_IN)
		return false;
	if (type_is_buffer(type, BUFFER_FILENAME) && !stays_in_folder(arg))
		return false;
	*names |= type->kind == TYPE_PROC || type_is_buffer(type, BUFFER_FILENAME);
	for (size_t i = 0; i < arg->count; i++) {
		if (!is_self_contained(&arg->children[i], names))
			return false;
	}
	return true;
}

/* The shelf for @arg, or SHELF_COUNT. */
static enum shelf shelf_for(const struct arg *arg)
{
	bool names = false;

	switch (arg->type->kind) {
	case TYPE_PROC:
		return arg->value == PROC_NONE ? SHELF_COUNT : SHELF_PROCS;
	case TYPE_VMA:
		return arg->special || arg->value < WIRE_MAPPING_OFFSET ? SHELF_COUNT : SHELF_VMAS;
	case TYPE_BUFFER:
		if (arg->type->buffer.kind == BUFFER_BLOB || !stays_in_folder(arg))
			return SHELF_COUNT;
		return arg->type->buffer.kind == BUFFER_FILENAME ? SHELF_FILES : SHELF_STRINGS;
	case TYPE_STRUCT:
	case TYPE_UNION:
		return is_self_contained(arg, &names) && names ? SHELF_ADDRESSES : SHELF_COUNT;
	default:
		return SHELF_COUNT;
	}
}

static bool add_arg(const struct place *place, void *data)
{
	const struct intake *intake = data;
	const struct arg *arg = place->arg;
	enum shelf shelf = shelf_for(arg);

	if (arg->defines && !place->call->async)
		add_result(intake, arg->type->resource, arg->defines);
	if (shelf != SHELF_COUNT)
		shelve(intake->inventory, shelf, arg);
	return true;
}

void inventory_add(struct inventory *inventory, const struct prog *prog, size_t index)
{
	const struct call *call = prog->calls[index];
	struct intake intake = { inventory, index };

	for (size_t i = 0; i < inventory->result_count; i++)
		inventory->results[i].maker += inventory->results[i].maker >= index;
	if (call->syscall->ret && !call->async)
		add_result(&intake, call->syscall->ret->resource, call->defines);
	walk_call(call, add_arg, &intake);
}

void inventory_take(struct inventory *inventory, const struct prog *prog)
{
	inventory->result_count = 0;
	memset(inventory->counts, 0, sizeof(inventory->counts));
	for (size_t i = 0; i < prog->length; i++)
		inventory_add(inventory, prog, i);
}

static bool can_stand_for(const struct arg *arg, const struct type *type)
{
	if (type->kind == TYPE_PROC)
		return arg->type->proc.start == type->proc.start &&
		       arg->value < type->proc.per_worker;
	if (type->kind != TYPE_BUFFER)
		return arg->type == type;
	for (size_t i = 0; i < type->buffer.count; i++) {
		const struct bytes *value = &type->buffer.values[i];

		if (value->size == arg->size && memcmp(value->data, arg->data, arg->size) == 0)
			return true;
	}
	return !type->buffer.count;
}

const struct arg *inventory_pick(const struct inventory *inventory, struct rng *rng,
				 enum shelf shelf, const struct type *like)
{
	const struct arg *picked = NULL;
	uint64_t total = 0;

	for (size_t i = 0; i < inventory->counts[shelf]; i++) {
		const struct arg *arg = inventory->shelves[shelf][i];

		if (random_reservoir(rng, &total, !like || can_stand_for(arg, like)))
			picked = arg;
	}
	return picked;
}
