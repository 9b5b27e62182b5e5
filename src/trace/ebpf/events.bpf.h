/* SPDX-License-Identifier: (MIT OR GPL-2.0-only) */
/* Decides whether a call that has returned is an event, and sends it. */
#pragma once
#include "trace/ebpf/operands.bpf.h"
#include "trace/ebpf/stack.bpf.h"

/* The inodes of sink->followed. The host sets the size. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__type(key, __u64);
	__type(value, __u8);
} followed SEC(".maps");

/* What is wanted of any call. The verifier skips the code that this rules out, and so is quicker.
 */
const volatile __u8 any_want SEC(".rodata.any_want");

/* Cheap enough for every call. @slot must be in bounds. */
static __always_inline bool may_be_event(__u64 slot)
{
	__u8 want = any_want ? control.wants[slot] : 0;

	return want & (WANT_EVENT | WANT_EVERY) ||
	       (want & WANT_SAMPLE && control.samples[slot] < MOST_SAMPLES);
}

static __always_inline void start_draft(struct draft *draft, __u64 slot)
{
	__builtin_memset(&draft->event, 0, sizeof(draft->event));
	draft->shape = control.shapes[slot];
	draft->file = 0;
	draft->event.call.slot = slot;
	draft->event.descriptor.kind = DESCRIPTOR_NONE;
	draft->event.sample = control.wants[slot] & WANT_SAMPLE &&
			      control.samples[slot] < MOST_SAMPLES &&
			      __sync_fetch_and_add(&control.samples[slot], 1) < MOST_SAMPLES;
}

static __always_inline __u8 want_of(const struct draft *draft)
{
	__u64 slot = draft->event.call.slot;

	barrier_var(slot);
	return slot < SLOT_COUNT ? control.wants[slot] : 0;
}

static __always_inline bool is_always_wanted(const struct draft *draft)
{
	return draft->event.sample || want_of(draft) & WANT_EVERY;
}

/* Fills the draft with what needs no piece. Returns how many events the call can be. */
__noinline int prepare_event(__u64 slot, __u32 number, long result)
{
	struct draft *draft = draft_of(SENDER_EXIT);

	/* on_exec() tells of an exec that worked, whose arguments are gone by now. */
	if (!draft || slot >= SLOT_COUNT || (control.shapes[slot].action == ACTION_EXEC && !result))
		return 0;
	start_draft(draft, slot);
	draft->event.call.number = number;
	draft->event.call.result = result;
	copy_arguments(draft->event.call.arguments, bpf_get_current_task_btf());
	unwrap_arguments(&draft->event);
	read_flags(draft);

	enum action action = draft->shape.action;
	if (!is_always_wanted(draft) &&
	    (!(want_of(draft) & WANT_EVENT) || !shape_applies(&draft->shape, draft->event.flags) ||
	     (action == ACTION_ACCEPT && result < 0)))
		return 0;
	if (draft->shape.descriptor)
		identify_descriptor(argument(draft->shape.descriptor));
	else if (action == ACTION_OPEN || action == ACTION_ACCEPT)
		identify_descriptor(result);
	return shape_message_count(&draft->shape, draft->event.call.arguments[2]);
}

/* As sink_follows(), but for the address. */
static __always_inline bool is_followed(const struct sent_descriptor *to)
{
	return to->family == AF_NETLINK ||
	       ((to->family == AF_INET || to->family == AF_INET6) && to->type == SOCK_DGRAM) ||
	       bpf_map_lookup_elem(&followed, &to->inode);
}

static __always_inline void send_cwd(struct draft *draft)
{
	struct task_struct *task = current();

	send_path(draft, FIELD_CWD, &BPF_CORE_READ(task, fs)->pwd);
}

/* What only an open or a failed exec has. */
__noinline int send_particulars(void)
{
	struct draft *draft = draft_of(SENDER_EXIT);

	if (draft && draft->shape.action == ACTION_OPEN && draft->file) {
		struct file *file = (void *)draft->file;

		draft->event.created = BPF_CORE_READ(file, f_mode) & FMODE_CREATED;
		send_path(draft, FIELD_REACHED, &file->f_path);
	} else if (draft && draft->shape.action == ACTION_EXEC) {
		struct words words = { draft, argument(draft->shape.path[0] + 1), 0,
				       slot_has_short_pointers(draft->event.call.slot) };

		draft->event.more_words = words.at;
		bpf_loop(MOST_WORDS, send_listed_word, &words, 0);
		send_cwd(draft);
	}
	return 0;
}

