#include "plugin/checks/slab.h"

#include "plugin/checks/pages.h"

#define LAST_CACHE_WORD 4 /* of a struct slab */
#define LAST_SIZE_OFFSET 64
#define LARGEST_STRIDE (8u << 20)

/* A part of struct kmem_cache, from Linux 5.9 on. */
struct cache_sizes {
	uint32_t flags;
	uint64_t min_partial;
	uint32_t size, object_size;
	uint32_t reciprocal; /* of @size */
};

static bool are_sizes(const struct cache_sizes *sizes)
{
	const uint64_t size = sizes->size;

	if (size < sizeof(uint64_t) || size > LARGEST_STRIDE || !sizes->object_size ||
	    sizes->object_size > size)
		return false;

	const uint64_t power = 1ull << (64 - __builtin_clzll(size - 1));
	return sizes->reciprocal == ((power - size) << 32) / size + 1;
}

static struct slab_cache read_cache(uint64_t address)
{
	for (unsigned at = 0; memory_is_direct(address) && at <= LAST_SIZE_OFFSET;
	     at += sizeof(uint64_t)) {
		struct cache_sizes sizes;

		if (memory_read(address + at, &sizes, sizeof(sizes)) && are_sizes(&sizes))
			return (struct slab_cache){ address, sizes.size, sizes.object_size,
						    sizes.flags & checker.host->type_safe_flag };
	}
	return (struct slab_cache){ 0 };
}

/* A tail page has an odd word, which is the address of its head or a mask that gives that. */
static const uint64_t *head_page_of(uint64_t address)
{
	const uint64_t page = page_struct_of(address);
	const uint64_t *words = memory_at(page);

	if (!words || words[1] % 2 == 0)
		return words;
	return memory_at((is_page_struct(words[1]) ? words[1] : page & words[1]) &
			 -(uint64_t)PAGE_STRUCT_SIZE);
}

struct slab_cache slab_find_cache(uint64_t address)
{
	const uint64_t *words = memory_is_direct(address) ? head_page_of(address) : NULL;
	struct slab_cache cache = { 0 };

	for (unsigned i = 1; words && i <= LAST_CACHE_WORD && !cache.address; i++)
		cache = read_cache(words[i]);
	return cache;
}
