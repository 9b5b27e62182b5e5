/* SPDX-License-Identifier: (MIT OR GPL-2.0-only) */
/*
 * Which threads are traced, and their counts. A call is counted when it returns, since a second
 * tracepoint at its entry would slow every process on the machine, and would not see what a seccomp
 * filter refuses. One that has not returned when its count is needed is counted early, and its
 * thread is marked so that it does not count twice.
 */
#pragma once
#include "trace/ebpf/tasks.bpf.h"

#define STATES_IN_ROW 16

/* A thread's state is 0 if it is not traced. */
enum state {
	TRACED = 1 << 0,
	ARMED = 1 << 1,    /* a launched child before its execve */
	NEW = 1 << 2,      /* its next return may be from the call that made it */
	EXAMINED = 1 << 3, /* count_early() is reading its registers */
	/* With these, the upper half is a slot. */
	COUNTED = 1 << 4,    /* it is in that call */
	EARLIER = 1 << 5,    /* and was before we came, so that it has no count at all */
	GOT_ENOSYS = 1 << 6, /* from that call, its last */
};
#define STATE_SLOT_SHIFT 16

/* By the thread id of the first pid namespace: one load answers for every call on the machine. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, PID_MAX_LIMIT / STATES_IN_ROW);
	__type(key, __u32);
	__type(value, __u32[STATES_IN_ROW]);
} states SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, SLOT_FAR);
	__type(key, __u32);
	__type(value, struct call_count);
} counts SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_HASH);
	__uint(max_entries, MOST_FAR_NUMBERS);
	__type(key, __u32);
	__type(value, struct call_count);
} far_counts SEC(".maps");

static __always_inline __u32 *state_of(__u32 tid)
{
	__u32 *row = bpf_map_lookup_elem(&states, &(__u32){ tid / STATES_IN_ROW });

	return row ? &row[tid % STATES_IN_ROW] : NULL;
}

static __always_inline bool is_traced(__u32 tid)
{
	__u32 *state = state_of(tid);

	return state && *state & TRACED;
}

static __always_inline struct call_count *count_of(__u32 slot, __u32 number)
{
	if (slot != SLOT_FAR)
		return bpf_map_lookup_elem(&counts, &(__u32){ slot });

	__u32 key = number;
	bpf_map_update_elem(&far_counts, &key, &(struct call_count){ 0 }, BPF_NOEXIST);
	return bpf_map_lookup_elem(&far_counts, &key);
}

static __always_inline bool is_exec(__u64 slot)
{
	barrier_var(slot);
	return slot < SLOT_COUNT && control.shapes[slot].action == ACTION_EXEC;
}

static __always_inline bool is_fork(__u64 slot)
{
	barrier_var(slot);
	return slot < SLOT_COUNT && control.shapes[slot].forks;
}

/*
 * Counts the call that @task is in, if it is in one that has no count; with EARLIER as @mark, only
 * marks it. The kernel holds -ENOSYS in the place of the result until a call returns. If it returns
 * on another processor meanwhile, that clears EXAMINED and counts it there.
 */
static __noinline void count_early(struct task_struct *task, __u32 *state, __u32 mark)
{
	__u32 old = *(volatile __u32 *)state, examined = old | EXAMINED;

	if (!(old & TRACED) || old & COUNTED ||
	    __sync_val_compare_and_swap(state, old, examined) != old)
		return;

	struct pt_regs *regs = registers_of(task);
	bool is_open = arch_call_result(regs) == (__u64)-ENOSYS;
	barrier();

	__u32 number = arch_call_number(regs), slot = slot_in(task, regs, number);
	if (!is_open || number == -1U || (old & GOT_ENOSYS && old >> STATE_SLOT_SHIFT == slot)) {
		__sync_val_compare_and_swap(state, examined, old);
		return;
	}
	if (__sync_val_compare_and_swap(state, examined,
					TRACED | COUNTED | mark | slot << STATE_SLOT_SHIFT) !=
		    examined ||
	    mark)
		return;

	struct call_count *count = count_of(slot, number);
	if (!count)
		count_loss();
	else if (!__sync_fetch_and_add(&count->early, 1))
		announce(PIECE_FIRST_CALL, task, slot, number, 0);
}
