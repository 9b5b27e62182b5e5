/* Memory that is handed out in small pieces and freed all at once. */
#pragma once
#include <glib.h>
#include <stddef.h>

/* Starts out as { 0 }. */
struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left;
	size_t total; /* bytes taken from the system */
};

/* Zeroed, and aligned for pointers and 64-bit integers. Never NULL. */
void *arena_alloc(struct arena *arena, size_t size);

/* A copy of @size bytes, followed by a NUL. */
void *arena_copy(struct arena *arena, const void *data, size_t size);

void arena_clear(struct arena *arena);

#define arena_new(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

/* A copy of the pointers in @names, and then NULL. */
const char *const *arena_list(struct arena *arena, const GPtrArray *names);
