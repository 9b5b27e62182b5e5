/* Coverage, and the memory that the host shares with the plugin. The guest cannot reach it. */
#pragma once
#include "wire/shared.h"

#include <stdbool.h>

/*
 * A location names a place in the text of the kernel or of a module, wherever that was loaded.
 * An edge is two locations: the one before (0 at the start of a call), and the one reached.
 */
static inline uint64_t wire_edge(uint32_t from, uint32_t to)
{
	return (uint64_t)from << 32 | to;
}

static inline uint32_t wire_edge_to(uint64_t edge)
{
	return edge;
}

/*
 * Remote coverage is blocks and not edges, since tasks and interrupts come in any order. Each is
 * kept as an edge from this location, at which no block starts.
 */
#define WIRE_FROM_REMOTE 1

/* An edge from here is only ever in the filter. The plugin need not instrument its block. */
#define WIRE_FROM_KNOWN 2

static inline bool wire_edge_is_remote(uint64_t edge)
{
	return edge >> 32 == WIRE_FROM_REMOTE;
}

/* Its top bits are the well mixed ones. */
static inline uint64_t wire_edge_hash(uint64_t edge)
{
	return edge * 0x9e3779b97f4a7c15;
}

/*
 * The filter holds the edges that the host need not hear of again: a hash table of 16-bit
 * fingerprints, with linear probing. It starts as all zeros, and has one writer. The edges that
 * run most are seen first, so they get their home slots, and most looks end with one comparison.
 */
#define WIRE_FILTER_BITS 21
#define WIRE_FILTER_SLOTS (1u << WIRE_FILTER_BITS)
#define WIRE_FILTER_WINDOW 64
#define WIRE_FILTER_SIZE ((WIRE_FILTER_SLOTS + WIRE_FILTER_WINDOW) * sizeof(uint16_t))
#define WIRE_FILTER_REMOVED 2 /* a fingerprint is odd, and a slot that was never used is 0 */

static inline uint16_t wire_filter_fingerprint(uint64_t edge)
{
	return wire_edge_hash(edge) >> (64 - WIRE_FILTER_BITS - 16) | 1;
}

static inline size_t wire_filter_home(uint64_t edge)
{
	return wire_edge_hash(edge) >> (64 - WIRE_FILTER_BITS);
}

static inline uint16_t wire_filter_load(const void *filter, size_t slot)
{
	return __atomic_load_n((const uint16_t *)filter + slot, __ATOMIC_RELAXED);
}

static inline void wire_filter_store(void *filter, size_t slot, uint16_t value)
{
	__atomic_store_n((uint16_t *)filter + slot, value, __ATOMIC_RELAXED);
}

/* How many slots past its home the fingerprint of @edge is, or -1. */
static inline int wire_filter_find(const void *filter, uint64_t edge)
{
	for (int i = 0; i < WIRE_FILTER_WINDOW; i++) {
		uint16_t seen = wire_filter_load(filter, wire_filter_home(edge) + i);

		if (seen == wire_filter_fingerprint(edge))
			return i;
		if (!seen)
			break;
	}
	return -1;
}

static inline bool wire_filter_has(const void *filter, uint64_t edge)
{
	uint16_t seen = wire_filter_load(filter, wire_filter_home(edge));

	return __builtin_expect(seen == wire_filter_fingerprint(edge), 1) ||
	       (seen && wire_filter_find(filter, edge) >= 0);
}

/* An edge that finds no room stays out, and so is only reported again. */
static inline void wire_filter_add(void *filter, uint64_t edge)
{
	size_t home = wire_filter_home(edge);

	if (wire_filter_has(filter, edge))
		return;
	for (size_t slot = home; slot < home + WIRE_FILTER_WINDOW; slot++) {
		if (wire_filter_load(filter, slot) % 2 == 0) {
			wire_filter_store(filter, slot, wire_filter_fingerprint(edge));
			return;
		}
	}
}

