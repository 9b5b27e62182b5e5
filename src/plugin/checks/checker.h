/* The state of the checks' plugin, which all of its files share. */
#pragma once
#include "arch/checks.h"
#include "plugin/common.h"
#include "wire/checks.h"
#include "wire/hooks.h"

#include <pthread.h>

#define MAX_OBJECTS (1u << 18)
#define MAX_STACKS (1u << 16)
#define MAX_SITES 1024
#define MAX_NESTING 6
#define MAX_ACCESSES 256
#define KEPT_FRAMES 16
#define PAGE_SLOTS (1u << 18)
#define CONTEXT_SLOTS (1u << 14)
#define FRAME_SLOTS 1024
#define TRIED_BITS (1u << 24)

enum object_state {
	OBJECT_UNUSED,
	OBJECT_LIVE,
	OBJECT_QUARANTINED, /* the kernel has yet to hear that it is free */
	OBJECT_FREED,       /* and is in its cache again */
};

/* Index 0 of each table stands for none. */
struct object {
	uint64_t address;
	uint64_t cache;        /* 0 if it has pages of its own */
	uint32_t size;         /* that was asked for */
	uint32_t room, stride; /* that it was given, and to the next object */
	uint32_t next;         /* in its bucket, or among the unused */
	uint32_t time;         /* the job that made it; or once it is free, the count of frees */
	uint16_t allocated, freed; /* stacks */
	uint16_t site;             /* if the chosen code allocated it */
	uint8_t state;
	bool is_used; /* by the chosen code */
	bool is_kmalloc, is_type_safe;
	bool is_pages; /* bare ones; its room is only the first, since the others may be split off
			*/
};

/* A place in the chosen code that allocates. */
struct site {
	uint32_t caller;            /* as from stacks_hash_caller() */
	uint32_t live, live_before; /* objects now, and before this job */
	uint32_t live_at_scan;
};

/* A call to an allocator that has yet to return. */
struct pending {
	uint64_t slot; /* of its return address */
	uint64_t size, array;
	uint32_t returns_to;
	uint8_t kind; /* of its hook */
	bool fails;
};

/* The kernel's stack for one task, or for interrupts. */
struct context {
	uint32_t stack, depth;
	struct pending calls[MAX_NESTING];
};

/* What goes with a snapshot. It has no pointers, and starts as zeros. */
struct heap {
	uint64_t top_table[ARCH_TABLE_ENTRIES];
	uint64_t vmap_cache; /* of the kernel's own records of vmalloc memory */
	uint32_t frees, jobs;
	uint32_t object_limit, object_count, first_unused, stack_count, site_count;
	struct site sites[MAX_SITES];
	struct context contexts[CONTEXT_SLOTS];
	uint32_t buckets[MAX_OBJECTS];
	uint16_t stack_buckets[MAX_STACKS], site_buckets[2 * MAX_SITES];
	struct page_layout {
		uint32_t stride, phase;
	} pages[2 * PAGE_SLOTS];
	struct kept_stack {
		uint32_t frames[KEPT_FRAMES];
		uint16_t next;
	} stacks[MAX_STACKS];
	struct object objects[MAX_OBJECTS];
};
_Static_assert(sizeof(struct heap) <= WIRE_HEAP_SIZE, "the host gives no more");

/* What the chosen code did in one call. A point is the first run of an access or of a return. */
struct accesses {
	uint32_t count, point_count;
	uint32_t path; /* a hash of the points */
	uint32_t points[UINT8_MAX + 1];
	struct access_record {
		uint64_t word; /* its address, in words; 0 for a return */
		uint8_t point; /* the last one so far */
		bool is_write;
	} records[MAX_ACCESSES];
};

/* One of the executor's threads. */
struct thread {
	uint64_t task; /* 0 unless it is in a call */
	union wire_order order;
	union wire_checked checked;
	uint32_t is_held, is_released;
	struct accesses accesses, previous;
};

struct cpu {
	_Alignas(64) uint64_t *registers; /* NULL until a callback has seen them */
	uint64_t task, stack;
	uint64_t hook;         /* the address of the last one that it entered */
	struct thread *thread; /* the current task, if it is in a call */
	uint32_t frees_seen;
	uint64_t stack_page;
	uint8_t *stack_memory;        /* of that page */
	uint32_t frames[FRAME_SLOTS]; /* of the kernel's own text, which were found to be frames */
};

/* QEMU gives a callback one word, which instructions need for their address: hence one global. */
extern struct checker {
	uint64_t id;
	struct wire_checks *host;
	struct heap *heap;
	uint8_t *ram; /* NULL until it has been found */
	uint64_t kfree;
	uint64_t loading;      /* the last struct module to come to its init function */
	pthread_mutex_t lock;  /* for changes to @heap, and for findings */
	unsigned thread_limit; /* above every thread seen so far */
	uint32_t held_count;
	uint32_t failed_in, held_in; /* the jobs of the host's two stacks */
	int64_t scan_due;
	struct cpu cpus[MAX_CPUS];
	struct thread threads[WIRE_MAX_THREADS];
	uint8_t tried[TRIED_BITS / 8]; /* the races that have been suggested */
} checker;

static inline bool checker_has(enum wire_check checks)
{
	return wire_load(&checker.host->enabled) & checks;
}

static inline bool is_chosen(uint64_t address)
{
	const struct wire_checks *host = checker.host;

	return wire_zone_find(host->chosen, host->chosen_count, address) ||
	       (address >= ARCH_MODULES && wire_load(&host->loads_module));
}

/* The executor's thread, if its call is what runs on @cpu; NULL in an interrupt. */
static inline struct thread *cpu_caller(const struct cpu *cpu)
{
	return (cpu->registers[ARCH_STACK_POINTER] ^ cpu->stack) < checker.host->stack_size
		       ? cpu->thread
		       : NULL;
}

static inline struct context *context_slot(uint64_t slot)
{
	return &checker.heap->contexts[slot / ARCH_STACK_SIZE % CONTEXT_SLOTS];
}

/* The calls to allocators that are under way on the stack that has @slot; or NULL if none is. */
static inline struct context *context_at(uint64_t slot)
{
	struct context *context = context_slot(slot);

	return context->depth && context->stack == (uint32_t)(slot / ARCH_STACK_SIZE) ? context
										      : NULL;
}

static inline uint32_t hash_of(uint64_t value)
{
	return wire_edge_hash(value) >> 32;
}

static inline int64_t now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}
