#include "prog/mutate/hints.h"

#include "prog/core/arg.h"
#include "prog/core/conditions.h"
#include "prog/core/layout.h"
#include "prog/core/lengths.h"
#include "prog/core/results.h"
#include "prog/core/walk.h"
#include "prog/disks/disk_calls.h"
#include "prog/generate/disks.h"
#include "prog/generate/tuning.h"
#include "prog/minimise/dependencies.h"

#include <string.h>

struct change {
	uint32_t arg;    /* by its place in a walk */
	uint16_t offset; /* in a blob */
	uint8_t size, rarity;
	uint64_t value;
};

struct call_hints {
	struct prog *prog; /* ends with the call */
	GArray *changes;
	size_t next;
};

struct search {
	const struct comparison *comparison;
	GArray *changes;
	uint32_t arg;
};

static uint64_t mask_of(unsigned bits)
{
	return UINT64_MAX >> (64 - bits);
}

unsigned comparison_rarity(const struct comparison *comparison)
{
	uint64_t mask = mask_of(8 * comparison->size), value = comparison->wanted & mask;
	uint64_t negated = -value & mask;

	/* Small numbers, errors, limits, single bits and the kernel's own addresses. */
	if (value <= HINT_LARGEST_SMALL || negated <= MIN(mask / 16, 4095) ||
	    value >> 47 == 0x1ffff || !(value & (value + 1)) || !(value & (value - 1)))
		return 0;
	if (value <= UINT8_MAX)
		return 1;
	return value <= UINT16_MAX || __builtin_popcountll(value) < 4 ? 2 : 3;
}

static void add_change(struct search *search, size_t offset, uint64_t value)
{
	struct change change = { search->arg, offset, search->comparison->size,
				 comparison_rarity(search->comparison), value };

	g_array_append_val(search->changes, change);
}

static uint64_t swap_bytes(uint64_t value, unsigned size)
{
	return GUINT64_SWAP_LE_BE(value) >> (64 - 8 * size);
}

static void try_number(struct search *search, const struct arg *arg, uint64_t seen, uint64_t wanted)
{
	const struct type *type = arg->type;
	uint64_t mask = mask_of(MIN(type_bits(type), 8u * search->comparison->size));

	if (wanted <= mask && wanted != arg->value &&
	    (!search->comparison->has_seen || (arg->value & mask) == seen) &&
	    (type->kind == TYPE_FLAGS || type_allows(type, wanted)))
		add_change(search, 0, wanted);
}

static void try_blob(struct search *search, const struct arg *arg, uint64_t seen, uint64_t wanted)
{
	size_t size = search->comparison->size;
	/* Zeros are everywhere, and say nothing of where a value came from. */
	bool sought = search->comparison->has_seen && seen;

	for (size_t at = 0;
	     at + size <= MIN(arg->size, sought ? HINT_SOUGHT_BYTES : HINT_BLIND_BYTES);
	     at += sought ? 1 : MAX(size, 2)) {
		uint64_t value = 0;

		memcpy(&value, arg->data + at, size);
		if (!search->comparison->has_seen || value == seen)
			add_change(search, at, wanted);
		else if (sought && value == swap_bytes(seen, size))
			add_change(search, at, swap_bytes(wanted, size));
	}
}

static bool is_free_number(const struct arg *arg)
{
	return (arg->type->kind == TYPE_INT || arg->type->kind == TYPE_FLAGS) &&
	       arg->dir != DIR_OUT && !arg->uses;
}

static bool is_input_blob(const struct arg *arg)
{
	return type_is_buffer(arg->type, BUFFER_BLOB) && arg->data && arg->size;
}

static bool find_hintable(const struct place *place, void *found)
{
	const struct arg *arg = place->arg;

	*(bool *)found |=
		is_input_blob(arg) || (is_free_number(arg) &&
				       (!arg->type->ranged || arg->type->max > HINT_LARGEST_SMALL));
	return true;
}

bool call_takes_hints(const struct prog *prog, size_t index)
{
	bool found = false;

	if (!prog_syscall(prog, index)->no_generate)
		walk_call(prog->calls[index], find_hintable, &found);
	return found;
}

static bool search_arg(const struct place *place, void *data)
{
	struct search *search = data;
	const struct arg *arg = place->arg;
	const struct type *type = arg->type;
	unsigned size = search->comparison->size;
	uint64_t seen = search->comparison->seen & mask_of(8 * size);
	uint64_t wanted = search->comparison->wanted & mask_of(8 * size);

	if (is_input_blob(arg)) {
		try_blob(search, arg, seen, wanted);
	} else if (is_free_number(arg)) {
		try_number(search, arg, seen, wanted);
		if (type->format == FORMAT_BIG_ENDIAN && type->unit_size == size)
			try_number(search, arg, swap_bytes(seen, size), swap_bytes(wanted, size));
	}
	search->arg++;
	return true;
}

static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	return b->rarity - a->rarity ?: memcmp(a, b, sizeof(*a));
}

static void keep_best(GArray *changes)
{
	struct change *all = (struct change *)changes->data;
	size_t kept = 0;

	g_array_sort(changes, compare_changes);
	for (size_t i = 0; i < changes->len && kept < HINT_MAX_CHANGES; i++)
		if (!kept || compare_changes(&all[i], &all[kept - 1]))
			all[kept++] = all[i];
	g_array_set_size(changes, kept);
}

struct call_hints *call_hints_new(const struct prog *prog, size_t index, const GArray *comparisons)
{
	g_autoptr(GArray) changes = g_array_new(false, false, sizeof(struct change));

	/* Each copy would cost a mount. */
	if (syscall_mounts_disk(prog_syscall(prog, index)) ||
	    syscall_remounts_disk(prog_syscall(prog, index)))
		return NULL;
	for (size_t i = 0; i < comparisons->len; i++) {
		struct search search = { &g_array_index(comparisons, struct comparison, i), changes,
					 0 };

		walk_call(prog->calls[index], search_arg, &search);
	}
	if (!changes->len)
		return NULL;
	keep_best(changes);

	struct call_hints *hints = g_new(struct call_hints, 1);
	*hints = (struct call_hints){ prog_slice(prog, index), g_steal_pointer(&changes), 0 };
	return hints;
}

void call_hints_free(struct call_hints *hints)
{
	if (!hints)
		return;
	prog_free(hints->prog);
	g_array_unref(hints->changes);
	g_free(hints);
}

static bool apply_change(const struct place *place, void *data)
{
	struct change *change = data;
	struct arg *arg = place->arg;

	if (change->arg--)
		return true;
	if (arg->type->kind == TYPE_BUFFER)
		memcpy(arg->data + change->offset, &change->value, change->size);
	else
		arg_set_number(arg, change->value);
	return true;
}

struct prog *call_hints_next(struct call_hints *hints, size_t length)
{
	if (hints->next == hints->changes->len)
		return NULL;

	struct prog *prog = prog_clone(hints->prog);
	const struct call *original = prog->calls[prog->length - 1];

	prog_remove(prog, prog->length - 1);
	length = disks_program_length(prog, length);
	length = MIN(MAX(length, prog->length + HINT_MIN_COPIES), WIRE_MAX_CALLS);
	while (prog->length < length && hints->next < hints->changes->len) {
		struct change change = g_array_index(hints->changes, struct change, hints->next++);
		struct call *copy = call_copy(prog, original);

		results_renew(prog, copy);
		walk_call(copy, apply_change, &change);
		if (conditions_fix(prog, copy))
			lengths_fix(copy);
		prog_insert(prog, prog->length, copy);
	}
	layout_finish(prog);
	return prog;
}
