/* SPDX-License-Identifier: (MIT OR GPL-2.0-only) */
/*
 * Counts the calls of a tree of processes in the kernel, and sends the host those that are events.
 * It uses only raw tracepoints, which need neither tracefs nor kprobes.
 */
#include "trace/ebpf/ring.bpf.h"

#include <bpf/bpf_endian.h>

#define MOST_ANCESTORS 1024

char LICENSE[] SEC("license") = "Dual MIT/GPL";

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

/* ARMED is a launched child before its execve. */
enum standing {
	UNKNOWN,
	UNTRACED,
	ARMED,
	TRACED
};

/* By the process id of the first pid namespace: one load answers for every call on the machine. */
__u8 standings[PID_MAX_LIMIT];

__u32 gate_level, gate_process;
__u64 gate_namespace;

static __always_inline struct task_struct *current(void)
{
	return (void *)bpf_get_current_task();
}

static __always_inline struct upid *upid_at(struct pid *pid, __u32 level)
{
	return (void *)pid + bpf_core_field_offset(struct pid, numbers) +
	       (__u64)level * bpf_core_type_size(struct upid);
}

/* The id that the gate knows a task's process by, or 0. */
static __noinline int visible_pid(struct task_struct *task)
{
	struct pid *pid = BPF_CORE_READ(task, group_leader, thread_pid);
	struct upid *upid = upid_at(pid, gate_level);

	if (BPF_CORE_READ(pid, level) < gate_level ||
	    (__u64)BPF_CORE_READ(upid, ns) != gate_namespace)
		return 0;
	return BPF_CORE_READ(upid, nr);
}

/* The gate runs this once itself. */
SEC("raw_tp")
int meet_gate(void *context __attribute__((unused)))
{
	struct task_struct *task = current();
	struct pid *pid = BPF_CORE_READ(task, thread_pid);
	struct upid *upid = upid_at(pid, gate_level = BPF_CORE_READ(pid, level));

	gate_namespace = (__u64)BPF_CORE_READ(upid, ns);
	gate_process = BPF_CORE_READ(task, tgid);
	gate_root = (__u64)BPF_CORE_READ(task, fs, root.dentry);
	gate_root_mount = (__u64)BPF_CORE_READ(task, fs, root.mnt);
	return gate_namespace != 0;
}

static __noinline void announce(enum piece_kind kind, struct task_struct *task, __u32 slot,
				__u32 number)
{
	struct notice notice;

	__builtin_memset(&notice, 0, sizeof(notice));
	notice.slot = slot;
	notice.number = number;
	notice.pid = visible_pid(task);
	bpf_get_current_comm(notice.name, sizeof(notice.name));
	send_notice(kind, &notice);
}

struct ancestry {
	struct task_struct *task;
	bool found;
};

static long look_up_once(__u32 step __attribute__((unused)), struct ancestry *ancestry)
{
	struct task_struct *task = ancestry->task;
	int pid = visible_pid(task);

	ancestry->found = pid && pid == control.root;
	ancestry->task = BPF_CORE_READ(task, real_parent);
	return !pid || ancestry->found || (__u32)BPF_CORE_READ(task, tgid) == gate_process;
}

/* The gate cannot tell us ids of the first namespace, so each process is judged when first seen. */
static __noinline enum standing judge_stranger(void)
{
	struct ancestry ancestry = { current(), false };

	bpf_loop(MOST_ANCESTORS, look_up_once, &ancestry, 0);
	if (!ancestry.found)
		return UNTRACED;
	announce(PIECE_BORN, current(), 0, 0);
	if (!control.launched)
		return TRACED;
	control.root = 0;
	return ARMED;
}

static __always_inline __u8 *standing_of(__u32 process)
{
	return &standings[process & (PID_MAX_LIMIT - 1)];
}

/* Newer kernels inline this helper, unlike bpf_get_current_pid_tgid(). */
static __always_inline __u8 *current_standing(void)
{
	__u8 *standing = standing_of(bpf_get_current_task_btf()->tgid);

	if (*standing == UNKNOWN && control.root)
		*standing = judge_stranger();
	return standing;
}

SEC("raw_tp/sched_process_fork")
int on_fork(struct bpf_raw_tracepoint_args *context)
{
	struct task_struct *child = (void *)context->args[1];
	int process = BPF_CORE_READ(child, tgid);

	if (process != BPF_CORE_READ(child, pid))
		return 0;

	bool traced = *current_standing() == TRACED;
	*standing_of(process) = traced ? TRACED : UNKNOWN;
	if (traced)
		announce(PIECE_BORN, child, 0, 0);
	return 0;
}

SEC("raw_tp/sched_process_exit")
int on_end(void *context __attribute__((unused)))
{
	struct task_struct *task = current();

	if (*current_standing() < ARMED || BPF_CORE_READ(task, signal, live.counter))
		return 0;
	/* Its id may go to a stranger. */
	if (visible_pid(task) == control.root)
		control.root = 0;
	announce(PIECE_GONE, task, 0, 0);
	return 0;
}

static __always_inline bool in_i386_call(void)
{
	return bpf_get_current_task_btf()->thread_info.status & TS_COMPAT;
}

