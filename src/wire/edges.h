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

/* The filter has a bit set for each edge that the host need not hear of again. */
#define WIRE_FILTER_BITS 24
#define WIRE_FILTER_SIZE (1u << WIRE_FILTER_BITS >> 3)

static inline uint32_t wire_edge_hash(uint64_t edge)
{
	return edge * 0x9e3779b97f4a7c15 >> (64 - WIRE_FILTER_BITS);
}

static inline bool wire_filter_has(const uint8_t *filter, uint32_t hash)
{
	return __atomic_load_n(&filter[hash / 8], __ATOMIC_RELAXED) >> hash % 8 & 1;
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

/* Set @count to 0 to empty the list. */
static inline void wire_edge_list_add(struct wire_edge_list *list, uint64_t edge)
{
	uint16_t slot = wire_edge_hash(edge) >> (WIRE_FILTER_BITS - 16);

	if (list->count == WIRE_MAX_CALL_EDGES)
		return;
	for (;; slot++) {
		uint16_t index = list->index_in[slot];

		if (index >= list->count || list->slot_of[index] != slot)
			break;
		if (list->edges[index] == edge)
			return;
	}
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
	struct wire_zone zones[WIRE_MAX_ZONES];
	struct wire_ring ring;
	_Alignas(WIRE_PAGE_SIZE) uint8_t data[WIRE_EDGE_RING_SIZE];
};
