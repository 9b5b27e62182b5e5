/* SPDX-License-Identifier: (MIT OR GPL-2.0-only) */
/*
 * Sends what the arguments of the current call point to, as its shape says. At a call's exit the
 * kernel has touched those pages, so they are there to be read. A global function is verified once,
 * and not again at each use.
 */
#pragma once
#include "trace/ebpf/descriptor.bpf.h"

/* 0 for none. */
__noinline __u64 argument(__u32 from_one)
{
	struct draft *draft = draft_of(SENDER_EXIT);
	__u64 index = from_one - 1;

	barrier_var(index);
	return draft && index < EVENT_ARGUMENTS ? draft->event.call.arguments[index] : 0;
}

static __always_inline void unwrap_arguments(struct sent_event *event)
{
	__u64 *arguments = event->call.arguments, list = arguments[1];

	if (slot_is_ipc(event->call.slot)) {
		for (int i = 0; i < EVENT_ARGUMENTS; i++)
			arguments[i] = i + 1 < EVENT_ARGUMENTS ? arguments[i + 1] : 0;
	} else if (slot_is_socketcall(event->call.slot)) {
		for (int i = 0; i < EVENT_ARGUMENTS; i++)
			event->unread |=
				(bpf_probe_read_user(&arguments[i], 4, (void *)list + 4L * i) >>
					 63 &
				 1)
				<< i;
	}
}

static __always_inline void read_flags(struct draft *draft)
{
	const struct shape *shape = &draft->shape;
	__u64 given = argument(shape->flags), flags;

	draft->event.flags = shape->action == ACTION_OPEN ? OPEN_CREAT_FLAGS : 0;
	if (shape->flags && shape->quirk != QUIRK_FLAGS_IN_MEMORY)
		draft->event.flags = (__u32)given;
	else if (given && bpf_probe_read_user(&flags, sizeof(flags), (void *)given))
		draft->event.unread |= 1U << (shape->flags - 1);
	else if (given)
		draft->event.flags = flags;
}

/* Of an array of pointers and sizes, which msghdr and iovec are too. */
static __noinline bool read_word(struct draft *draft, __u64 array, __u64 index, __u64 *word)
{
	*word = 0;
	return !(slot_has_short_pointers(draft->event.call.slot)
			 ? bpf_probe_read_user(word, 4, (void *)array + 4 * index)
			 : bpf_probe_read_user(word, 8, (void *)array + 8 * index));
}

static __always_inline bool read_member(struct draft *draft, __u32 message,
					enum message_word member, __u64 *word)
{
	return read_word(draft, argument(draft->shape.data), message * MESSAGE_WORDS + member,
			 word);
}

/* Into the draft's text. Gives its size, which is 0 for none, or -1 if it cannot be read. */
__noinline int read_address(__u32 message)
{
	struct draft *draft = draft_of(SENDER_EXIT);
	__u64 start = 0, size = 0;

	if (!draft)
		return -1;
	if (draft->shape.quirk == QUIRK_SOCKET_ADDRESS) {
		start = argument(draft->shape.path[0]);
		size = argument(draft->shape.path[0] + 1);
	} else if (!read_member(draft, message, MESSAGE_NAME, &start) ||
		   !read_member(draft, message, MESSAGE_NAME_SIZE, &size)) {
		return -1;
	}

	__u64 kept = start ? (__u32)size : 0;
	barrier_var(kept);
	if (kept > MOST_ADDRESS)
		kept = MOST_ADDRESS;
	return kept && bpf_probe_read_user(draft->text, kept, (void *)start) ? -1 : (int)kept;
}

/* Sends the name in the draft, of @size bytes with its NUL, and the folder that it starts from. */
__noinline int send_place(__u32 sender, __u32 second, long size, int fd)
{
	struct draft *draft = draft_of(sender);
	struct task_struct *task = current();
	struct fs_struct *fs = BPF_CORE_READ(task, fs);

	if (!draft || size <= 0)
		return 0;

	int skip = shape_path_via_fd(draft->text, &fd);
	struct path *base = draft->text[0] == '/' && !skip ? &fs->root
			    : fd == AT_FDCWD               ? &fs->pwd
							   : &file_of(fd)->f_path;
	draft->event.skip[second & 1] = skip;
	send_piece(draft, PIECE_TEXT, FIELD_NAME + (second & 1), size - 1);
	send_path(draft, FIELD_BASE + (second & 1), base);
	return 0;
}

