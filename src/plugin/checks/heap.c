#include "plugin/checks/heap.h"

#include "plugin/checks/findings.h"
#include "plugin/checks/stacks.h"

#define POISON 0x6b /* as SLUB has it, so that reports of other code read the same */
#define ZERO_SIZE_POINTER 16
#define LARGEST_SMALL (8u << 10)
#define LARGEST_QUARANTINED (1u << 20)
#define LARGE_QUARANTINE_SIZE 16

static bool is_inside(const struct object *object, const struct access *access)
{
	const uint64_t offset = access->address - object->address;

	/* Strings are read a word at a time, also where the last word runs past their end. */
	return offset < object->size &&
	       (access->size <= object->size - offset ||
		(access->instruction && !access->is_write && access->size == sizeof(uint64_t)));
}

/* Other code may be an allocator that has no hook, and is at work on the next object. */
static bool concerns_chosen(const struct object *object, const struct access *access)
{
	return access->is_chosen ||
	       (object->is_used && access->address - object->address <= object->room);
}

static enum wire_finding_kind judge(const struct cpu *cpu, struct object *object,
				    const struct access *access)
{
	if (!object || !concerns_chosen(object, access) ||
	    context_at(cpu->registers[ARCH_STACK_POINTER]))
		return WIRE_FOUND_NOTHING;
	if (object->state != OBJECT_QUARANTINED && objects_is_stale(object)) {
		objects_remove(object);
		return WIRE_FOUND_NOTHING;
	}
	if (object->state == OBJECT_LIVE)
		return is_inside(object, access) ? WIRE_FOUND_NOTHING : WIRE_FOUND_OUT_OF_BOUNDS;
	if (access->address - object->address >= object->room)
		return WIRE_FOUND_OUT_OF_BOUNDS;
	/* QEMU calls back after the access, which may be what let another processor free it. */
	return (int32_t)(object->time - cpu->frees_seen) > 0 ? WIRE_FOUND_NOTHING
							     : WIRE_FOUND_USE_AFTER_FREE;
}

static void report(struct cpu *cpu, enum wire_finding_kind kind, const struct access *access,
		   const struct object *object)
{
	struct wire_finding finding = { kind,
					access->is_write,
					cpu_caller(cpu),
					access->instruction,
					access->address,
					.size = access->size };

	finding.cpu = cpu - checker.cpus;
	finding.pc = access->instruction ?: cpu->hook;
	memcpy(finding.registers, cpu->registers, sizeof(finding.registers));
	stacks_take(cpu, access->instruction, WIRE_MAX_FRAMES, &finding.stack);
	findings_report(finding, object);
}

void heap_check_access(struct cpu *cpu, const struct access *access)
{
	if (!memory_is_direct(access->address) && !memory_is_vmalloc(access->address))
		return;

	struct object *object = objects_around(access->address);
	if (object && object->state == OBJECT_LIVE && is_inside(object, access)) {
		if (access->is_chosen && !object->is_used)
			object->is_used = true;
	} else if (object) {
		pthread_mutex_lock(&checker.lock);
		object = objects_around(access->address);
		const enum wire_finding_kind kind = judge(cpu, object, access);

		if (kind)
			report(cpu, kind, access, object);
		pthread_mutex_unlock(&checker.lock);
	}
}

static void check_poison(const struct object *object)
{
	const uint8_t *bytes = memory_at(object->address);
	uint32_t offset = 0;

	if (*bytes == POISON && !memcmp(bytes, bytes + 1, object->size - 1))
		return;
	while (offset < object->size && bytes[offset] == POISON)
		offset++;
	findings_report((struct wire_finding){ WIRE_FOUND_LATE_WRITE, true,
					       .address = object->address + offset, .size = 1 },
			object);
}

static struct object *quarantined_at(uint64_t address)
{
	struct object *object = address ? objects_at(address) : NULL;

	return object && object->state == OBJECT_QUARANTINED ? object : NULL;
}

