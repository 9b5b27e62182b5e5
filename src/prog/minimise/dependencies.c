#include "prog/minimise/dependencies.h"

#include "prog/core/arg.h"
#include "prog/core/results.h"
#include "prog/core/walk.h"
#include "prog/disks/disk_calls.h"

/* What a call touches, hashed to bits. A collision only costs the minimiser a trial. */
struct footprint {
	uint64_t files, names, pages;
};

/* A file is related to everything under the same entry of the worker's folder. */
static uint64_t text_bit(const struct arg *arg, bool is_file)
{
	const uint8_t *at = arg->data, *end = at + arg->size;
	uint32_t hash = 0;

	while (is_file && at < end && (*at == '.' || *at == '/'))
		at++;
	if (is_file && (at == end || !*at))
		return UINT64_MAX;
	for (; at < end && *at && !(is_file && *at == '/'); at++)
		hash = hash * 31 + *at;
	return 1ull << hash % 64;
}

static uint64_t page_bits(uint64_t offset, uint64_t size)
{
	uint64_t bits = 0;

	for (uint64_t at = offset; at < offset + size && ~bits; at += WIRE_PAGE_SIZE)
		bits |= 1ull << at / WIRE_PAGE_SIZE % 64;
	return bits;
}

static bool add_footprint(const struct place *place, void *data)
{
	struct footprint *footprint = data;
	const struct arg *arg = place->arg;
	const struct type *type = arg->type;

	if (type_is_buffer(type, BUFFER_FILENAME) && arg->data)
		footprint->files |= text_bit(arg, true);
	else if (type_is_buffer(type, BUFFER_STRING) && arg->data)
		footprint->names |= text_bit(arg, false);
	else if (type->kind == TYPE_PROC && arg->value != PROC_NONE)
		footprint->names |= 1ull << (type->proc.start + arg->value) % 64;
	else if (type->kind == TYPE_VMA)
		footprint->pages |= page_bits(arg->value, arg->size);
	else if (type->kind == TYPE_PTR && !arg->special && arg->value >= WIRE_MAPPING_OFFSET)
		footprint->pages |= page_bits(arg->value, 1);
	return true;
}

/*
 * Every call needs the mount and the remounts before it. But those do not relate the calls on a
 * disk to each other, or none could be left out.
 */
static void relate_disks(struct dependencies *dependencies, const struct prog *prog)
{
	uint64_t mounts = 0, remounts = 0;

	for (size_t i = 0; i < prog->length; i++) {
		const uint64_t bit = 1ull << i;

		dependencies->related[i] |= mounts | remounts;
		dependencies->makers[i] |= mounts;
		if (syscall_mounts_disk(prog_syscall(prog, i))) {
			dependencies->related[i] = remounts = 0;
			mounts = bit;
		} else if (mounts && syscall_remounts_disk(prog_syscall(prog, i))) {
			dependencies->related[i] = mounts;
			remounts |= bit;
		}
	}
}

void dependencies_find(struct dependencies *dependencies, const struct prog *prog)
{
	g_autofree struct result *results = results_list(prog);
	struct footprint footprints[WIRE_MAX_CALLS] = { 0 };

	*dependencies = (struct dependencies){ 0 };
	for (size_t i = 0; i < prog->length; i++) {
		const struct footprint *own = &footprints[i];

		walk_call(prog->calls[i], add_footprint, &footprints[i]);
		for (size_t id = 1; id < prog->id_limit; id++)
			dependencies->makers[i] |= (results[id].users >> i & 1)
						   << results[id].maker;
		for (size_t j = 0; j < i; j++) {
			if (dependencies->makers[i] >> j & 1 || own->files & footprints[j].files ||
			    own->names & footprints[j].names || own->pages & footprints[j].pages) {
				dependencies->related[i] |= 1ull << j;
				dependencies->related[j] |= 1ull << i;
			}
		}
	}
	relate_disks(dependencies, prog);
}

uint64_t dependencies_reach(const struct dependencies *dependencies, size_t index, uint64_t among)
{
	uint64_t reached = 1ull << index;

	for (uint64_t done = 0; reached != done;) {
		int next = __builtin_ctzll(reached & ~done);

		done |= 1ull << next;
		reached |= dependencies->related[next] & among;
	}
	return reached;
}

struct prog *prog_subset(const struct prog *prog, uint64_t calls)
{
	struct prog *copy = prog_new();

	copy->id_limit = prog->id_limit;
	for (size_t i = 0; i < prog->length; i++)
		if (calls >> i & 1)
			prog_insert(copy, copy->length, call_copy(copy, prog->calls[i]));
	results_relink(copy);
	return copy;
}

struct prog *prog_slice(const struct prog *prog, size_t index)
{
	struct dependencies dependencies;

	dependencies_find(&dependencies, prog);
	return prog_subset(prog,
			   dependencies_reach(&dependencies, index, UINT64_MAX >> (63 - index)));
}
