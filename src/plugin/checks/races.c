#include "plugin/checks/races.h"

#include "plugin/checks/stacks.h"

#include <unistd.h>

#define POLL_US 20

static void hold(struct cpu *cpu, struct thread *thread, uint64_t instruction)
{
	const int64_t end = now_us() + checker.host->hold_ms * 1000ll;

	stacks_take(cpu, instruction, KEPT_FRAMES, &checker.host->held);
	checker.held_in = checker.heap->jobs;
	__atomic_add_fetch(&checker.held_count, 1, __ATOMIC_SEQ_CST);
	wire_store(&thread->is_held, true);
	while (!wire_load(&thread->is_released) && now_us() < end)
		usleep(POLL_US);
	wire_store(&thread->is_held, false);
	__atomic_sub_fetch(&checker.held_count, 1, __ATOMIC_SEQ_CST);
}

void races_release_all(void)
{
	for (unsigned i = 0; wire_load(&checker.held_count) && i < checker.thread_limit; i++)
		if (wire_load(&checker.threads[i].is_held))
			wire_store(&checker.threads[i].is_released, true);
}

static bool add_point(struct accesses *accesses, uint32_t instruction)
{
	for (uint32_t point = accesses->point_count; point; point--)
		if (accesses->points[point] == instruction)
			return false;
	if (accesses->point_count == UINT8_MAX)
		return false;
	accesses->points[++accesses->point_count] = instruction;
	accesses->path += hash_of(instruction);
	return true;
}

static bool may_be_shared(const struct cpu *cpu, uint64_t address)
{
	return (memory_is_direct(address) || memory_is_vmalloc(address) ||
		address >= ARCH_IMAGE_MAP) &&
	       (address ^ cpu->stack) >= checker.host->stack_size;
}

void races_see(struct cpu *cpu, uint64_t instruction, uint64_t address, bool is_write)
{
	struct thread *thread = cpu_caller(cpu);

	if (!thread || (!thread->order.finds_races && !thread->order.hold) ||
	    (address && !may_be_shared(cpu, address)))
		return;

	struct accesses *accesses = &thread->accesses;
	const bool is_new = add_point(accesses, instruction);
	if (accesses->count < MAX_ACCESSES && (address || is_new))
		accesses->records[accesses->count++] =
			(struct access_record){ address / sizeof(uint64_t), accesses->point_count,
						is_write };
	/* A frame is the address after an instruction. */
	if (is_new && accesses->point_count == thread->order.hold)
		hold(cpu, thread, instruction + (address != 0));
}

static bool conflicts(const struct access_record *record, const struct accesses *other)
{
	for (uint32_t i = 0; record->word && i < other->count; i++)
		if (other->records[i].word == record->word &&
		    (record->is_write || other->records[i].is_write))
			return true;
	return false;
}

static bool is_first_try(const struct accesses *held, uint8_t point, const struct accesses *other)
{
	const uint32_t bit = hash_of(wire_edge(held->points[point], other->path)) % TRIED_BITS;
	const bool is_first = point && !(checker.tried[bit / 8] >> bit % 8 & 1);

	checker.tried[bit / 8] |= 1 << bit % 8;
	return is_first;
}

/*
 * A point of @held, or 0. Those count that lie on either side of an access that conflicts with
 * @other, and the returns after one, since the call that returned may have dropped a lock.
 */
static uint8_t suggest(const struct accesses *held, const struct accesses *other)
{
	bool has_conflicted = false;

	for (uint32_t i = 0; i < held->count; i++) {
		const struct access_record *record = &held->records[i];
		const bool is_conflict = conflicts(record, other);

		if (is_conflict && has_conflicted && is_first_try(held, record[-1].point, other))
			return record[-1].point;
		has_conflicted |= is_conflict;
		if ((is_conflict || (has_conflicted && !record->word)) &&
		    is_first_try(held, record->point, other))
			return record->point;
	}
	return 0;
}

void races_begin_call(struct thread *thread)
{
	thread->accesses.count = thread->accesses.point_count = thread->accesses.path = 0;
	wire_store(&thread->is_released, false);
}

void races_end_call(struct thread *thread)
{
	const struct accesses *accesses = &thread->accesses;

	thread->checked.points = accesses->point_count;
	if (!thread->order.finds_races)
		return;
	thread->checked.hold_for_twin = suggest(accesses, accesses);
	thread->checked.hold_previous = suggest(&thread->previous, accesses);
	thread->previous = *accesses;
}
