/* SPDX-License-Identifier: (MIT OR GPL-2.0-only) */
/*
 * Adds the caller's user stack to an event. The process may be gone before the host reads it, so
 * each word of the stack is looked up here, and the mappings of code that they point into are sent.
 */
#pragma once
#include "trace/ebpf/ring.bpf.h"
#include "trace/stack/snapshot.h"

#define MOST_MAPPINGS 32 /* a power of two */
#define LOWEST_MAPPING 0x10000
#define VM_EXEC 0x4
#define FIND_VMA_BUSY (-16)

/* Every 32-bit word of a page, and as many tries again while another thread changes mappings. */
#define MOST_LOOKUPS (2 * SNAPSHOT_PAGE / 4)

/* It is in a map so that the verifier does not follow its values round the loops. */
struct scan {
	__u64 at, end;              /* of the stack that is still to be sent */
	__u64 seen_start, seen_end; /* the mapping that was last looked up */
	__u32 word_size, offset, size, count;
	struct code {
		__u64 start, end, offset;
		struct file *file;
	} code[MOST_MAPPINGS];
	struct path inner;
};

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, SENDER_COUNT);
	__type(key, __u32);
	__type(value, struct scan);
} scans SEC(".maps");

struct scanning {
	struct draft *draft;
	struct scan *scan;
	int pid, parent;
};

static long note_mapping(void *task __attribute__((unused)), struct vm_area_struct *area,
			 struct scanning *scanning)
{
	struct scan *scan = scanning->scan;
	__u64 start = scan->seen_start = BPF_CORE_READ(area, vm_start);
	__u32 count = scan->count;

	scan->seen_end = BPF_CORE_READ(area, vm_end);
	if (!(BPF_CORE_READ(area, vm_flags) & VM_EXEC) || count >= MOST_MAPPINGS)
		return 0;
	/* Those past the count were cleared. */
	for (int i = 0; i < MOST_MAPPINGS; i++)
		if (scan->code[i].start == start)
			return 0;
	barrier_var(count);
	scan->code[count & (MOST_MAPPINGS - 1)] =
		(struct code){ start, scan->seen_end, BPF_CORE_READ(area, vm_pgoff) * SNAPSHOT_PAGE,
			       BPF_CORE_READ(area, vm_file) };
	scan->count++;
	return 0;
}

static __always_inline long look_up(struct scanning *scanning, __u64 address)
{
	return bpf_find_vma(bpf_get_current_task_btf(), address, note_mapping, scanning, 0);
}

static long scan_word(__u32 index __attribute__((unused)), struct scanning *scanning)
{
	struct scan *scan = scanning->scan;
	__u64 offset = scan->offset, word;

	if (offset >= scan->size)
		return 1;
	if (scan->word_size == sizeof(word))
		word = *(__u64 *)&scanning->draft->text[offset & (SNAPSHOT_PAGE - sizeof(__u64))];
	else
		word = *(__u32 *)&scanning->draft->text[offset & (SNAPSHOT_PAGE - sizeof(__u32))];
	if (word < LOWEST_MAPPING || word >= ARCH_USER_END ||
	    (word >= scan->seen_start && word < scan->seen_end) ||
	    look_up(scanning, word) != FIND_VMA_BUSY)
		scan->offset += scan->word_size;
	return 0;
}

/* A page that cannot be read is sent as zeros: a large buffer may not have been touched. */
static long send_stack_page(__u32 index __attribute__((unused)), struct scanning *scanning)
{
	struct scan *scan = scanning->scan;
	__u64 size = SNAPSHOT_PAGE - scan->at % SNAPSHOT_PAGE;

	barrier_var(size);
	if (scan->at >= scan->end || size > SNAPSHOT_PAGE)
		return 1;
	bpf_probe_read_user(scanning->draft->text, size, (void *)scan->at);
	send_piece(scanning->draft, PIECE_TEXT, FIELD_STACK, size);
	scan->at += size;
	scan->size = size;
	scan->offset = 0;
	bpf_loop(MOST_LOOKUPS, scan_word, scanning, 0);
	return 0;
}

static long send_mapping(__u32 index, struct scanning *scanning)
{
	struct scan *scan = scanning->scan;
	struct draft *draft = scanning->draft;
	struct code *code = &scan->code[index & (MOST_MAPPINGS - 1)];
	struct file *file = code->file;
	struct inode *inode = BPF_CORE_READ(file, f_inode);
	struct mapping_notice *notice = (void *)draft->text;

	/* With no mount, a path ends at the root of its file system. */
	scan->inner.dentry = BPF_CORE_READ(file, f_path.dentry);
	send_path(draft, FIELD_MAPPED, &file->f_path);
	send_path(draft, FIELD_MAPPED_INNER, &scan->inner);
	notice->start = code->start;
	notice->end = code->end;
	notice->offset = code->offset;
	notice->inode = BPF_CORE_READ(inode, i_ino);
	notice->size = BPF_CORE_READ(inode, i_size);
	notice->device = BPF_CORE_READ(inode, i_sb, s_dev);
	notice->pid = scanning->pid;
	notice->parent = scanning->parent;
	send_piece(draft, PIECE_MAPPING, 0, sizeof(*notice));
	return 0;
}

/* To the draft of @sender. The ids are those that the gate knows the caller and its parent by. */
__noinline int send_stack(__u32 sender, __u64 registers, int pid, int parent)
{
	struct draft *draft = bpf_map_lookup_elem(&drafts, &sender);
	struct scan *scan = bpf_map_lookup_elem(&scans, &sender);

	/* A stack is a help, and must not take the room of an event that a verdict needs. */
	if (!draft || !scan ||
	    bpf_ringbuf_query(&ring, BPF_RB_AVAIL_DATA) >
		    bpf_ringbuf_query(&ring, BPF_RB_RING_SIZE) / 2)
		return 0;

	struct scanning scanning = { draft, scan, pid, parent };
	struct registers *copy = (void *)draft->text;
	bpf_probe_read_kernel(copy, sizeof(*copy), (void *)registers);
	send_piece(draft, PIECE_TEXT, FIELD_STACK, sizeof(*copy));
	for (int i = 0; i < MOST_MAPPINGS; i++)
		scan->code[i].start = 0;
	scan->count = scan->seen_start = scan->seen_end = 0;
	scan->word_size = registers_word_size(copy);
	scan->at = copy->sp;
	scan->end = look_up(&scanning, copy->sp) ? ARCH_USER_END : scan->seen_end;
	look_up(&scanning, copy->ip);
	bpf_loop(SNAPSHOT_PAGES, send_stack_page, &scanning, 0);
	bpf_loop(scan->count, send_mapping, &scanning, 0);
	return 0;
}
