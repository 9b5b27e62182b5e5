/* SPDX-License-Identifier: (MIT OR GPL-2.0-only) */
/* Who a task is, as the gate sees it, and which call it is in. */
#pragma once
#include "trace/ebpf/ring.bpf.h"

/* The gate's pid namespace. */
__u32 gate_level;
__u64 gate_namespace;

/* For BPF_CORE_READ() and arithmetic. bpf_get_current_task_btf() gives one to load from. */
static __always_inline struct task_struct *current(void)
{
	return (void *)bpf_get_current_task();
}

static __always_inline struct upid *upid_at(struct pid *pid, __u32 level)
{
	return (void *)pid + bpf_core_field_offset(struct pid, numbers) +
	       (__u64)level * bpf_core_type_size(struct upid);
}

/* The number of a struct pid in a namespace of that depth, or 0. */
__noinline int number_in(__u64 address, __u32 level, __u64 namespace)
{
	struct pid *pid = (void *)address;
	struct upid *upid = upid_at(pid, level);

	if (BPF_CORE_READ(pid, level) < level || (__u64)BPF_CORE_READ(upid, ns) != namespace)
		return 0;
	return BPF_CORE_READ(upid, nr);
}

static __always_inline int visible_number(struct pid *pid)
{
	return number_in((__u64)pid, gate_level, gate_namespace);
}

/* The id that the gate knows a task's process by, or 0. */
static __always_inline int visible_pid(struct task_struct *task)
{
	return visible_number(BPF_CORE_READ(task, group_leader, thread_pid));
}

static __always_inline void name_task(struct notice *notice, struct task_struct *task)
{
	notice->pid = visible_pid(task);
	notice->tid = visible_number(BPF_CORE_READ(task, thread_pid));
	BPF_CORE_READ_INTO(&notice->name, task, comm);
}

/* From here on, a task is one that can be loaded from. */
static __always_inline struct pt_regs *registers_of(struct task_struct *task)
{
	return (void *)bpf_task_pt_regs(task);
}

static __always_inline __u32 slot_in(struct task_struct *task, struct pt_regs *regs, __u32 number)
{
	return arch_in_compat_call(task) ? slot_of(true, number, arch_first_compat_argument(regs))
					 : slot_of(false, number, 0);
}

static __always_inline void copy_arguments(__u64 *arguments, struct task_struct *task)
{
	struct pt_regs *regs = registers_of(task);

	arch_copy_arguments(arguments, regs, arch_in_compat_call(task));
}

static __noinline void announce(enum piece_kind kind, struct task_struct *task, __u32 slot,
				__u32 number, int status)
{
	struct {
		struct piece_head head;
		struct notice notice;
	} *piece = bpf_ringbuf_reserve(&ring, sizeof(*piece), 0);

	if (!piece) {
		count_loss();
		return;
	}
	piece->head.kind = kind;
	piece->notice.slot = slot;
	piece->notice.number = number;
	piece->notice.result = status;
	name_task(&piece->notice, task);
	copy_arguments(piece->notice.arguments, task);
	bpf_ringbuf_submit(piece, BPF_RB_NO_WAKEUP);
}

static __always_inline void describe_caller(struct sent_event *event)
{
	struct task_struct *task = current();
	struct nsproxy *proxy = BPF_CORE_READ(task, nsproxy);
	struct pid *pid = BPF_CORE_READ(task, thread_pid);
	__u32 level = BPF_CORE_READ(pid, level);
	struct upid *upid = upid_at(pid, level);
	struct pid_namespace *own = BPF_CORE_READ(upid, ns);

	name_task(&event->call, task);
	event->group = number_in((__u64)BPF_CORE_READ(task, signal, pids[PIDTYPE_PGID]), level,
				 (__u64)own);
	event->namespaces[NAMESPACE_MOUNT] = BPF_CORE_READ(proxy, mnt_ns, ns.inum);
	event->namespaces[NAMESPACE_NET] = BPF_CORE_READ(proxy, net_ns, ns.inum);
	event->namespaces[NAMESPACE_UTS] = BPF_CORE_READ(proxy, uts_ns, ns.inum);
	event->namespaces[NAMESPACE_IPC] = BPF_CORE_READ(proxy, ipc_ns, ns.inum);
	event->namespaces[NAMESPACE_USER] = BPF_CORE_READ(task, cred, user_ns, ns.inum);
	event->namespaces[NAMESPACE_PID] = BPF_CORE_READ(own, ns.inum);
	event->namespaces[NAMESPACE_CHILD_PID] = BPF_CORE_READ(proxy, pid_ns_for_children, ns.inum);
}
