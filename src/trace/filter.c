#include "trace/filter.h"

#include "arch/arch.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <unistd.h>

static void emit(GArray *code, uint16_t operation, uint32_t value, uint8_t if_so, uint8_t if_not)
{
	g_array_append_vals(code, &(struct sock_filter){ operation, if_so, if_not, value }, 1);
}

static void emit_load(GArray *code, size_t offset)
{
	emit(code, BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
}

static void emit_return(GArray *code, uint32_t verdict)
{
	emit(code, BPF_RET | BPF_K, verdict, 0, 0);
}

static size_t argument_offset(unsigned from_one)
{
	return offsetof(struct seccomp_data, args) + (from_one - 1) * sizeof(uint64_t);
}

static void emit_rule(GArray *code, const struct filter_rule *rule)
{
	const struct shape *shape = rule->only_as;

	if (shape && shape->any_of && shape->flags && !shape->quirk) {
		emit_load(code, argument_offset(shape->flags));
		emit(code, BPF_JMP | BPF_JSET | BPF_K, shape->any_of, 1, 0);
		emit_return(code, SECCOMP_RET_ALLOW);
	} else if (shape && shape->action == ACTION_WRITE) {
		emit_load(code, argument_offset(shape->descriptor));
		emit(code, BPF_JMP | BPF_JGT | BPF_K, STDERR_FILENO, 1, 0);
		emit_return(code, SECCOMP_RET_ALLOW);
	}
	emit_return(code, rule->verdict);
}

/* Opens a block that is skipped unless the loaded number is below @end. */
static unsigned begin_below(GArray *code, uint32_t end)
{
	emit(code, BPF_JMP | BPF_JGE | BPF_K, end, 0, 0);
	return code->len;
}

static void end_block(GArray *code, unsigned start)
{
	g_assert(code->len - start <= UINT8_MAX);
	g_array_index(code, struct sock_filter, start - 1).jt = code->len - start;
}

/* Opens a block of any length, which is skipped unless @test holds for the loaded value. */
static unsigned begin_long(GArray *code, uint16_t test, uint32_t value, bool holds)
{
	emit(code, BPF_JMP | test | BPF_K, value, holds, !holds);
	emit(code, BPF_JMP | BPF_JA, 0, 0, 0);
	return code->len;
}

static void end_long(GArray *code, unsigned start)
{
	g_array_index(code, struct sock_filter, start - 1).k = code->len - start;
}

static void emit_masked_load(GArray *code, size_t offset, uint32_t mask)
{
	emit_load(code, offset);
	emit(code, BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
}

static void emit_choice(GArray *code, const struct filter_choice *choice)
{
	size_t offset = argument_offset(choice->argument);
	uint64_t loaded = 0; /* the mask of what is loaded */

	for (unsigned i = 0; i < choice->cases->len; i++) {
		const struct filter_case *each =
			&g_array_index(choice->cases, struct filter_case, i);
		bool wide = each->mask >> 32;

		if (wide) {
			emit_masked_load(code, offset + sizeof(uint32_t), each->mask >> 32);
			emit(code, BPF_JMP | BPF_JEQ | BPF_K, each->value >> 32, 0, 4);
		}
		if (wide || !i || each->mask != loaded)
			emit_masked_load(code, offset, each->mask);
		emit(code, BPF_JMP | BPF_JEQ | BPF_K, each->value, 0, 1);
		emit_return(code, each->verdict);
		loaded = each->mask;
	}
}

struct table {
	const struct filter_rule *rules;
	const struct filter_choice *choices; /* or NULL */
};

static bool has_choice(const struct table *table, unsigned slot)
{
	return table->choices && table->choices[slot].cases;
}

/*
 * Settles the numbers from @from to below @end, which lower ones cannot reach. Number 0 has the
 * slot @first, and is @bias to the kernel.
 */
static void emit_runs(GArray *code, const struct table *table, unsigned first, uint32_t from,
		      uint32_t end, uint32_t bias)
{
	const struct filter_rule *rules = table->rules + first;

	for (uint32_t at = from; at < end; at++) {
		if (has_choice(table, first + at)) {
			unsigned start = begin_long(code, BPF_JGE, bias + at + 1, false);

			emit_choice(code, &table->choices[first + at]);
			emit_rule(code, &rules[at]);
			end_long(code, start);
		} else if (at + 1 == end || has_choice(table, first + at + 1) ||
			   rules[at].verdict != rules[at + 1].verdict ||
			   rules[at].only_as != rules[at + 1].only_as) {
			unsigned start = begin_below(code, bias + at + 1);

			emit_rule(code, &rules[at]);
			end_block(code, start);
		}
	}
}

/* Settles the number of socketcall or ipc, whose first argument chooses the call. */
static void emit_carrier(GArray *code, const struct table *table, unsigned first_slot)
{
	uint32_t number = abi_number(first_slot);
	unsigned start = begin_below(code, number + 1);

	/* The upper half of ipc's is a version. */
	emit_masked_load(code, argument_offset(1),
			 slot_is_ipc(first_slot) ? UINT16_MAX : UINT32_MAX);
	emit_runs(code, table, first_slot, 0, ABI_CARRIED, 0);
	emit_rule(code, &table->rules[ABI_COMPAT * ABI_NUMBERS + number]);
	end_block(code, start);
}

static void emit_abi(GArray *code, const struct table *table, enum abi abi)
{
	const unsigned first = abi * ABI_NUMBERS;
	const uint32_t bias = abi_number(first);
	uint32_t from = 0;

	if (bias) {
		unsigned start = begin_below(code, bias);

		emit_rule(code, &table->rules[SLOT_FAR]);
		end_block(code, start);
	}
	for (uint32_t number = 0; number < ABI_NUMBERS; number++) {
		unsigned slot = slot_of(abi == ABI_COMPAT, bias + number, 0);

		if (slot < SLOT_CARRIED)
			continue;
		emit_runs(code, table, first, from, number, bias);
		emit_carrier(code, table, slot);
		from = number + 1;
	}
	emit_runs(code, table, first, from, ABI_NUMBERS, bias);
}

/* Settles every call of the ABIs that seccomp knows as @audit_arch. */
static void emit_audit_arch(GArray *code, const struct table *table, uint32_t audit_arch)
{
	emit_load(code, offsetof(struct seccomp_data, nr));
	for (enum abi abi = 0; abi < ABI_COUNT; abi++)
		if (arch_info.abis[abi].audit_arch == audit_arch)
			emit_abi(code, table, abi);
	emit_rule(code, &table->rules[SLOT_FAR]);
}

GArray *filter_compile_with(const struct filter_rule rules[SLOT_COUNT],
			    const struct filter_choice *choices)
{
	const struct table table = { rules, choices };
	const uint32_t native = arch_info.abis[ABI_NATIVE].audit_arch;
	const uint32_t compat = arch_info.abis[ABI_COMPAT].audit_arch;
	GArray *code = g_array_new(false, false, sizeof(struct sock_filter));

	emit_load(code, offsetof(struct seccomp_data, arch));

	unsigned start = begin_long(code, BPF_JEQ, native, true);
	emit_audit_arch(code, &table, native);
	end_long(code, start);
	emit(code, BPF_JMP | BPF_JEQ | BPF_K, compat, 1, 0);
	emit_return(code, SECCOMP_RET_KILL_PROCESS);
	emit_audit_arch(code, &table, compat);
	return code;
}

GArray *filter_compile(const struct filter_rule rules[SLOT_COUNT])
{
	return filter_compile_with(rules, NULL);
}
