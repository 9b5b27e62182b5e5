#include "watch/emit.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/order.h"

#include <linux/bpf.h>
#include <stdlib.h>

/* A helper call costs an emulator about as much as copying this many bytes more. */
#define WIDEST_GAP 64
#define LONGEST_SPAN (WIRE_SCRATCH_SIZE / WATCH_MAX_HOPS)

#define IN_SLOT(member) ((int)offsetof(struct wire_slot, member))
#define IN_HIT(member) ((int)offsetof(struct wire_hit, member))

/* Helper calls keep the last four. */
enum reg {
	R0,
	R1,
	R2,
	R3,
	SAVED = BPF_REG_6, /* the function's arguments, in the slot */
	SLOT,
	HIT,
	CONTEXT,          /* the function's registers */
	ABSENT = CONTEXT, /* once the arguments are saved */
};

/* A field, with its place in the watch. */
struct chain {
	const struct watch_field *field;
	unsigned index;
};

struct emitter {
	GArray *code;
	unsigned index, slot_count;
	struct chain chains[WIRE_MAX_FIELDS]; /* those that start alike are neighbours */
	unsigned chain_count;
	unsigned arguments[WIRE_MAX_FIELDS]; /* those that are saved; the subject is the first */
	unsigned argument_count;
};

static void put(struct emitter *e, uint8_t code, enum reg to, enum reg from, int offset, int value)
{
	struct bpf_insn instruction = { code, to, from, offset, value };

	g_array_append_val(e->code, instruction);
}

static void with_number(struct emitter *e, uint8_t operation, enum reg to, int number)
{
	put(e, BPF_ALU64 | operation, to, 0, 0, number);
}

static void with_register(struct emitter *e, uint8_t operation, enum reg to, enum reg from)
{
	put(e, BPF_ALU64 | BPF_X | operation, to, from, 0, 0);
}

static void set_sum(struct emitter *e, enum reg to, enum reg from, int addend)
{
	with_register(e, BPF_MOV, to, from);
	with_number(e, BPF_ADD, to, addend);
}

/* @meaning is 0 for a plain number, or one of the kernel's BPF_PSEUDO_ constants. */
static void set_wide(struct emitter *e, enum reg to, int meaning, uint64_t value)
{
	put(e, BPF_DW | BPF_IMM, to, meaning, 0, (int)value);
	put(e, 0, 0, 0, 0, (int)(value >> 32));
}

static void load(struct emitter *e, uint8_t size, enum reg to, enum reg base, int offset)
{
	put(e, BPF_LDX | BPF_MEM | size, to, base, offset, 0);
}

static void store(struct emitter *e, uint8_t size, enum reg base, int offset, enum reg from)
{
	put(e, BPF_STX | BPF_MEM | size, base, from, offset, 0);
}

static void call(struct emitter *e, enum bpf_func_id helper)
{
	put(e, BPF_JMP | BPF_CALL, 0, 0, 0, helper);
}

