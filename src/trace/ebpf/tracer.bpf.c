/* SPDX-License-Identifier: (MIT OR GPL-2.0-only) */
/*
 * Counts the calls of a tree of processes in the kernel, and sends the host those that are events.
 * It uses only raw tracepoints and an iterator, which need neither tracefs nor kprobes.
 */
#include "trace/ebpf/counting.bpf.h"
#include "trace/ebpf/events.bpf.h"

#define MOST_AT_ONCE 4096 /* threads that are in an exec, or in a signal's handler */

char LICENSE[] SEC("license") = "Dual MIT/GPL";

/* A set of the ids that the gate knows processes by. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__uint(max_entries, 1 << 16);
	__type(key, __s32);
	__type(value, __u8);
} adoptees SEC(".maps");

/* By thread: the exec that it is in. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, MOST_AT_ONCE);
	__type(key, __u32);
	__type(value, struct notice);
} execs SEC(".maps");

/* By thread: a 1, and after it a bit for each handler that it is in, set for SA_SIGINFO. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, MOST_AT_ONCE);
	__type(key, __u32);
	__type(value, __u64);
} handlers SEC(".maps");

/* The gate runs this once itself. */
SEC("raw_tp")
int meet_gate(void *context __attribute__((unused)))
{
	struct task_struct *task = current();
	struct pid *pid = BPF_CORE_READ(task, thread_pid);
	struct upid *upid = upid_at(pid, gate_level = BPF_CORE_READ(pid, level));

	gate_namespace = (__u64)BPF_CORE_READ(upid, ns);
	gate_root = (__u64)BPF_CORE_READ(task, fs, root.dentry);
	gate_root_mount = (__u64)BPF_CORE_READ(task, fs, root.mnt);
	return gate_namespace != 0;
}

static __always_inline void adopt(struct task_struct *task, __u32 *state)
{
	if (*state || !bpf_map_lookup_elem(&adoptees, &(__s32){ visible_pid(task) }))
		return;
	/* The exchange orders this before the look at "live"; on_end() has them the other way. */
	__sync_lock_test_and_set(state, control.launched ? ARMED : TRACED | NEW);
	count_early(task, state, EARLIER);
	if (task->pid != task->tgid || !BPF_CORE_READ(task, signal, live.counter))
		return;
	control.adopted++;
	announce(PIECE_BORN, task, 0, 0, 0);
	if (!BPF_CORE_READ(task, signal, live.counter))
		announce(PIECE_GONE, task, 0, 0, 0);
}

static __always_inline void tell_of_unfinished(struct task_struct *task, __u32 state)
{
	__u64 slot = state >> STATE_SLOT_SHIFT;

	barrier_var(slot);
	if ((state & (COUNTED | EARLIER)) == COUNTED && slot < SLOT_COUNT && control.wants[slot])
		announce(PIECE_UNFINISHED, task, slot, arch_call_number(registers_of(task)), 0);
}

SEC("iter/task")
int survey(struct bpf_iter__task *context)
{
	struct task_struct *task = context->task;
	__u32 *state = task ? state_of(task->pid) : NULL;

	if (!state)
		return 0;
	if (control.survey == SURVEY_ADOPT)
		adopt(task, state);
	else if (task->flags & PF_EXITING)
		return 0;
	else if (control.survey == SURVEY_COUNT)
		count_early(task, state, 0);
	else
		tell_of_unfinished(task, *state);
	return 0;
}

/* For every new thread on the machine, since its id may have been that of a traced one. */
SEC("tp_btf/sched_process_fork")
int on_fork(__u64 *context)
{
	struct task_struct *child = (void *)context[1];
	bool traced = is_traced(bpf_get_current_pid_tgid());
	__u32 *state = state_of(child->pid);

	if (state)
		*state = traced ? TRACED | NEW : 0;
	if (traced && child->pid == child->tgid)
		announce(PIECE_BORN, child, 0, 0, 0);
	return 0;
}

/* The thread may be in exit or exit_group, or in a call for which its filter kills it. */
SEC("tp_btf/sched_process_exit")
int on_end(void *context __attribute__((unused)))
{
	struct task_struct *task = bpf_get_current_task_btf();
	__u32 tid = task->pid, *state = state_of(tid), *first = state_of(task->tgid);

	if (!state || !first || !*first)
		return 0;
	if (*state & TRACED) {
		count_early(task, state, 0);
		tell_of_unfinished(task, *state);
		/* A thread that runs a program takes over the first one's id, and this state. */
		*state = TRACED;
	}
	bpf_map_delete_elem(&execs, &tid);
	bpf_map_delete_elem(&handlers, &tid);
	if (BPF_CORE_READ(task, signal, live.counter))
		return 0;

	int status = BPF_CORE_READ(task, signal, group_exit_code);
	announce(PIECE_GONE, task, 0, 0, status ? status : task->exit_code);
	return 0;
}

/* The last moment at which the old stack is there. Linux has had this tracepoint since 6.10. */
SEC("raw_tp/sched_prepare_exec")
int before_exec(void *context __attribute__((unused)))
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct pt_regs *regs = registers_of(task);

	if (is_traced(task->pid))
		send_stack_ahead(regs, slot_in(task, regs, arch_call_number(regs)));
	return 0;
}

