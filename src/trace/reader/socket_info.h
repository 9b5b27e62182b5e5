/*
 * Describes the sockets of other processes, from a copy of the descriptor. Docker's default profile
 * refuses the copy. Then they are known by the calls that made them, and by /proc.
 */
#pragma once
#include "trace/reader/caller.h"

struct socket_info;

struct socket_info *socket_info_new(void);
void socket_info_free(struct socket_info *sockets);

/* Sets the family, type and protocol of @socket, which has its inode; false if they are unknown. */
bool socket_info_identify(struct socket_info *sockets, struct caller *caller, int fd,
			  struct descriptor *socket);

/* Sets the rest. */
void socket_info_describe(struct socket_info *sockets, struct caller *caller, int fd,
			  struct descriptor *socket);

/* After a socket() with these arguments has returned @fd. */
void socket_info_note_made(struct socket_info *sockets, struct caller *caller, int fd,
			   const uint64_t arguments[3]);

/* After the socket with that inode has connected to @peer. */
void socket_info_note_peer(struct socket_info *sockets, uint64_t inode, const struct address *peer);
