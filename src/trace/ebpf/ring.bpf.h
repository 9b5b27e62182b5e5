/* SPDX-License-Identifier: (MIT OR GPL-2.0-only) */
/* Sends texts and paths to the host, in the pieces of trace/ebpf/pieces.h. */
#pragma once
#include "trace/ebpf/kernel.bpf.h"
#include "trace/ebpf/pieces.h"

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <linux/bpf.h>

#define MOST_PATH_STEPS 4096
#define MOST_WORDS (1 << 16)

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 16 << 20);
} ring SEC(".maps");

/* One for each program that sends events: the kernel never re-enters a program on a processor. */
enum sender {
	SENDER_EXIT,
	SENDER_BEFORE_EXEC,
	SENDER_EXEC,
	SENDER_COUNT
};

struct draft {
	struct piece_head end; /* these two are the last piece */
	struct sent_event event;
	struct shape shape;
	__u64 registers, file; /* the file is that of the descriptor */
	__u64 data_size;
	bool damaged;
	struct piece_head head __attribute__((aligned(8)));
	char text[PIECE_TEXT_SIZE];
};

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, SENDER_COUNT);
	__type(key, __u32);
	__type(value, struct draft);
} drafts SEC(".maps");

struct control control SEC(".data.control") = { .lost = 0 };

/* The gate's root folder, where paths end. */
__u64 gate_root, gate_root_mount;

static __always_inline void count_loss(void)
{
	__sync_fetch_and_add(&control.lost, 1);
}

/* The host polls, so no piece pays for a wake-up. */
static __noinline void send_piece(struct draft *draft, enum piece_kind kind, enum field field,
				  __u64 size)
{
	draft->head.kind = kind;
	draft->head.field = field;
	if (size > PIECE_TEXT_SIZE ||
	    bpf_ringbuf_output(&ring, &draft->head, sizeof(draft->head) + size, BPF_RB_NO_WAKEUP))
		draft->damaged = true;
}

static __always_inline struct draft *draft_of(__u32 sender)
{
	return bpf_map_lookup_elem(&drafts, &sender);
}

static __always_inline void begin_event(struct draft *draft, __u32 tid)
{
	draft->damaged = false;
	draft->head.thread = draft->end.thread = tid;
	send_piece(draft, PIECE_BEGIN, 0, 0);
}

static __always_inline void end_event(struct draft *draft)
{
	draft->end.kind = PIECE_END;
	if (draft->damaged ||
	    bpf_ringbuf_output(&ring, draft, sizeof(draft->end) + sizeof(draft->event),
			       BPF_RB_NO_WAKEUP))
		count_loss();
}

struct climb {
	struct draft *draft;
	struct dentry *dentry;
	struct vfsmount *mnt;
	enum field field;
};

static long climb_once(__u32 step, struct climb *climb)
{
	struct dentry *dentry = climb->dentry, *parent = BPF_CORE_READ(dentry, d_parent);
	struct vfsmount *mnt = climb->mnt;
	struct draft *draft = climb->draft;

	if ((__u64)dentry == gate_root && (__u64)mnt == gate_root_mount)
		return 1;
	if (step == MOST_PATH_STEPS - 1)
		draft->damaged = true;
	if (dentry == BPF_CORE_READ(mnt, mnt_root)) {
		struct mount *mount = (void *)mnt - bpf_core_field_offset(struct mount, mnt);
		struct mount *above = BPF_CORE_READ(mount, mnt_parent);

		climb->dentry = BPF_CORE_READ(mount, mnt_mountpoint);
		climb->mnt = &above->mnt;
		return above == mount;
	}
	if (parent == dentry)
		return 1;
	send_piece(draft, PIECE_PARENT, climb->field,
		   bpf_probe_read_kernel_str(draft->text, 256, BPF_CORE_READ(dentry, d_name.name)) -
			   1);
	climb->dentry = parent;
	return 0;
}

static __noinline void send_path(struct draft *draft, enum field field, struct path *path)
{
	struct dentry *dentry = BPF_CORE_READ(path, dentry);
	struct vfsmount *mnt = BPF_CORE_READ(path, mnt);
	struct climb climb = { draft, dentry, mnt, field };
	/* Pipes and sockets are their own parents, and a deleted file is in no hash chain. */
	bool named =
		dentry == BPF_CORE_READ(mnt, mnt_root) ||
		(dentry != BPF_CORE_READ(dentry, d_parent) && BPF_CORE_READ(dentry, d_hash.pprev));

	if (!dentry)
		return;
	draft->text[0] = '/';
	send_piece(draft, PIECE_TEXT, field, named);
	if (named)
		bpf_loop(MOST_PATH_STEPS, climb_once, &climb, 0);
}

/* A list of pointers to texts, or a stretch of memory, in the current process. */
struct words {
	struct draft *draft;
	__u64 at, end;
	bool short_pointers;
};

static long send_listed_word(__u32 index, struct words *words)
{
	struct draft *draft = words->draft;
	__u64 address = 0;

	if (words->short_pointers
		    ? bpf_probe_read_user(&address, 4, (void *)words->at + 4L * index)
		    : bpf_probe_read_user(&address, 8, (void *)words->at + 8L * index))
		return 1;
	draft->event.more_words = address;

	long size = bpf_probe_read_user_str(draft->text, PIECE_TEXT_SIZE, (void *)address);
	if (size <= 0 || size >= PIECE_TEXT_SIZE)
		return 1;
	send_piece(draft, PIECE_TEXT, FIELD_WORDS, size);
	return 0;
}

static long send_word_stretch(__u32 index, struct words *words)
{
	struct draft *draft = words->draft;
	__u64 at = words->at + (__u64)index * PIECE_TEXT_SIZE, size = words->end - at;

	draft->event.more_words = at < words->end;
	if (size > PIECE_TEXT_SIZE)
		size = PIECE_TEXT_SIZE;
	if (!draft->event.more_words || bpf_probe_read_user(draft->text, size, (void *)at))
		return 1;
	send_piece(draft, PIECE_TEXT, FIELD_WORDS, size);
	return 0;
}