static inline void wire_filter_remove(void *filter, uint64_t edge)
{
	int distance = wire_filter_find(filter, edge);

	if (distance >= 0)
		wire_filter_store(filter, wire_filter_home(edge) + distance, WIRE_FILTER_REMOVED);
}

/* The distinct edges of one call. Those past the limit are dropped. */
#define WIRE_MAX_CALL_EDGES 16384

struct wire_edge_list {
	uint32_t count;
	uint64_t edges[WIRE_MAX_CALL_EDGES];
	/* A hash table of indices. A stale entry points past @count or at another slot's edge. */
	uint16_t index_in[4 * WIRE_MAX_CALL_EDGES];
	uint16_t slot_of[WIRE_MAX_CALL_EDGES];
};

/* The slot of @edge, or else the free one that it would get. */
static inline uint16_t wire_edge_list_seek(const struct wire_edge_list *list, uint64_t edge,
					   bool *found)
{
	for (uint16_t slot = wire_edge_hash(edge) >> (64 - 16);; slot++) {
		uint16_t index = list->index_in[slot];

		*found = index < list->count && list->slot_of[index] == slot;
		if (!*found || list->edges[index] == edge)
			return slot;
	}
}

static inline bool wire_edge_list_has(const struct wire_edge_list *list, uint64_t edge)
{
	bool found;

	wire_edge_list_seek(list, edge, &found);
	return found;
}

/* Set @count to 0 to empty the list. */
static inline void wire_edge_list_add(struct wire_edge_list *list, uint64_t edge)
{
	bool found;
	uint16_t slot = wire_edge_list_seek(list, edge, &found);

	if (found || list->count == WIRE_MAX_CALL_EDGES)
		return;
	list->index_in[slot] = list->count;
	list->slot_of[list->count] = slot;
	list->edges[list->count++] = edge;
}

enum wire_zone_kind {
	WIRE_ZONE_COUNTED,
	WIRE_ZONE_INTERRUPT, /* starts at the entry point of a hardware interrupt */
	WIRE_ZONE_EXCEPTION, /* starts at the entry point of a fault or trap */
};

/* A stretch of kernel text. Code in no zone, such as that of a JIT, is never signal. */
struct wire_zone {
	uint64_t address;
	uint32_t size;
	uint32_t location; /* of its first byte */
	uint32_t kind;
};

/* The zone that holds @address, or NULL. Zones are sorted by address. */
static inline const struct wire_zone *wire_zone_find(const struct wire_zone *zones, size_t count,
						     uint64_t address)
{
	while (count) {
		const struct wire_zone *middle = zones + count / 2;

		if (address - middle->address < middle->size)
			return middle;
		if (address > middle->address) {
			count -= count / 2 + 1;
			zones = middle + 1;
		} else {
			count /= 2;
		}
	}
	return NULL;
}

#define WIRE_MAX_ZONES 4096
#define WIRE_EDGE_RING_SIZE (4u << 20)
#define WIRE_EDGES 0x65646765

struct wire_edges {
	struct wire_record record;
	union wire_note note;
	uint64_t edges[];
};

enum wire_plugin_state {
	WIRE_PLUGIN_OFF, /* while the guest boots, so that it boots at full speed */
	WIRE_PLUGIN_WANTED,
	WIRE_PLUGIN_ON,
};

struct wire_plugin {
	uint32_t state;
	uint32_t zone_count;
	uint32_t by_blocks; /* every edge of a call is then from location 0 */
	uint32_t streams;   /* each new edge of a call is sent at once, since it may never end */
	uint64_t kcov_hook; /* its address, if only KCOV's points count; else 0 */
	struct wire_zone zones[WIRE_MAX_ZONES];
	struct wire_ring ring;
	_Alignas(WIRE_PAGE_SIZE) uint8_t data[WIRE_EDGE_RING_SIZE];
};
