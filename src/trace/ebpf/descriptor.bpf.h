/* SPDX-License-Identifier: (MIT OR GPL-2.0-only) */
/* What a descriptor of the current thread is. */
#pragma once
#include "trace/ebpf/tasks.bpf.h"

#define MOST_ADDRESS 128

static __always_inline struct file *file_of(__u32 fd)
{
	struct task_struct *task = current();
	struct fdtable *table = BPF_CORE_READ(task, files, fdt);
	struct file *file = NULL;

	if (fd < BPF_CORE_READ(table, max_fds))
		bpf_probe_read_kernel(&file, sizeof(file), BPF_CORE_READ(table, fd) + fd);
	return file;
}

static __always_inline struct sock *sock_of(struct file *file)
{
	struct socket *socket = BPF_CORE_READ(file, private_data);

	return BPF_CORE_READ(socket, sk);
}

/* Before Linux 6.9, a pidfd is an anonymous file that only its name tells apart. */
static __always_inline bool is_named_pidfd(struct file *file)
{
	__u64 name = 0, wanted;

	__builtin_memcpy(&wanted, "[pidfd]", sizeof(wanted));
	bpf_probe_read_kernel(&name, sizeof(name), BPF_CORE_READ(file, f_path.dentry, d_name.name));
	return name == wanted;
}

/* Sets the draft's file, and as much of its descriptor as sink_follows() needs. */
__noinline int identify_descriptor(__u32 fd)
{
	struct draft *draft = draft_of(SENDER_EXIT);
	struct file *file = file_of(fd);

	if (!draft || !file)
		return 0;

	struct sent_descriptor *found = &draft->event.descriptor;
	struct inode *inode = BPF_CORE_READ(file, f_inode);
	unsigned long magic = BPF_CORE_READ(inode, i_sb, s_magic);
	draft->file = (__u64)file;
	found->inode = BPF_CORE_READ(inode, i_ino);
	if (magic == SOCKFS_MAGIC) {
		struct sock *sock = sock_of(file);

		found->kind = DESCRIPTOR_SOCKET;
		found->family = BPF_CORE_READ(sock, __sk_common.skc_family);
		found->type = BPF_CORE_READ(sock, sk_type);
	} else if (magic == PID_FS_MAGIC) {
		found->kind = DESCRIPTOR_PROCESS;
		found->pid = visible_number(BPF_CORE_READ(inode, i_private));
	} else if (magic != ANON_INODE_FS_MAGIC) {
		found->kind = descriptor_kind_of(BPF_CORE_READ(inode, i_mode));
	} else if (is_named_pidfd(file)) {
		found->kind = DESCRIPTOR_PROCESS;
		found->pid = visible_number(BPF_CORE_READ(file, private_data));
	} else {
		found->kind = DESCRIPTOR_OTHER;
	}
	return 0;
}

static __noinline void send_unix_name(struct draft *draft, enum field field, struct unix_sock *sock)
{
	struct unix_address *address = BPF_CORE_READ(sock, addr);
	__u64 size = BPF_CORE_READ(address, len) & (MOST_ADDRESS - 1);

	if (!address || bpf_probe_read_kernel(draft->text, size, &address->name)) {
		size = sizeof(short);
		*(short *)draft->text = AF_UNIX;
	}
	send_piece(draft, PIECE_TEXT, field, size);
}

/* The rest of what there is to say of the draft's socket. */
__noinline int describe_socket(void)
{
	struct draft *draft = draft_of(SENDER_EXIT);

	if (!draft)
		return 0;

	struct sent_descriptor *found = &draft->event.descriptor;
	struct sock *sock = sock_of((void *)draft->file);
	struct sock_common *common = &sock->__sk_common;
	found->protocol = BPF_CORE_READ(sock, sk_protocol);
	found->network = BPF_CORE_READ(common, skc_net.net, ns.inum);
	found->closed = BPF_CORE_READ(common, skc_state) == TCP_CLOSE;
	found->local.port = BPF_CORE_READ((struct inet_sock *)sock, inet_sport);
	found->peer.port = BPF_CORE_READ(common, skc_dport);
	if (found->family == AF_INET) {
		found->local.host[0] = BPF_CORE_READ(common, skc_rcv_saddr);
		found->peer.host[0] = BPF_CORE_READ(common, skc_daddr);
	} else if (found->family == AF_INET6 && bpf_core_field_exists(common->skc_v6_daddr)) {
		BPF_CORE_READ_INTO(&found->local.host, common, skc_v6_rcv_saddr);
		BPF_CORE_READ_INTO(&found->peer.host, common, skc_v6_daddr);
	} else if (found->family == AF_UNIX && bpf_core_type_exists(struct unix_sock)) {
		struct sock *peer = BPF_CORE_READ((struct unix_sock *)sock, peer);

		send_unix_name(draft, FIELD_LOCAL, (void *)sock);
		if (peer)
			send_unix_name(draft, FIELD_PEER, (void *)peer);
	}
	return 0;
}
