#include "prog/check/expect.h"

#include "base/order.h"
#include "prog/check/conformance.h"
#include "prog/core/arg.h"
#include "prog/core/walk.h"
#include "prog/disks/soundness.h"

struct pointee {
	uint64_t start, end;
	uint8_t call;
	bool output;
};

/* How a program uses the data area. A set of calls has a bit for each. */
struct memory {
	GArray *pointees; /* by their start */
	size_t call;      /* that is being walked */
	uint64_t users;   /* the calls that have a pointee */
	uint64_t unsure;  /* those for which the kernel may find other bytes than the text has */
	bool shared;      /* some pointees overlap */
};

static bool note_memory(const struct place *place, void *data)
{
	struct memory *memory = data;
	const struct arg *arg = place->arg;

	/* The program may map something else over its arguments. */
	if (arg->type->kind == TYPE_VMA && !arg->special && arg->value < WIRE_MAPPING_OFFSET)
		memory->unsure = UINT64_MAX;
	if (!arg_has_pointee(arg))
		return true;

	struct pointee pointee = { arg->value, arg->value + arg_size(arg->children), memory->call,
				   arg_has_output(arg->children) };
	g_array_append_val(memory->pointees, pointee);
	memory->users |= 1ull << memory->call;
	if (pointee.end > WIRE_MAPPING_OFFSET)
		memory->unsure |= 1ull << memory->call;
	return true;
}

static int compare_pointees(const void *a, const void *b)
{
	const struct pointee *left = a, *right = b;

	return ORDER(left->start, right->start);
}

static void scan_memory(struct memory *memory, const struct prog *prog)
{
	uint64_t ends[WIRE_MAX_CALLS] = { 0 }, end = 0;

	for (; memory->call < prog->length; memory->call++)
		walk_call(prog->calls[memory->call], note_memory, memory);
	g_array_sort(memory->pointees, compare_pointees);
	for (size_t i = 0; i < memory->pointees->len; i++) {
		const struct pointee *pointee = &g_array_index(memory->pointees, struct pointee, i);

		if (pointee->start < ends[pointee->call])
			memory->unsure |= 1ull << pointee->call;
		memory->shared |= pointee->start < end;
		ends[pointee->call] = MAX(ends[pointee->call], pointee->end);
		end = MAX(end, pointee->end);
	}
	memory->unsure &= memory->users;
}

/* A call's canaries come in the order of their offsets, and must not overlap each other. */
static void add_canary(struct expectation *expectation, uint64_t offset)
{
	size_t count = expectation->canary_count;

	if (count < EXPECT_MAX_CANARIES &&
	    (!count || offset >= expectation->canaries[count - 1] + WIRE_CANARY_SIZE))
		expectation->canaries[expectation->canary_count++] = offset;
}

static void place_canaries(const GArray *pointees, uint64_t calls, struct expectation *expectations)
{
	uint64_t free_from = 0;

	for (size_t i = 0; i < pointees->len; i++) {
		const struct pointee *pointee = &g_array_index(pointees, struct pointee, i);
		uint64_t next = i + 1 < pointees->len ? pointee[1].start : WIRE_MAPPING_OFFSET;
		bool wanted = pointee->output && calls >> pointee->call & 1;

		if (wanted && pointee->start >= free_from + WIRE_CANARY_SIZE)
			add_canary(&expectations[pointee->call], pointee->start - WIRE_CANARY_SIZE);
		if (wanted && pointee->end >= free_from &&
		    pointee->end + WIRE_CANARY_SIZE <= MIN(next, WIRE_MAPPING_OFFSET))
			add_canary(&expectations[pointee->call], pointee->end);
		free_from = MAX(free_from, pointee->end);
	}
}

const char *expect_wrong_data(enum disk_reading reading)
{
	static const char *const kinds[DISK_READINGS] = {
		[DISK_THROUGH_CACHE] = "wrong data from the cache",
		[DISK_DIRECTLY] = "wrong data from a direct read",
		[DISK_AFTER_REMOUNT] = "wrong data after a remount",
	};

	return kinds[reading];
}

struct expectation prog_expect_answer(const struct prog *prog, size_t index)
{
	const struct call *call = prog->calls[index];
	const struct returns *returns = &call->syscall->returns;
	struct expectation expectation = { .judged = true,
					   .bounded = returns->kind == RETURNS_RANGE ||
						      returns->kind == RETURNS_ARGUMENT,
					   .least = returns->least,
					   .most = returns->most,
					   .sentinel = call->syscall->sentinel };

	if (returns->kind == RETURNS_ARGUMENT)
		expectation.most = MIN(call->args[returns->arg].value, INT64_MAX);
	return expectation;
}

/* A call that changes the process, as unshare and setns do, may rightly give it privileges. */
static bool may_regain_privileges(const struct syscall *syscall)
{
	return syscall->leaves & WIRE_LEAVES_PROCESS && !syscall->privileged;
}

void prog_expect(const struct prog *prog, struct expectation *expectations)
{
	g_autoptr(GArray) pointees = g_array_sized_new(false, false, sizeof(struct pointee), 32);
	struct memory memory = { .pointees = pointees };
	struct conformance conformance = conformance_check(prog);
	uint64_t guarded = 0;
	bool dropped = false, regained = false, writing = false;

	scan_memory(&memory, prog);

	uint64_t sure = conformance.conforms & ~memory.unsure;
	for (size_t i = 0; i < prog->length; i++) {
		const struct call *call = prog->calls[i];
		const struct syscall *syscall = call->syscall;
		uint64_t bit = 1ull << i;

		dropped |= call->unprivileged;
		expectations[i] = (struct expectation){ 0 };
		if (sure & bit && !call->async && syscall->returns.kind != RETURNS_OPAQUE) {
			expectations[i] = prog_expect_answer(prog, i);
			expectations[i].disk = soundness_checked_disk(prog, i);
			/* To many calls, NULL means that there is nothing to set. */
			expectations[i].refused = syscall->privileged && dropped && !regained &&
						  !(conformance.bad_pointers & bit);
			/* The 32-bit entry's own output structs are not described. */
			guarded |= writing || syscall->loose_sizes || syscall->arch == ARCH_32
					   ? 0
					   : bit;
		}
		regained |= dropped && may_regain_privileges(syscall);

		/* It writes while later calls run, and to their memory if it does not conform. */
		if (memory.users & bit && (call->async || syscall->writes_later)) {
			writing = true;
			if (!(sure & bit) || memory.shared)
				sure &= ~memory.users;
		}
	}
	place_canaries(pointees, guarded, expectations);
}
