/*
 * The checks on the chosen code: what the executor tells their plugin, and the memory that the
 * host shares with it. The guest cannot reach that memory.
 */
#pragma once
#include "wire/edges.h"

enum wire_check {
	WIRE_CHECK_HEAP = 1 << 0,
	WIRE_CHECK_ALLOCATIONS = 1 << 1,
	WIRE_CHECK_LEAKS = 1 << 2,
	WIRE_CHECK_RACES = 1 << 3,
	WIRE_EVERY_CHECK = (1 << 4) - 1,
};

/* For arch_tell_checks(), which also takes the index of a thread and a word. */
enum wire_event {
	WIRE_BEGIN_CALL = 1, /* the word is a union wire_order */
	WIRE_END_CALL,       /* answers with a union wire_checked */
	WIRE_IS_HELD,        /* answers whether that thread is */
	WIRE_RELEASE,        /* lets it go on, or keeps it from being held */
	WIRE_END_JOB,        /* answers whether the chosen code has more memory than before it */
};

union wire_order {
	struct {
		uint32_t fail_nth;
		uint8_t hold;
		bool finds_races;
	};
	uint64_t word;
};

#define WIRE_MAX_FRAMES 32
#define WIRE_REGISTERS 16

/* From the innermost frame. Each has the low half of a return address, and 0 ends the stack. */
struct wire_stack {
	uint32_t frames[WIRE_MAX_FRAMES];
};

enum wire_finding_kind {
	WIRE_FOUND_NOTHING,
	WIRE_FOUND_USE_AFTER_FREE,
	WIRE_FOUND_OUT_OF_BOUNDS,
	WIRE_FOUND_DOUBLE_FREE,
	WIRE_FOUND_INVALID_FREE,
	WIRE_FOUND_LATE_WRITE, /* other code has changed freed memory; it has no @stack */
	WIRE_FOUND_LEAK,       /* the same */
};

struct wire_finding {
	uint32_t kind; /* stored last */
	bool is_write, in_call;
	bool is_exact;          /* the stack starts with the access, and not a return address */
	uint64_t address, size; /* of the access. A leak has its bytes in @size */
	uint64_t object;        /* or 0 */
	uint32_t object_size;
	uint32_t count; /* of leaked objects */
	uint32_t site;  /* a hash of the place that allocated those, or else of the access */
	struct wire_stack stack, allocated, freed;

	/* The processor at the access or the call, for a debugger. @pc is 0 if there was none. */
	uint32_t cpu;
	uint64_t pc, registers[WIRE_REGISTERS];
};

#define WIRE_MAX_HOOKS 256
#define WIRE_MAX_KNOWN_SITES 64

/* Of findings that are not wanted: leaks that have been reported, and what a replay is not for. */
struct wire_known_sites {
	uint32_t count;
	uint32_t sites[WIRE_MAX_KNOWN_SITES];
};

static inline bool wire_knows_site(const struct wire_known_sites *known, uint32_t site)
{
	for (uint32_t i = 0; i < wire_load(&known->count); i++)
		if (known->sites[i] == site)
			return true;
	return false;
}

static inline void wire_add_site(struct wire_known_sites *known, uint32_t site)
{
	if (known->count == WIRE_MAX_KNOWN_SITES)
		return;
	known->sites[known->count] = site;
	wire_store(&known->count, known->count + 1);
}

#define WIRE_QUARANTINES 2 /* for small objects and for large ones */
#define WIRE_QUARANTINE_SIZE 2048

/* A ring of the addresses of objects whose free the kernel has yet to hear of. */
struct wire_quarantine {
	uint32_t count; /* ever */
	uint64_t objects[WIRE_QUARANTINE_SIZE];
};

#define WIRE_MAX_LOADS 16
#define WIRE_MODULE_NAME_SIZE 56

/* Where a chosen module's init function was. The kernel frees that code, and forgets the place. */
struct wire_load {
	char module[WIRE_MODULE_NAME_SIZE];
	uint64_t init_function;
};

/* What the plugin knows of the heap. A restored guest starts from a copy. */
#define WIRE_HEAP_SIZE (32u << 20)

#define WIRE_PLUGIN_FAILED (WIRE_PLUGIN_ON + 1) /* it cannot see the registers or the memory */

struct wire_checks {
	uint32_t state;        /* enum wire_plugin_state. WIRE_PLUGIN_WANTED takes in all below */
	uint32_t enabled;      /* enum wire_check */
	uint32_t loads_module; /* all code outside the kernel's own text is then chosen */
	uint32_t has_workers;
	uint32_t
		halts; /* a finding keeps its processor while this is set, or until it is dropped */
	uint32_t hold_ms;   /* at the most */
	uint32_t rechecked; /* the last so many freed objects are searched for writes after a job */

	uint64_t ram_size, stack_size;
	struct wire_zone text;
	uint32_t red_zone_flag, type_safe_flag; /* of a slab cache. The first may be 0 */

	/* Both by address. A hook has its row of wire/hooks.h for a location. */
	uint32_t hook_count, chosen_count;
	struct wire_zone hooks[WIRE_MAX_HOOKS], chosen[WIRE_MAX_ZONES];

	uint32_t load_count; /* ever; @loads is a ring */
	struct wire_load loads[WIRE_MAX_LOADS];

	struct wire_quarantine quarantines[WIRE_QUARANTINES];
	struct wire_known_sites known_sites;
	struct wire_finding finding;
	struct wire_stack failed, held; /* the last allocation and call, in the last two jobs */
	bool failed_outside_call;       /* in another task, or in an interrupt */
};
