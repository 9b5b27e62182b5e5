/* Reads SLUB's own records. Their layout differs between kernels, so it is found by their values.
 */
#pragma once
#include "plugin/checks/memory.h"

struct slab_cache {
	uint64_t address; /* 0 for none */
	uint32_t stride, object_size;
	bool is_type_safe; /* RCU's readers may use an object after its free */
};

/* The cache that the memory at @address belongs to. */
struct slab_cache slab_find_cache(uint64_t address);
