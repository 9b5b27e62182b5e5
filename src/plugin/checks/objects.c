#include "plugin/checks/objects.h"

#include "plugin/checks/slab.h"

#define LARGEST_OBJECT (1u << 30)
#define MOST_PAGES 256   /* of an object, whose accesses are checked; and its last one */
#define LONGEST_CHAIN 64 /* ends a look that another processor has led astray */

/* Neighbours get buckets near each other, which spares the host's cache. */
static uint32_t *bucket_of(uint64_t address)
{
	const uint64_t word = address / sizeof(address);

	return &checker.heap->buckets[(word ^ word / MAX_OBJECTS) % MAX_OBJECTS];
}

static struct page_layout *layout_of(uint64_t address)
{
	return &checker.heap->pages[address / WIRE_PAGE_SIZE % PAGE_SLOTS +
				    (address >= ARCH_VMALLOC) * PAGE_SLOTS];
}

struct object *objects_at(uint64_t address)
{
	uint32_t index = *bucket_of(address);

	for (int i = 0; index && i < LONGEST_CHAIN; i++) {
		struct object *object = &checker.heap->objects[index];

		if (object->address == address)
			return object;
		index = object->next;
	}
	return NULL;
}

/* Of the page where its room or the first byte of its red zone is. The next may be anyone's. */
static uint64_t last_page_of(const struct object *object)
{
	return (object->address + object->room - (object->room == object->stride)) / WIRE_PAGE_SIZE;
}

struct object *objects_around(uint64_t address)
{
	const struct page_layout layout = *layout_of(address);

	if (!layout.stride)
		return NULL;

	const uint32_t offset = (uint32_t)(address % WIRE_PAGE_SIZE + layout.phase) % layout.stride;
	struct object *object = objects_at(address - offset);
	if (object &&
	    (object->stride != layout.stride || address / WIRE_PAGE_SIZE > last_page_of(object)))
		object = NULL;
	if (object && offset < object->room)
		return object;

	const uint32_t gap = layout.stride - offset;
	struct object *next = objects_at(address + gap);
	if (!next || next->stride != layout.stride || offset < next->room ||
	    address / WIRE_PAGE_SIZE != next->address / WIRE_PAGE_SIZE)
		return object;
	return object && offset - object->size < gap ? object : next;
}

bool objects_is_metadata(uint64_t address, const struct object *neighbour)
{
	const struct page_layout layout = *layout_of(address);

	return neighbour->cache && layout.stride == neighbour->stride &&
	       (uint32_t)(address % WIRE_PAGE_SIZE + layout.phase) % layout.stride >=
		       neighbour->room &&
	       slab_find_cache(address).address == neighbour->cache;
}

bool objects_is_stale(const struct object *object)
{
	return slab_find_cache(object->address).address != object->cache;
}

void objects_set_state(struct object *object, enum object_state state)
{
	if (object->state == OBJECT_LIVE && object->site)
		checker.heap->sites[object->site].live--;
	object->state = state;
}

void objects_remove(struct object *object)
{
	struct heap *heap = checker.heap;
	const uint32_t index = object - heap->objects;
	uint32_t *link = bucket_of(object->address);

	while (*link != index)
		link = &heap->objects[*link].next;
	*link = object->next;
	objects_set_state(object, OBJECT_UNUSED);
	object->address = 0;
	object->next = heap->first_unused;
	heap->first_unused = index;
	heap->object_count--;
}

static uint16_t site_of(uint32_t caller)
{
	struct heap *heap = checker.heap;

	for (uint32_t slot = hash_of(caller);; slot++) {
		uint16_t *site = &heap->site_buckets[slot % (2 * MAX_SITES)];

		if (!*site && heap->site_count + 1 < MAX_SITES)
			heap->sites[ *site = ++heap->site_count].caller = caller;
		if (!*site || heap->sites[*site].caller == caller)
			return *site;
	}
}

static void lay_out_page(const struct object *object, uint64_t page)
{
	const int64_t distance = page * WIRE_PAGE_SIZE - object->address, stride = object->stride;

	*layout_of(page * WIRE_PAGE_SIZE) =
		(struct page_layout){ stride, (distance % stride + stride) % stride };
}

/* The rest of the kernel cannot crowd out the objects of the chosen code. */
static struct object *take_unused(bool is_for_chosen)
{
	struct heap *heap = checker.heap;

	if (heap->object_count + 1 >= (is_for_chosen ? MAX_OBJECTS : MAX_OBJECTS / 4 * 3))
		return NULL;

	struct object *object = &heap->objects[heap->first_unused ?: ++heap->object_limit];
	heap->first_unused = object->next;
	heap->object_count++;
	return object;
}

/* Gives @model a place, a site and the time. */
static struct object *insert(struct object model, uint32_t caller)
{
	struct object *object = take_unused(caller);

	if (!object)
		return NULL;
	model.next = *bucket_of(model.address);
	model.time = checker.heap->jobs;
	model.site = caller ? site_of(caller) : 0;
	model.state = OBJECT_LIVE;
	*object = model;
	checker.heap->sites[object->site].live += object->site != 0;
	wire_store(bucket_of(model.address), object - checker.heap->objects);
	return object;
}

struct object *objects_add(uint64_t address, uint64_t size, uint32_t caller)
{
	const struct slab_cache cache = slab_find_cache(address);
	const uint32_t pages = (size + WIRE_PAGE_SIZE - 1) & -WIRE_PAGE_SIZE;
	const uint32_t room = cache.address ? cache.object_size : pages;
	struct object *object = objects_at(address);

	if (object)
		objects_remove(object);
	if (!room || size > LARGEST_OBJECT || (!cache.address && address % WIRE_PAGE_SIZE))
		return NULL;
	object = insert((struct object){ address, cache.address, size && size < room ? size : room,
					 room, cache.stride ?: room, .is_used = caller,
					 .is_type_safe = cache.is_type_safe },
			caller);
	if (!object)
		return NULL;

	const uint64_t first = address / WIRE_PAGE_SIZE, last = last_page_of(object);
	for (uint64_t page = first; page < last && page < first + MOST_PAGES; page++)
		lay_out_page(object, page);
	lay_out_page(object, last);
	return object;
}

/* With no stride and no layout, it is around no address. */
struct object *objects_add_pages(uint64_t address, unsigned order, uint32_t caller)
{
	return objects_at(address)
		       ? NULL
		       : insert((struct object){ address, .size = WIRE_PAGE_SIZE << order,
						 .room = WIRE_PAGE_SIZE, .is_pages = true },
				caller);
}