/* Returns the address of the object that the kernel is to free in its place, or 0. */
static uint64_t put_in_quarantine(struct object *object)
{
	const bool is_large = object->room > LARGEST_SMALL;
	struct wire_quarantine *quarantine = &checker.host->quarantines[is_large];
	uint64_t *slot =
		&quarantine->objects[quarantine->count++ %
				     (is_large ? LARGE_QUARANTINE_SIZE : WIRE_QUARANTINE_SIZE)];
	struct object *oldest = quarantined_at(*slot);
	const uint64_t address = oldest ? oldest->address : 0;

	if (oldest) {
		check_poison(oldest);
		objects_remove(oldest);
	}
	objects_set_state(object, OBJECT_QUARANTINED);
	memset(memory_at(object->address), POISON, object->size);
	wire_store(slot, object->address);
	return address;
}

static bool is_called_by_chosen(struct cpu *cpu)
{
	const uint64_t *slot = memory_of_stack(cpu, cpu->registers[ARCH_STACK_POINTER]);

	return slot && is_chosen(*slot);
}

static void free_live(struct cpu *cpu, struct object *object, uint64_t *pointer, bool takes_null)
{
	/* A cache of its own may be destroyed, which it must then be empty for. */
	const bool is_delayed = takes_null && object->is_kmalloc &&
				memory_is_direct(object->address) &&
				object->room <= LARGEST_QUARANTINED;
	struct wire_stack stack;

	if (!checker_has(WIRE_CHECK_HEAP) || object->is_type_safe || (takes_null && !is_delayed) ||
	    (!object->is_used && !is_called_by_chosen(cpu))) {
		objects_remove(object);
		return;
	}
	stacks_take(cpu, 0, KEPT_FRAMES, &stack);
	object->freed = stacks_keep(&stack);
	object->is_used = true;
	object->time = cpu->frees_seen = ++checker.heap->frees;
	if (is_delayed)
		*pointer = put_in_quarantine(object);
	else
		objects_set_state(object, OBJECT_FREED);
}

static enum wire_finding_kind judge_free(struct cpu *cpu, const struct object *object,
					 uint64_t address)
{
	if (!checker_has(WIRE_CHECK_HEAP))
		return WIRE_FOUND_NOTHING;
	if (object && object->address == address)
		return object->state == OBJECT_LIVE ? WIRE_FOUND_NOTHING : WIRE_FOUND_DOUBLE_FREE;
	if (object)
		return object->is_used || is_called_by_chosen(cpu) ? WIRE_FOUND_INVALID_FREE
								   : WIRE_FOUND_NOTHING;

	/* Such as a static variable, one on the stack, or an error code. */
	const bool is_on_stack = (address ^ cpu->registers[ARCH_STACK_POINTER]) < ARCH_STACK_SIZE;
	return (address >= ARCH_IMAGE_MAP || is_on_stack) && is_called_by_chosen(cpu)
		       ? WIRE_FOUND_INVALID_FREE
		       : WIRE_FOUND_NOTHING;
}

void heap_free(struct cpu *cpu, uint64_t *pointer, bool takes_null)
{
	const uint64_t address = *pointer;

	if (address <= ZERO_SIZE_POINTER)
		return;
	pthread_mutex_lock(&checker.lock);

	struct object *object = objects_at(address) ?: objects_around(address);
	if (object && (object->state == OBJECT_FREED || object->address != address) &&
	    objects_is_stale(object)) {
		objects_remove(object);
		object = NULL;
	}

	const enum wire_finding_kind kind = judge_free(cpu, object, address);
	if (kind) {
		report(cpu, kind, &(struct access){ .address = address }, object);
		*pointer = takes_null ? 0 : address;
	} else if (object && object->address == address) {
		free_live(cpu, object, pointer, takes_null);
	}
	pthread_mutex_unlock(&checker.lock);
}

void heap_end_job(void)
{
	const struct wire_quarantine *small = checker.host->quarantines;

	for (uint32_t i = 1; i <= checker.host->rechecked && i <= small->count; i++) {
		const struct object *object =
			quarantined_at(small->objects[(small->count - i) % WIRE_QUARANTINE_SIZE]);

		if (object)
			check_poison(object);
	}
}