/* With any other result, perf would record an event too. */
static void leave(struct emitter *e)
{
	with_number(e, BPF_MOV, R0, 0);
	put(e, BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
}

static void leave_unless(struct emitter *e, enum reg reg, uint8_t comparison, int number)
{
	put(e, BPF_JMP | comparison, reg, 0, 2, number);
	leave(e);
}

/* From the address in R3. If that fails, the copy is zeros and R0 is negative. */
static void read_kernel(struct emitter *e, enum reg base, int offset, int size)
{
	set_sum(e, R1, base, offset);
	with_number(e, BPF_MOV, R2, size);
	call(e, BPF_FUNC_probe_read_kernel);
}

static void find_slot(struct emitter *e)
{
	call(e, BPF_FUNC_get_current_pid_tgid);
	put(e, BPF_ALU | BPF_X | BPF_MOV, R0, R0, 0, 0);
	leave_unless(e, R0, BPF_JNE, 0); /* the idle task would match a slot at rest */
	set_wide(e, SLOT, BPF_PSEUDO_MAP_VALUE, 0);
	with_register(e, BPF_MOV, R1, R0);
	with_number(e, BPF_AND, R1, WIRE_BOARD_BUCKETS - 1);
	with_register(e, BPF_ADD, R1, SLOT);
	load(e, BPF_B, R1, R1, offsetof(struct wire_board, slot_of));
	leave_unless(e, R1, BPF_JLT, e->slot_count);
	with_number(e, BPF_MUL, R1, sizeof(struct wire_slot));
	with_register(e, BPF_ADD, SLOT, R1);
	with_number(e, BPF_ADD, SLOT, offsetof(struct wire_board, slots));
	load(e, BPF_W, R1, SLOT, IN_SLOT(head.thread));
	with_register(e, BPF_XOR, R1, R0);
	leave_unless(e, R1, BPF_JEQ, 0);
}

/*
 * The function may call itself, or run again in an interrupt, so each level has its own. The kernel
 * skips a return when too many are pending, so one counts only if its stack pointer is the level's.
 */
static void find_saved(struct emitter *e, bool at_return)
{
	const int depth = IN_SLOT(head.depths) + e->index;
	const int frames = IN_SLOT(frames) + e->index * WIRE_MAX_LEVELS * sizeof(uint64_t);
	const enum reg level = R1, stack = R2, frame = R3;

	load(e, BPF_B, level, SLOT, depth);
	if (at_return)
		with_number(e, BPF_ADD, level, -1);
	leave_unless(e, level, BPF_JLT,
		     MIN(WIRE_MAX_LEVELS, WIRE_SAVED_ARGUMENTS / e->argument_count));
	with_register(e, BPF_MOV, frame, level);
	with_number(e, BPF_MUL, frame, sizeof(uint64_t));
	with_register(e, BPF_ADD, frame, SLOT);
	load(e, BPF_DW, stack, CONTEXT, arch_info.kprobe.stack_pointer_offset);
	if (at_return) {
		load(e, BPF_DW, R0, frame, frames);
		with_register(e, BPF_SUB, stack, R0);
		leave_unless(e, stack, BPF_JEQ, arch_info.kprobe.return_address_size);
	} else {
		store(e, BPF_DW, frame, frames, stack);
	}
	set_sum(e, R0, level, !at_return);
	store(e, BPF_B, SLOT, depth, R0);

	with_number(e, BPF_MUL, level, e->argument_count * sizeof(uint64_t));
	set_sum(e, SAVED, SLOT,
		IN_SLOT(arguments) + e->index * WIRE_SAVED_ARGUMENTS * sizeof(uint64_t));
	with_register(e, BPF_ADD, SAVED, level);
}

/* If a start finds no room, neither does its return, which so needs no saved argument. */
static void reserve_hit(struct emitter *e, bool at_return)
{
	const int count = IN_SLOT(head.counts) + e->index;
	const int size = sizeof(struct wire_hit) + e->chain_count * sizeof(uint64_t);

	load(e, BPF_B, R1, SLOT, count);
	leave_unless(e, R1, BPF_JLT, WIRE_MAX_HITS);
	with_number(e, BPF_ADD, R1, 1);
	store(e, BPF_B, SLOT, count, R1);

	load(e, BPF_W, R1, SLOT, IN_SLOT(head.log_size));
	leave_unless(e, R1, BPF_JLE, WIRE_LOG_SIZE - size);
	set_sum(e, HIT, SLOT, IN_SLOT(log));
	with_register(e, BPF_ADD, HIT, R1);
	with_number(e, BPF_ADD, R1, size);
	store(e, BPF_W, SLOT, IN_SLOT(head.log_size), R1);

	put(e, BPF_ST | BPF_MEM | BPF_W, HIT, 0, IN_HIT(watch), e->index);
	put(e, BPF_ST | BPF_MEM | BPF_W, HIT, 0, IN_HIT(at_return), at_return);
}

static void save_arguments(struct emitter *e)
{
	for (unsigned i = 0; i < e->argument_count; i++) {
		unsigned argument = e->arguments[i];

		if (argument < arch_info.kprobe.argument_count) {
			load(e, BPF_DW, R1, CONTEXT, arch_info.kprobe.argument_offsets[argument]);
			store(e, BPF_DW, SAVED, i * sizeof(uint64_t), R1);
			continue;
		}
		/* They lie above the return address. */
		load(e, BPF_DW, R3, CONTEXT, arch_info.kprobe.stack_pointer_offset);
		with_number(e, BPF_ADD, R3,
			    arch_info.kprobe.return_address_size +
				    (argument - arch_info.kprobe.argument_count) *
					    sizeof(uint64_t));
		read_kernel(e, SAVED, i * sizeof(uint64_t), sizeof(uint64_t));
	}
}

/* A word that an argument or an earlier hop has given. */
struct place {
	enum reg base;
	int offset;
};

static void take_value(struct emitter *e, const struct chain *chain, struct place place)
{
	static const uint8_t widths[] = { [1] = BPF_B, [2] = BPF_H, [4] = BPF_W, [8] = BPF_DW };
	unsigned size = chain->field->hop_count ? chain->field->size : sizeof(uint64_t);

	g_assert(size == 1 || size == 2 || size == 4 || size == 8);
	load(e, widths[size], R1, place.base, place.offset);
	store(e, BPF_DW, HIT, IN_HIT(values) + chain->index * sizeof(uint64_t), R1);
}

static uint64_t hop_start(const struct chain *chain, unsigned hop)
{
	return chain->field->offsets[hop];
}

static uint64_t hop_end(const struct chain *chain, unsigned hop)
{
	const struct watch_field *field = chain->field;

	return hop_start(chain, hop) +
	       (hop + 1 < field->hop_count ? sizeof(uint64_t) : field->size);
}

/*
 * Copies what @first needs at @hop, and what its near neighbours do, to @copy. Returns the first
 * chain that this does not serve. It needs no branch, which keeps the verifier quick: a pointer
 * that could not be read is NULL in the copy, and so fails in its turn.
 */
static const struct chain *read_span(struct emitter *e, const struct chain *first,
				     const struct chain *end, unsigned hop, struct place pointer,
				     int copy)
{
	const uint64_t start = hop_start(first, hop);
	uint64_t reach = start, fields = 0;
	const struct chain *chain = first;

	for (; chain < end && hop_start(chain, hop) <= reach + WIDEST_GAP &&
	       hop_end(chain, hop) - start <= LONGEST_SPAN;
	     chain++) {
		reach = MAX(reach, hop_end(chain, hop));
		if (chain->field->hop_count == hop + 1)
			fields |= UINT64_C(1) << chain->index;
	}
	load(e, BPF_DW, R3, pointer.base, pointer.offset);
	with_number(e, BPF_ADD, R3, (int)start);
	read_kernel(e, SLOT, copy, reach - start);
	if (fields) {
		with_number(e, BPF_ARSH, R0, 63);
		set_wide(e, R1, 0, fields);
		with_register(e, BPF_AND, R0, R1);
		with_register(e, BPF_OR, ABSENT, R0);
	}
	return chain;
}

/* For chains that have all come to the word at @place, after @hop hops. */
static void follow(struct emitter *e, const struct chain *chain, const struct chain *end,
		   unsigned hop, struct place place)
{
	const int copy = IN_SLOT(scratch) + hop * LONGEST_SPAN;

	for (; chain < end && chain->field->hop_count == hop; chain++)
		take_value(e, chain, place);
	while (chain < end) {
		const uint64_t start = hop_start(chain, hop);
		const struct chain *span_end = read_span(e, chain, end, hop, place, copy);

		for (const struct chain *next = chain; chain < span_end; chain = next) {
			while (next < span_end && hop_start(next, hop) == hop_start(chain, hop))
				next++;
			follow(e, chain, next, hop + 1,
			       (struct place){ SLOT, copy + (hop_start(chain, hop) - start) });
		}
	}
}

/* Its number among the saved arguments, or their count if it is not one. */
static unsigned saved_at(const struct emitter *e, unsigned argument)
{
	unsigned i = 0;

	while (i < e->argument_count && e->arguments[i] != argument)
		i++;
	return i;
}

static void read_fields(struct emitter *e)
{
	const struct chain *end = e->chains + e->chain_count;

	with_number(e, BPF_MOV, ABSENT, 0);
	for (const struct chain *chain = e->chains, *next = chain; chain < end; chain = next) {
		unsigned argument = chain->field->argument;

		while (next < end && next->field->argument == argument)
			next++;
		follow(e, chain, next, 0,
		       (struct place){ SAVED, saved_at(e, argument) * sizeof(uint64_t) });
	}
	store(e, BPF_DW, HIT, IN_HIT(absent), ABSENT);
	load(e, BPF_DW, R1, SAVED, 0);
	store(e, BPF_DW, HIT, IN_HIT(subject), R1);
}

/* Returns its length. */
static unsigned emit_program(struct emitter *e, bool at_return)
{
	unsigned before = e->code->len;

	with_register(e, BPF_MOV, CONTEXT, R1);
	find_slot(e);
	find_saved(e, at_return);
	reserve_hit(e, at_return);
	if (!at_return)
		save_arguments(e);
	read_fields(e);
	leave(e);
	return e->code->len - before;
}

static int compare_chains(const void *a, const void *b)
{
	const struct watch_field *x = ((const struct chain *)a)->field;
	const struct watch_field *y = ((const struct chain *)b)->field;
	int order = ORDER(x->argument, y->argument);

	for (unsigned hop = 0; !order && hop < MIN(x->hop_count, y->hop_count); hop++)
		order = ORDER(x->offsets[hop], y->offsets[hop]);
	return order ?: ORDER(x->hop_count, y->hop_count);
}

GBytes *emit_probe(const struct watch *watch, unsigned index, unsigned slot_count, GError **err)
{
	g_autoptr(GArray) code = g_array_new(false, false, sizeof(struct bpf_insn));
	struct emitter e = { code, index, slot_count, .chain_count = watch->fields->len };
	struct wire_probe probe = { .slot_count = slot_count };

	g_assert(index < WIRE_MAX_WATCHES && e.chain_count && e.chain_count <= WIRE_MAX_FIELDS);
	for (unsigned i = 0; i < e.chain_count; i++) {
		const struct watch_field *field = watch_field(watch, i);

		e.chains[i] = (struct chain){ field, i };
		if (saved_at(&e, field->argument) == e.argument_count)
			e.arguments[e.argument_count++] = field->argument;
	}
	if (e.argument_count > WIRE_SAVED_ARGUMENTS)
		return fail_null(err, FAILURE_INPUT, "use at most %d of its arguments",
				 WIRE_SAVED_ARGUMENTS);
	qsort(e.chains, e.chain_count, sizeof(*e.chains), compare_chains);
	probe.lengths[0] = emit_program(&e, false);
	probe.lengths[1] = emit_program(&e, true);
	g_snprintf(probe.symbol, sizeof(probe.symbol), "%s%s%s", watch->module ?: "",
		   watch->module ? ":" : "", watch->function);

	GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (void *)&probe, sizeof(probe));
	g_byte_array_append(bytes, (void *)code->data, code->len * sizeof(struct bpf_insn));
	return g_byte_array_free_to_bytes(bytes);
}
