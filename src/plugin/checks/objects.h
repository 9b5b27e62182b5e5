/* The objects that have been allocated since the checks came on. Changes need the lock. */
#pragma once
#include "plugin/checks/memory.h"

/* Replaces any object at @address. A @size of 0 is all of its room. NULL if it cannot be kept. */
struct object *objects_add(uint64_t address, uint64_t size, uint32_t caller);
struct object *objects_add_pages(uint64_t address, unsigned order, uint32_t caller);
void objects_remove(struct object *object);

/* It is no longer live, and so no longer counts for its site. */
void objects_set_state(struct object *object, enum object_state state);

/* The one that starts at @address, or NULL. Without the lock, the answer may be out of date. */
struct object *objects_at(uint64_t address);

/* The one that has @address in its room or in its red zones, or NULL; likewise. */
struct object *objects_around(uint64_t address);

/* Whether @address lies between two objects of the cache of @neighbour. */
bool objects_is_metadata(uint64_t address, const struct object *neighbour);

/* Whether its memory has since gone to another cache, or back to the page allocator. */
bool objects_is_stale(const struct object *object);
