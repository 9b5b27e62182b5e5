#include "trace/strace/tasks/descriptors.h"

#include "trace/strace/parse/annotation.h"

#include <string.h>
#include <unistd.h>

#define MOST_BYTES (16 << 20)
#define MOST_BY_INODE 4096

/* What copies of a descriptor share. Those without a pool are constants, and are not counted. */
struct description {
	struct descriptor descriptor;
	struct descriptor_pool *pool;
	unsigned references;
};

static const struct description unknown, stream, outside;
/* For those that the run opened, of which only the kind is kept. */
static const struct description opened[] = {
	[DESCRIPTOR_FILE] = { .descriptor.kind = DESCRIPTOR_FILE },
	[DESCRIPTOR_FOLDER] = { .descriptor.kind = DESCRIPTOR_FOLDER },
	[DESCRIPTOR_PIPE] = { .descriptor.kind = DESCRIPTOR_PIPE },
	[DESCRIPTOR_OTHER] = { .descriptor.kind = DESCRIPTOR_OTHER },
};

struct descriptor_pool {
	size_t bytes;
	GHashTable *by_inode;
	GQueue order; /* it owns those */
};

struct descriptors {
	struct descriptor_pool *pool;
	unsigned references;
	bool doubted;
	size_t size;
	const struct description **entries; /* NULL for one that the log has not shown yet */
};

static const struct description *hold(const struct description *description)
{
	if (description && description->pool)
		((struct description *)description)->references++;
	return description;
}

static void release(const void *data)
{
	struct description *description = (void *)data;

	if (!description || !description->pool || --description->references)
		return;
	description->pool->bytes -= sizeof(*description);
	g_free(description);
}

struct descriptor_pool *descriptor_pool_new(void)
{
	struct descriptor_pool *pool = g_new0(struct descriptor_pool, 1);

	pool->by_inode = g_hash_table_new(NULL, NULL);
	return pool;
}

void descriptor_pool_free(struct descriptor_pool *pool)
{
	while (pool->order.length)
		release(g_queue_pop_head(&pool->order));
	g_hash_table_unref(pool->by_inode);
	g_free(pool);
}

static void index_by_inode(struct descriptor_pool *pool, struct description *socket)
{
	g_hash_table_insert(pool->by_inode, GSIZE_TO_POINTER(socket->descriptor.inode), socket);
	g_queue_push_tail(&pool->order, (void *)hold(socket));
	if (pool->order.length <= MOST_BY_INODE)
		return;

	struct description *oldest = g_queue_pop_head(&pool->order);
	void *key = GSIZE_TO_POINTER(oldest->descriptor.inode);
	if (g_hash_table_lookup(pool->by_inode, key) == oldest)
		g_hash_table_remove(pool->by_inode, key);
	release(oldest);
}

struct descriptors *descriptors_new(struct descriptor_pool *pool)
{
	return g_memdup2(&(struct descriptors){ pool, .references = 1 },
			 sizeof(struct descriptors));
}

static bool grow(struct descriptors *table, size_t size)
{
	if (size <= table->size)
		return true;

	size_t added = (size - table->size) * sizeof(void *);
	if (table->pool->bytes + added > MOST_BYTES) {
		table->doubted = true;
		return false;
	}
	table->entries = g_realloc_n(table->entries, size, sizeof(void *));
	memset(table->entries + table->size, 0, added);
	table->size = size;
	table->pool->bytes += added;
	return true;
}

struct descriptors *descriptors_copy(const struct descriptors *table)
{
	struct descriptors *copy = descriptors_new(table->pool);

	copy->doubted = table->doubted;
	grow(copy, table->size);
	for (size_t fd = 0; fd < copy->size; fd++)
		copy->entries[fd] = hold(table->entries[fd]);
	return copy;
}

struct descriptors *descriptors_ref(struct descriptors *table)
{
	table->references++;
	return table;
}

void descriptors_unref(struct descriptors *table)
{
	if (--table->references)
		return;
	for (size_t fd = 0; fd < table->size; fd++)
		release(table->entries[fd]);
	table->pool->bytes -= table->size * sizeof(void *);
	g_free(table->entries);
	g_free(table);
}

void descriptors_doubt(struct descriptors *table)
{
	table->doubted = true;
}

static const struct description *get(const struct descriptors *table, int fd)
{
	if (fd >= 0 && (size_t)fd < table->size && table->entries[fd])
		return table->entries[fd];
	return fd >= 0 && fd <= STDERR_FILENO ? &stream : table->doubted ? &unknown : &outside;
}