static __always_inline __u32 current_slot(struct pt_regs *regs, __u32 number)
{
	return in_i386_call() ? slot_of(true, number, BPF_CORE_READ(regs, bx))
			      : slot_of(false, number, 0);
}

static __always_inline struct call_count *count_of(__u32 slot, __u32 number)
{
	if (slot != SLOT_FAR)
		return bpf_map_lookup_elem(&counts, &slot);
	bpf_map_update_elem(&far_counts, &number, &(struct call_count){ 0 }, BPF_NOEXIST);
	return bpf_map_lookup_elem(&far_counts, &number);
}

SEC("raw_tp/sys_enter")
int on_enter(struct bpf_raw_tracepoint_args *context)
{
	__u8 *standing = current_standing();
	__u32 number = context->args[1];

	if (*standing != TRACED) {
		if (*standing != ARMED || number != NR_EXECVE)
			return 0;
		*standing = TRACED;
	}

	__u32 slot = current_slot((void *)context->args[0], number);
	struct call_count *count = count_of(slot, number);
	if (!count)
		count_loss();
	else if (!count->made++)
		announce(PIECE_FIRST_CALL, current(), slot, number);
	return 0;
}

struct call {
	struct pt_regs *regs;
	__u32 slot;
	const struct shape *shape;
};

/* A global function is verified once, and not again at each use. */
__noinline __u64 read_argument(__u64 registers, __u32 slot, __u32 from_one)
{
	struct pt_regs *regs = (void *)registers;
	bool i386 = slot / ABI_NUMBERS == ABI_I386;
	__u32 carried = 0;

	if (slot_is_socketcall(slot)) {
		__u64 list = (__u32)BPF_CORE_READ(regs, cx);

		bpf_probe_read_user(&carried, sizeof(carried), (void *)list + 4L * (from_one - 1));
		return carried;
	}
	switch (from_one) {
	case 1:
		return i386 ? (__u32)BPF_CORE_READ(regs, bx) : BPF_CORE_READ(regs, di);
	case 2:
		return i386 ? (__u32)BPF_CORE_READ(regs, cx) : BPF_CORE_READ(regs, si);
	case 3:
		return i386 ? (__u32)BPF_CORE_READ(regs, dx) : BPF_CORE_READ(regs, dx);
	case 4:
		return i386 ? (__u32)BPF_CORE_READ(regs, si) : BPF_CORE_READ(regs, r10);
	case 5:
		return i386 ? (__u32)BPF_CORE_READ(regs, di) : BPF_CORE_READ(regs, r8);
	default:
		return 0;
	}
}

static __always_inline __u64 argument(const struct call *call, __u32 from_one)
{
	return read_argument((__u64)call->regs, call->slot, from_one);
}

static __always_inline struct file *file_of(__u32 fd)
{
	struct task_struct *task = current();
	struct fdtable *table = BPF_CORE_READ(task, files, fdt);
	struct file *file = NULL;

	if (fd < BPF_CORE_READ(table, max_fds))
		bpf_probe_read_kernel(&file, sizeof(file), BPF_CORE_READ(table, fd) + fd);
	return file;
}

/* Sends the name in the draft, of @size bytes with its NUL, and the folder that it starts from. */
__noinline int send_place(__u32 sender, __u32 second, long size, int fd)
{
	struct draft *draft = bpf_map_lookup_elem(&drafts, &sender);
	struct task_struct *task = current();
	struct fs_struct *fs = BPF_CORE_READ(task, fs);

	if (!draft || size <= 0)
		return 0;

	int skip = shape_path_via_fd(draft->text, &fd);
	struct path *base = draft->text[0] == '/' && !skip ? &fs->root
			    : fd == AT_FDCWD               ? &fs->pwd
							   : &file_of(fd)->f_path;
	draft->notice.skip[second & 1] = skip;
	send_piece(draft, PIECE_TEXT, FIELD_NAME + (second & 1), size - 1);
	send_path(draft, FIELD_BASE + (second & 1), base);
	return 0;
}

/* At a call's exit the kernel has touched its paths, so their pages are there to be read. */
static __always_inline void send_argument_place(struct draft *draft, const struct call *call,
						__u32 second)
{
	const struct shape *shape = call->shape;
	__u64 address = argument(call, shape->path[second]), size = PIECE_TEXT_SIZE;
	int fd = shape->fd[second] ? (int)argument(call, shape->fd[second]) : AT_FDCWD;

	if (!shape->fd[second] && !shape->path[second])
		return;
	if (shape->quirk == QUIRK_SOCKET_ADDRESS) {
		/* It need not end in NUL, so room for one is added. */
		size = (__u8)(argument(call, shape->path[second] + 1) - sizeof(short) + 1);
		address += sizeof(short);
	}
	draft->text[0] = '\0';
	send_place(SENDER_EXIT, second,
		   address ? bpf_probe_read_user_str(draft->text, size, (void *)address) : 1, fd);
}

