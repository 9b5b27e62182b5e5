/*
 * A process's descriptors, followed through a log: where each came from, and what is known of a
 * socket. An entry stays until its number is given out again, so close and exec need no following.
 */
#pragma once
#include "trace/strace/parse/syntax.h"

/* What all tables share: the latest sockets by inode, and a limit on memory. Past that limit, new
 * descriptors are not known. It must outlive the tables. */
struct descriptor_pool;
struct descriptors;

struct descriptor_pool *descriptor_pool_new(void);
void descriptor_pool_free(struct descriptor_pool *pool);

struct descriptors *descriptors_new(struct descriptor_pool *pool);
struct descriptors *descriptors_copy(const struct descriptors *table);
struct descriptors *descriptors_ref(struct descriptors *table);
void descriptors_unref(struct descriptors *table);

/* From now on, a descriptor that it lacks may have been opened out of its sight. */
void descriptors_doubt(struct descriptors *table);

/* Makes @table what holds whether it or @other is the true one. */
void descriptors_merge(struct descriptors *table, const struct descriptors *other);

/*
 * Fills @descriptor from the table, and from what -y adds to the number at @text. Returns whether
 * it is one of the standard streams that the log began with, or a copy of one.
 */
bool descriptors_describe(struct descriptors *table, struct span text,
			  struct descriptor *descriptor);

bool descriptors_is_stream(const struct descriptors *table, int fd);

/* These three do nothing if @text or @to is no descriptor, as the result of a failure is none. */
void descriptors_add(struct descriptors *table, struct span text, struct descriptor descriptor);
/* A file, folder, pipe or other. DESCRIPTOR_UNKNOWN is one that another process passed in. */
void descriptors_add_plain(struct descriptors *table, const char *text, enum descriptor_kind kind);
void descriptors_duplicate(struct descriptors *table, struct span from, const char *to);

/* The socket at @text, to be changed at once; NULL if the log did not show it being made. */
struct descriptor *descriptors_socket(struct descriptors *table, struct span text);