static void set(struct descriptors *table, int fd, const struct description *description)
{
	if (fd < 0 || !grow(table, (size_t)fd + 1))
		return;
	hold(description);
	release(table->entries[fd]);
	table->entries[fd] = description;
}

void descriptors_merge(struct descriptors *table, const struct descriptors *other)
{
	for (size_t fd = 0; fd < MAX(table->size, other->size); fd++) {
		const struct description *ours = get(table, fd), *theirs = get(other, fd);

		/* A child hardly uses a number that its parent never had. */
		if (ours != theirs && theirs != &outside)
			set(table, fd,
			    ours == &outside             ? theirs
			    : ours->pool || theirs->pool ? &unknown
							 : &opened[DESCRIPTOR_FILE]);
	}
	table->doubted |= other->doubted;
}

/* What the table has, unless the log's own annotation says that it is something else by now. */
static const struct description *find(const struct descriptors *table, struct span text,
				      struct descriptor *annotated)
{
	const struct description *entry = get(table, strace_read_id(text.start));
	const struct descriptor *known = &entry->descriptor;

	strace_read_annotation(text, annotated);
	if (annotated->kind == DESCRIPTOR_SOCKET && annotated->inode &&
	    annotated->inode != known->inode) {
		const struct description *socket = g_hash_table_lookup(
			table->pool->by_inode, GSIZE_TO_POINTER(annotated->inode));

		if (socket)
			return socket;
	}

	bool differs = annotated->kind != known->kind ||
		       (annotated->inode && known->inode && annotated->inode != known->inode);
	return entry->pool && annotated->kind != DESCRIPTOR_UNKNOWN && differs ? &unknown : entry;
}

bool descriptors_describe(struct descriptors *table, struct span text,
			  struct descriptor *descriptor)
{
	struct descriptor annotated;
	const struct description *entry = find(table, text, &annotated);
	bool is_file = annotated.kind == DESCRIPTOR_FILE || annotated.kind == DESCRIPTOR_DEVICE;

	*descriptor =
		entry->pool || annotated.kind == DESCRIPTOR_UNKNOWN ? entry->descriptor : annotated;
	if (*text.start == '-')
		*descriptor = (struct descriptor){ .kind = DESCRIPTOR_NONE };
	else if (is_file && entry == &opened[DESCRIPTOR_FOLDER])
		descriptor->kind = DESCRIPTOR_FOLDER;
	else if (is_file && entry == &unknown)
		descriptor->kind = DESCRIPTOR_UNKNOWN;
	descriptor->inherited = is_file && entry == &outside;
	if (annotated.local.size && !address_port(&descriptor->local))
		descriptor->local = annotated.local;
	if (annotated.peer.size && !descriptor->peer.size)
		descriptor->peer = annotated.peer;
	descriptor->pid = annotated.pid ? annotated.pid : descriptor->pid;
	return entry == &stream;
}

bool descriptors_is_stream(const struct descriptors *table, int fd)
{
	return get(table, fd) == &stream;
}

void descriptors_add(struct descriptors *table, struct span text, struct descriptor descriptor)
{
	struct descriptor annotated;

	if (table->pool->bytes > MOST_BYTES) {
		set(table, strace_read_id(text.start), &unknown);
		return;
	}
	strace_read_annotation(text, &annotated);
	descriptor.inode = annotated.inode;

	struct description *added = g_new(struct description, 1);
	*added = (struct description){ descriptor, table->pool, 1 };
	table->pool->bytes += sizeof(*added);
	set(table, strace_read_id(text.start), added);
	if (annotated.inode)
		index_by_inode(table->pool, added);
	release(added);
}

void descriptors_add_plain(struct descriptors *table, const char *text, enum descriptor_kind kind)
{
	set(table, strace_read_id(text), kind == DESCRIPTOR_UNKNOWN ? &outside : &opened[kind]);
}

void descriptors_duplicate(struct descriptors *table, struct span from, const char *to)
{
	struct descriptor annotated;

	set(table, strace_read_id(to), find(table, from, &annotated));
}

struct descriptor *descriptors_socket(struct descriptors *table, struct span text)
{
	struct descriptor annotated;
	const struct description *entry = find(table, text, &annotated);

	return entry->descriptor.kind == DESCRIPTOR_SOCKET ? (void *)&entry->descriptor : NULL;
}
