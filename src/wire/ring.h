/*
 * A queue of records in shared memory, with one writer and one reader. Each side keeps its own
 * position in a private struct wire_end, and checks whatever it reads of the other's.
 */
#pragma once
#include <errno.h>
#include <stddef.h>
#include <stdint.h>

#define wire_load(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define wire_store(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)

/* Positions count bytes since the start, and never wrap. */
struct wire_ring {
	_Alignas(64) uint64_t written;
	_Alignas(64) uint64_t read;
};

/* A record never straddles the end of the buffer: a gap fills the rest. */
#define WIRE_GAP 0x67617021u

struct wire_record {
	uint32_t kind;
	uint32_t size; /* of the whole record, a multiple of 8 */
};

struct wire_end {
	struct wire_ring *ring;
	uint8_t *data;
	uint32_t capacity; /* a power of two */
	uint64_t position;
};

static inline struct wire_record *wire_at(const struct wire_end *end)
{
	return (struct wire_record *)(end->data + (end->position & (end->capacity - 1)));
}

static inline uint32_t wire_room_to_wrap(const struct wire_end *end)
{
	return end->capacity - (end->position & (end->capacity - 1));
}

static inline uint32_t wire_round(size_t size)
{
	return (size + 7) & ~(size_t)7;
}

/*
 * Starts a record of @size bytes, at most half the capacity, for wire_publish(). Returns NULL
 * if it would overwrite anything at or after position @read.
 */
static inline void *wire_reserve(struct wire_end *end, uint64_t read, uint32_t kind, size_t size)
{
	uint32_t rounded = wire_round(size), room = wire_room_to_wrap(end);
	uint32_t gap = rounded > room ? room : 0;

	if (end->position + gap + rounded - read > end->capacity)
		return NULL;
	if (gap) {
		*wire_at(end) = (struct wire_record){ WIRE_GAP, gap };
		end->position += gap;
	}
	struct wire_record *record = wire_at(end);
	*record = (struct wire_record){ kind, rounded };
	end->position += rounded;
	return record;
}

static inline void wire_publish(const struct wire_end *end)
{
	wire_store(&end->ring->written, end->position);
}

/*
 * Steps over the next record before position @written. Returns 1, with a checked copy of its
 * head in @head and its place in @record; 0 if there is none; -EBADMSG if the ring is damaged.
 */
static inline int wire_next(struct wire_end *end, uint64_t written, struct wire_record *head,
			    const void **record)
{
	while (written != end->position) {
		uint64_t unread = written - end->position;
		const struct wire_record *at = wire_at(end);

		*head = (struct wire_record){ wire_load(&at->kind), wire_load(&at->size) };
		if (unread > end->capacity || head->size < sizeof(*head) || head->size % 8 ||
		    head->size > unread || head->size > wire_room_to_wrap(end))
			return -EBADMSG;
		end->position += head->size;
		if (head->kind != WIRE_GAP) {
			*record = at;
			return 1;
		}
	}
	return 0;
}

/* Tells the writer that it may reuse everything stepped over. */
static inline void wire_release(const struct wire_end *end)
{
	wire_store(&end->ring->read, end->position);
}