/* The last moment of an exec at which the registers tell execveat from execve. */
SEC("tp_btf/task_rename")
int on_rename(void *context __attribute__((unused)))
{
	struct task_struct *task = bpf_get_current_task_btf();
	__u32 tid = task->pid, *state = state_of(tid);

	if (!state || !*state)
		return 0;

	struct pt_regs *regs = registers_of(task);
	struct notice call = { .number = arch_call_number(regs) };
	call.slot = slot_in(task, regs, call.number);
	if (!is_exec(call.slot))
		return 0;
	if (*state == ARMED)
		*state = TRACED;
	count_early(task, state, 0);
	copy_arguments(call.arguments, task);
	bpf_map_delete_elem(&handlers, &tid);
	bpf_map_update_elem(&execs, &tid, &call, BPF_ANY);
	return 0;
}

SEC("raw_tp/sched_process_exec")
int on_exec(struct bpf_raw_tracepoint_args *context)
{
	__u32 tid = bpf_get_current_pid_tgid();

	if (!is_traced(tid))
		return 0;

	const struct notice *entered = bpf_map_lookup_elem(&execs, &tid);
	struct notice call = { .slot = ARCH_EXECVE };
	if (entered)
		call = *entered;
	bpf_map_delete_elem(&execs, &tid);
	send_exec(&call, (void *)context->args[2], context->args[1]);
	return 0;
}

/* Since Linux 6.3. It goes by the process, since the kernel's own thread may submit for that. */
SEC("raw_tp/io_uring_submit_req")
int on_submit(struct bpf_raw_tracepoint_args *context)
{
	struct io_kiocb *request = (void *)context->args[0];

	if (!bpf_core_type_exists(struct io_kiocb) || !is_traced(bpf_get_current_pid_tgid() >> 32))
		return 0;
	if (BPF_CORE_READ(request, opcode) == IORING_OP_EPOLL_CTL)
		control.ring_epoll_ctl = true;
	else
		control.ring_other = true;
	return 0;
}

SEC("tp_btf/signal_deliver")
int on_signal(__u64 *context)
{
	struct k_sigaction *action = (void *)context[2];
	__u32 tid = bpf_get_current_pid_tgid();

	if (!is_traced(tid) || (__u64)BPF_CORE_READ(action, sa.sa_handler) <= SIG_IGN)
		return 0;

	__u64 *outer = bpf_map_lookup_elem(&handlers, &tid);
	/* A handler that is left by longjmp() stays in it, so the leading 1 may be shifted out. */
	__u64 all = (outer ? *outer : 1) << 1 | !!(BPF_CORE_READ(action, sa.sa_flags) & SA_SIGINFO);
	bpf_map_update_elem(&handlers, &tid, &all, BPF_ANY);
	return 0;
}

/* A return from a handler wipes out its number. So the call is that, or its number is -1. */
__noinline __u32 number_of_sigreturn(long result)
{
	__u32 tid = bpf_get_current_pid_tgid();
	__u64 *all = bpf_map_lookup_elem(&handlers, &tid);
	bool has_info = !all || *all & 1;

	if (!all && result == -ENOSYS)
		return -1U;
	if (all && (*all >>= 1) == 1)
		bpf_map_delete_elem(&handlers, &tid);
	return arch_sigreturn_number(arch_in_compat_call(bpf_get_current_task_btf()), has_info);
}

/* SECCOMP_RET_TRAP and SECCOMP_RET_KILL put the number back where the result would be. */
static __always_inline bool is_trapped(struct task_struct *task, __u32 number, long result)
{
	return result == number && task->pending.signal.sig[0] & 1UL << (SIGSYS - 1);
}

/*
 * Clears the marks of the current thread, whose call has returned, and gives those that are about
 * this call. NEW is among them if this is a child's return from the call that made it.
 */
__noinline __u32 take_marks(__u32 slot, long result)
{
	__u32 *state = state_of(bpf_get_current_pid_tgid());
	__u32 next = result == -ENOSYS ? TRACED | GOT_ENOSYS | slot << STATE_SLOT_SHIFT : TRACED;
	__u32 old = state ? __sync_lock_test_and_set(state, next) : 0;

	if (old & NEW && !result && is_fork(slot))
		return NEW;
	/* After an exec, the number is always that of execve. */
	if (old >> STATE_SLOT_SHIFT == slot || is_exec(old >> STATE_SLOT_SHIFT))
		return old & (COUNTED | EARLIER);
	return 0;
}

SEC("tp_btf/sys_exit")
int on_return(__u64 *context)
{
	struct task_struct *task = bpf_get_current_task_btf();
	__u32 *place = state_of(task->pid), state = place ? *place : 0;

	if (!(state & TRACED))
		return 0;

	struct pt_regs *regs = (void *)context[0];
	/* A 32-bit call may leave the upper half clear. */
	long result = arch_in_compat_call(task) && (__u32)context[1] >= (__u32)-SHAPE_MOST_ERRNO
			      ? (int)context[1]
			      : (long)context[1];
	__u32 number = arch_call_number(regs);
	/* The result of a return from a handler is that of the code that it interrupted. */
	if (number == -1U && (number = number_of_sigreturn(result)) != -1U)
		result = 0;
	else if (is_trapped(task, number, result))
		result = -ENOSYS;

	__u64 slot = slot_in(task, regs, number);
	__u32 marks = state != TRACED || result == -ENOSYS ? take_marks(slot, result) : 0;
	if (marks & NEW)
		return 0;

	struct call_count *count = count_of(slot, number);
	if (!count) {
		count_loss();
		return 0;
	}
	if (!(marks & COUNTED) && !count->returned++)
		announce(PIECE_FIRST_CALL, task, slot, number, 0);
	if (shape_is_error(result) && !(marks & EARLIER))
		count->failed++;
	barrier_var(slot);
	if (slot < SLOT_COUNT && may_be_event(slot))
		send_events(regs, slot, number, result);
	return 0;
}