__noinline int finish_event(__u32 sender)
{
	struct draft *draft = draft_of(sender);

	if (!draft)
		return 0;
	describe_caller(&draft->event);
	end_event(draft);
	draft->event.sample = false;
	return 0;
}

/* Sends all of an event but its stack and its end, and returns whether it is one. */
__noinline int send_operands(__u32 message)
{
	struct draft *draft = draft_of(SENDER_EXIT);

	if (!draft)
		return false;

	bool has_address = shape_has_address(&draft->shape);
	int address_size = has_address ? read_address(message) : 0;
	if (draft->shape.action == ACTION_WRITE && address_size <= 0 && !is_always_wanted(draft) &&
	    !is_followed(&draft->event.descriptor))
		return false;
	begin_event(draft, bpf_get_current_pid_tgid());
	if (has_address) {
		send_address(address_size);
	} else {
		send_argument_place(0);
		send_argument_place(1);
	}
	if (draft->event.descriptor.kind == DESCRIPTOR_SOCKET)
		describe_socket();
	if (draft->shape.data &&
	    (draft->shape.action != ACTION_WRITE || draft->event.descriptor.family == AF_NETLINK))
		send_data(message);
	send_particulars();
	return true;
}

static long send_later_message(__u32 index, void *unused __attribute__((unused)))
{
	if (send_operands(index + 1))
		finish_event(SENDER_EXIT);
	return 0;
}

static __always_inline void send_own_stack(struct draft *draft, __u32 sender, struct pt_regs *regs)
{
	struct task_struct *task = current();

	/* Through a map, the verifier takes the pointer for a number. */
	draft->registers = (__u64)regs;
	send_stack(sender, *(volatile __u64 *)&draft->registers, visible_pid(task),
		   visible_pid(BPF_CORE_READ(task, real_parent)));
}

static __always_inline void send_events(struct pt_regs *regs, __u64 slot, __u32 number, long result)
{
	int count = prepare_event(slot, number, result);
	struct draft *draft = count ? draft_of(SENDER_EXIT) : NULL;

	if (!draft)
		return;
	if (send_operands(0)) {
		if (any_want & WANT_STACK && draft->event.sample && want_of(draft) & WANT_STACK)
			send_own_stack(draft, SENDER_EXIT, regs);
		finish_event(SENDER_EXIT);
	}
	bpf_loop(count - 1, send_later_message, NULL, 0);
}

static __always_inline void send_stack_ahead(struct pt_regs *regs, __u64 slot)
{
	struct draft *draft = draft_of(SENDER_BEFORE_EXEC);

	barrier_var(slot);
	if (!draft || slot >= SLOT_COUNT || !(control.wants[slot] & WANT_STACK) ||
	    control.samples[slot] >= MOST_SAMPLES)
		return;
	begin_event(draft, bpf_get_current_pid_tgid());
	send_own_stack(draft, SENDER_BEFORE_EXEC, regs);
	if (!draft->damaged)
		send_piece(draft, PIECE_AHEAD, 0, 0);
}

/* @call is the exec as it was entered. */
static __always_inline void send_exec(const struct notice *call, struct linux_binprm *exec,
				      __u32 former_tid)
{
	struct draft *draft = draft_of(SENDER_EXEC);
	struct task_struct *task = current();
	__u64 slot = call->slot;

	barrier_var(slot);
	if (!draft || slot >= SLOT_COUNT || !may_be_event(slot))
		return;
	start_draft(draft, slot);
	draft->event.call = *call;
	begin_event(draft, former_tid);

	const char *name = BPF_CORE_READ(exec, filename);
	struct words words = { draft, BPF_CORE_READ(task, mm, arg_start),
			       BPF_CORE_READ(task, mm, arg_end), false };
	draft->event.script = name != BPF_CORE_READ(exec, interp);
	/* For execveat, the kernel has spelt the descriptor as /dev/fd/N. */
	send_place(SENDER_EXEC, 0, bpf_probe_read_kernel_str(draft->text, PIECE_TEXT_SIZE, name),
		   AT_FDCWD);
	send_path(draft, FIELD_REACHED, &BPF_CORE_READ(exec, file)->f_path);
	send_cwd(draft);
	bpf_loop(MOST_WORDS, send_word_stretch, &words, 0);
	finish_event(SENDER_EXEC);
}