/* What read_address() has left in the draft, and the file that it names. */
__noinline int send_address(int size)
{
	struct draft *draft = draft_of(SENDER_EXIT);
	char *copy = draft ? draft->text + PIECE_TEXT_SIZE / 2 : NULL;

	if (!draft || size < 0)
		return 0;
	send_piece(draft, PIECE_TEXT, FIELD_ADDRESS, size);
	if (size <= (int)sizeof(short) || *(short *)draft->text != AF_UNIX || !draft->text[2])
		return 0;
	/* It need not end in NUL. */
	draft->text[size & (2 * MOST_ADDRESS - 1)] = '\0';
	bpf_probe_read_kernel_str(copy, MOST_ADDRESS, draft->text + sizeof(short));
	return send_place(SENDER_EXIT, 0,
			  bpf_probe_read_kernel_str(draft->text, MOST_ADDRESS, copy), AT_FDCWD);
}

__noinline int send_argument_place(__u32 second)
{
	struct draft *draft = draft_of(SENDER_EXIT);

	if (!draft)
		return 0;

	__u32 fd_at = draft->shape.fd[second & 1], path_at = draft->shape.path[second & 1];
	__u64 address = argument(path_at);
	int fd = fd_at ? (int)argument(fd_at) : AT_FDCWD;
	if (!fd_at && !path_at)
		return 0;
	draft->text[0] = '\0';
	return send_place(
		SENDER_EXIT, second,
		address ? bpf_probe_read_user_str(draft->text, PIECE_TEXT_SIZE, (void *)address)
			: 1,
		fd);
}

/* Adds to the event's data. Returns whether there is cause to stop. */
__noinline int send_bytes(__u64 start, __u64 size)
{
	struct draft *draft = draft_of(SENDER_EXIT);

	if (!draft)
		return true;
	if (size > EVENT_MOST_DATA - draft->data_size) {
		size = EVENT_MOST_DATA - draft->data_size;
		draft->event.more_data = true;
	}
	draft->data_size += size;
	for (int i = 0; i < EVENT_MOST_DATA / PIECE_TEXT_SIZE && size; i++) {
		__u64 part = size;

		barrier_var(part);
		if (part > PIECE_TEXT_SIZE)
			part = PIECE_TEXT_SIZE;
		if (bpf_probe_read_user(draft->text, part, (void *)start))
			return draft->event.data_unread = true;
		send_piece(draft, PIECE_TEXT, FIELD_DATA, part);
		start += part;
		size -= part;
	}
	return draft->event.more_data;
}

struct vector {
	struct draft *draft;
	__u64 start;
};

static long send_iovec(__u32 index, struct vector *vector)
{
	__u64 start, size;

	if (!read_word(vector->draft, vector->start, 2UL * index, &start) ||
	    !read_word(vector->draft, vector->start, 2UL * index + 1, &size))
		return vector->draft->event.data_unread = true;
	return send_bytes(start, size) ? 1 : 0;
}

static __always_inline bool send_vector(struct draft *draft, __u32 message)
{
	struct vector vector = { draft, argument(draft->shape.data) };
	__u64 count = argument(draft->shape.data + 1);

	if (draft->shape.layout != LAYOUT_VECTOR &&
	    (!read_member(draft, message, MESSAGE_VECTOR, &vector.start) ||
	     !read_member(draft, message, MESSAGE_VECTOR_COUNT, &count)))
		return false;
	bpf_loop(count < SHAPE_MOST_VECTORS ? count : SHAPE_MOST_VECTORS, send_iovec, &vector, 0);
	return true;
}

__noinline int send_data(__u32 message)
{
	struct draft *draft = draft_of(SENDER_EXIT);

	if (!draft)
		return 0;

	__u64 start = argument(draft->shape.data);
	long size;
	draft->data_size = draft->event.more_data = draft->event.data_unread = 0;
	switch (draft->shape.layout) {
	case LAYOUT_ETHTOOL:
		if (draft->event.flags != SHAPE_ETHTOOL ||
		    !read_word(draft, start + SHAPE_IFREQ_DATA, 0, &start))
			return 0;
		return send_bytes(start, sizeof(__u32));
	case LAYOUT_WORD:
		return send_bytes(start, sizeof(__u32));
	case LAYOUT_TEXT:
		size = bpf_probe_read_user_str(draft->text, PIECE_TEXT_SIZE, (void *)start);
		if (size > 0)
			send_piece(draft, PIECE_TEXT, FIELD_DATA, size - 1);
		return 0;
	case LAYOUT_BUFFER:
		send_bytes(start, argument(draft->shape.data + 1));
		break;
	default:
		if (!send_vector(draft, message))
			return 0;
	}
	/* No bytes are not the same as bytes that cannot be read. */
	send_piece(draft, PIECE_TEXT, FIELD_DATA, 0);
	return 0;
}