static __always_inline __u32 read_flags(const struct call *call)
{
	const struct shape *shape = call->shape;
	__u32 flags = OPEN_CREAT_FLAGS;

	if (!shape->flags)
		return shape->action == ACTION_OPEN ? flags : 0;
	if (shape->quirk != QUIRK_FLAGS_IN_MEMORY)
		return argument(call, shape->flags);
	bpf_probe_read_user(&flags, sizeof(flags), (void *)argument(call, shape->flags));
	return flags;
}

static __always_inline bool binds_no_file(const struct call *call)
{
	struct {
		short family;
		char first;
	} __attribute__((packed)) start;

	return call->shape->quirk == QUIRK_SOCKET_ADDRESS &&
	       (argument(call, call->shape->path[0] + 1) < sizeof(start) ||
		(!bpf_probe_read_user(&start, sizeof(start),
				      (void *)argument(call, call->shape->path[0])) &&
		 (start.family != AF_UNIX || !start.first)));
}

static __always_inline void finish_event(struct draft *draft, __u32 slot)
{
	draft->notice.slot = slot;
	draft->notice.pid = visible_pid(current());
	bpf_get_current_comm(draft->notice.name, sizeof(draft->notice.name));
	end_event(draft);
}

static __always_inline void send_cwd(struct draft *draft)
{
	struct task_struct *task = current();

	send_path(draft, FIELD_CWD, &BPF_CORE_READ(task, fs)->pwd);
}

static __always_inline void send_call(const struct call *call, long result)
{
	enum action action = call->shape->action;

	/* on_exec() tells of an exec that worked, whose arguments are gone by now. */
	if (!action || (action == ACTION_EXEC && result >= 0) ||
	    (action == ACTION_ACCEPT && result < 0))
		return;

	__u32 flags = read_flags(call);
	if (!shape_applies(call->shape, flags) || binds_no_file(call))
		return;

	struct draft *draft = begin_event(SENDER_EXIT);
	if (!draft)
		return;
	draft->notice.flags = flags;
	draft->notice.error = result < 0 ? -result : 0;
	send_argument_place(draft, call, 0);
	send_argument_place(draft, call, 1);

	struct file *file = file_of(result);
	if (action == ACTION_OPEN && file) {
		draft->notice.created = BPF_CORE_READ(file, f_mode) & FMODE_CREATED;
		send_path(draft, FIELD_REACHED, &file->f_path);
	} else if (action == ACTION_ACCEPT) {
		struct socket *socket = BPF_CORE_READ(file, private_data);

		draft->notice.peer_port =
			bpf_ntohs(BPF_CORE_READ(socket, sk, __sk_common.skc_dport));
	} else if (action == ACTION_EXEC) {
		struct words words = { draft, argument(call, call->shape->path[0] + 1), 0,
				       slot_has_short_pointers(call->slot) };

		draft->notice.more_words = words.at;
		bpf_loop(MOST_WORDS, send_listed_word, &words, 0);
		send_cwd(draft);
	}
	finish_event(draft, call->slot);
}

SEC("raw_tp/sys_exit")
int on_exit(struct bpf_raw_tracepoint_args *context)
{
	struct pt_regs *regs = (void *)context->args[0];
	long result = context->args[1];
	/* An i386 call may leave the upper half clear. */
	bool may_have_failed = (__u32)result >= (__u32)-MAX_ERRNO;

	if ((!may_have_failed && !control.any_shapes) || *current_standing() != TRACED)
		return 0;
	if (in_i386_call())
		result = (int)result;

	__u64 number = BPF_CORE_READ(regs, orig_ax);
	__u32 slot = current_slot(regs, number);
	/* After rt_sigreturn there is no number, and the result is the interrupted code's. */
	if (number == -1UL)
		return 0;
	if (result < 0 && may_have_failed) {
		struct call_count *count = count_of(slot, number);

		if (count)
			count->failed++;
	}
	barrier_var(slot);
	if (slot < SLOT_COUNT)
		send_call(&(struct call){ regs, slot, &control.shapes[slot] }, result);
	return 0;
}

SEC("raw_tp/sched_process_exec")
int on_exec(struct bpf_raw_tracepoint_args *context)
{
	struct task_struct *task = (void *)context->args[0];
	struct linux_binprm *exec = (void *)context->args[2];

	if (!control.shapes[NR_EXECVE].action || *current_standing() != TRACED)
		return 0;

	struct draft *draft = begin_event(SENDER_EXEC);
	if (!draft)
		return 0;

	const char *name = BPF_CORE_READ(exec, filename);
	struct words words = { draft, BPF_CORE_READ(task, mm, arg_start),
			       BPF_CORE_READ(task, mm, arg_end), false };
	draft->notice.script = name != BPF_CORE_READ(exec, interp);
	/* For execveat, the kernel has spelt the descriptor as /dev/fd/N. */
	send_place(SENDER_EXEC, 0, bpf_probe_read_kernel_str(draft->text, PIECE_TEXT_SIZE, name),
		   AT_FDCWD);
	send_path(draft, FIELD_REACHED, &BPF_CORE_READ(exec, file)->f_path);
	send_cwd(draft);
	bpf_loop(MOST_WORDS, send_word_stretch, &words, 0);
	finish_event(draft, NR_EXECVE);
	return 0;
}
