#include "catalog/core/arena.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

#define BLOCK_SIZE (64u << 10)

struct arena_block {
	struct arena_block *next;
	uint64_t data[];
};

static void *add_block(struct arena *arena, size_t size)
{
	struct arena_block *block = g_malloc0(sizeof(*block) + size);

	block->next = arena->blocks;
	arena->blocks = block;
	arena->total += size;
	return block->data;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	size = (MAX(size, 1) + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
	/* A large piece gets a block of its own, so that the open one is not wasted. */
	if (size > BLOCK_SIZE / 4)
		return add_block(arena, size);
	if (size > arena->left) {
		arena->next = add_block(arena, BLOCK_SIZE);
		arena->left = BLOCK_SIZE;
	}
	arena->next += size;
	arena->left -= size;
	return arena->next - size;
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
	void *copy = arena_alloc(arena, size + 1);

	return size ? memcpy(copy, data, size) : copy;
}

void arena_clear(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		g_free(block);
	}
	*arena = (struct arena){ 0 };
}

const char *const *arena_list(struct arena *arena, const GPtrArray *names)
{
	const char **list = arena_new(arena, const char *, names->len + 1);

	for (size_t i = 0; i < names->len; i++)
		list[i] = names->pdata[i];
	return list;
}
