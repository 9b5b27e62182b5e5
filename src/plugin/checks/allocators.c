#include "plugin/checks/allocators.h"

#include "plugin/checks/heap.h"
#include "plugin/checks/pages.h"
#include "plugin/checks/stacks.h"

/* These have had their values since Linux 4.20. */
#define GFP_RECLAIM 0xc00
#define GFP_NOWARN 0x2000
#define GFP_NOFAIL 0x8000
#define GFP_LIMIT (1u << 28)

/* Too large as a size. Its low half is too large as an order, too. */
#define IMPOSSIBLE_SIZE ((1ull << 42) + 20)

#define LARGEST_BULK 4096
#define ORDER_LIMIT 16

static uint64_t argument(const struct cpu *cpu, unsigned number)
{
	return number ? *arch_argument(cpu->registers, number) : 0;
}

/* Their place depends on the kernel's configuration, but no other argument looks like them. */
static uint64_t *find_flags(const struct cpu *cpu, const struct wire_hook *hook)
{
	for (unsigned number = 1; number <= ARCH_ARGUMENT_COUNT; number++) {
		uint64_t *value = arch_argument(cpu->registers, number);

		if (number != hook->size && *value < GFP_LIMIT && *value & GFP_RECLAIM)
			return value;
	}
	return NULL;
}

/* Work for a call may be done by another task, as a USB driver probes in the hub's thread. */
static struct thread *find_failing_call(void)
{
	for (unsigned i = 0; i < wire_load(&checker.thread_limit); i++)
		if (wire_load(&checker.threads[i].task) && checker.threads[i].order.fail_nth)
			return &checker.threads[i];
	return NULL;
}

/*
 * A callback cannot skip the function. So it asks for an impossible size, or where the cache
 * settles the size, has the function return into kfree().
 */
static void fail_if_due(struct cpu *cpu, const struct wire_hook *hook, struct pending *call)
{
	struct thread *thread = cpu_caller(cpu) ?: find_failing_call();
	uint64_t *flags = thread ? find_flags(cpu, hook) : NULL;
	struct wire_stack stack;

	if (!flags || *flags & GFP_NOFAIL || thread->checked.allocations == UINT16_MAX)
		return;
	stacks_take(cpu, 0, KEPT_FRAMES, &stack);
	if (!stacks_hash_caller(&stack) ||
	    __atomic_add_fetch(&thread->checked.allocations, 1, __ATOMIC_RELAXED) !=
		    thread->order.fail_nth)
		return;
	checker.host->failed = stack;
	checker.host->failed_outside_call = !cpu_caller(cpu);
	checker.failed_in = checker.heap->jobs;
	if (hook->takes_cache) {
		call->fails = true;
		*memory_of_stack(cpu, call->slot) = checker.kfree;
	} else {
		*arch_argument(cpu->registers, hook->size) = IMPOSSIBLE_SIZE;
		*flags |= GFP_NOWARN;
	}
}

/* Returns NULL if there is no room for it. */
static struct pending *push(struct cpu *cpu, const struct wire_hook *hook)
{
	const uint64_t slot = cpu->registers[ARCH_STACK_POINTER];
	const uint64_t *returns_to = memory_of_stack(cpu, slot);
	struct context *context = context_slot(slot);

	if (!returns_to || (context->depth && !context_at(slot)) || context->depth == MAX_NESTING)
		return NULL;
	context->stack = slot / ARCH_STACK_SIZE;
	context->calls[context->depth] =
		(struct pending){ slot, argument(cpu, hook->size), argument(cpu, hook->object),
				  *returns_to, .kind = hook->kind };
	return &context->calls[context->depth++];
}

/* If an allocation that is to fail has returned into kfree(), makes that a call like any other. */
static bool frees_failed(struct cpu *cpu)
{
	uint64_t *registers = cpu->registers;
	const uint64_t slot = registers[ARCH_STACK_POINTER] - sizeof(slot);
	struct context *context = context_at(slot);

	if (!context || !context->calls->fails || context->calls->slot != slot)
		return false;
	context->depth = 1;
	registers[ARCH_STACK_POINTER] = slot;
	*memory_of_stack(cpu, slot) = ARCH_TEXT_HIGH_HALF | context->calls->returns_to;
	*arch_argument(registers, 1) = registers[ARCH_RESULT];
	return true;
}

static void forget(uint64_t address)
{
	pthread_mutex_lock(&checker.lock);
	struct object *object = is_page_struct(address) ? objects_at(page_memory_of(address)) : objects_at(address) ?: objects_around(address);

	if (object && object->state != OBJECT_QUARANTINED)
		objects_remove(object);
	pthread_mutex_unlock(&checker.lock);
}

static void forget_each(uint64_t array, uint64_t count)
{
	for (uint64_t i = 0; i < count && i < LARGEST_BULK; i++)
		forget(memory_word(array + i * sizeof(uint64_t)));
}

static void allow_all_room(uint64_t address)
{
	pthread_mutex_lock(&checker.lock);
	struct object *object = address ? objects_at(address) : NULL;

	if (object && object->state == OBJECT_LIVE)
		object->size = object->room;
	pthread_mutex_unlock(&checker.lock);
}

/* Else an access past one object would land in the next. */
static void add_red_zones(struct cpu *cpu, const struct wire_hook *hook)
{
	struct wire_stack stack;

	stacks_take(cpu, 0, KEPT_FRAMES, &stack);
	if (checker_has(WIRE_CHECK_HEAP) && stacks_hash_caller(&stack))
		*arch_argument(cpu->registers, hook->other) |= checker.host->red_zone_flag;
}

void allocators_enter(struct cpu *cpu, const struct wire_hook *hook)
{
	const bool is_nested = context_at(cpu->registers[ARCH_STACK_POINTER]);
	struct pending *call;

	switch (hook->kind) {
	case HOOK_KFREE:
	case HOOK_CACHE_FREE:
		if (frees_failed(cpu))
			break;
		heap_free(cpu, arch_argument(cpu->registers, hook->object),
			  hook->kind == HOOK_KFREE);
		push(cpu, hook);
		break;
	case HOOK_FORGET:
		forget(argument(cpu, hook->object) ?: argument(cpu, hook->other));
		break;
	case HOOK_FORGET_BULK:
		forget_each(argument(cpu, hook->object), argument(cpu, hook->size));
		push(cpu, hook);
		break;
	case HOOK_KSIZE:
		allow_all_room(argument(cpu, hook->object));
		break;
	case HOOK_CREATE_CACHE:
		add_red_zones(cpu, hook);
		break;
	default:
		call = push(cpu, hook);
		if (call && !is_nested && hook->kind != HOOK_CACHE_ALLOC_BULK &&
		    checker_has(WIRE_CHECK_ALLOCATIONS))
			fail_if_due(cpu, hook, call);
	}
}

/* What an allocator takes for itself is not the caller's. */
static void track(struct cpu *cpu, const struct pending *call, bool is_nested)
{
	const uint64_t address = cpu->registers[ARCH_RESULT];
	struct wire_stack stack;

	if (!memory_is_direct(address) && !memory_is_vmalloc(address))
		return;
	stacks_take(cpu, ARCH_TEXT_HIGH_HALF | call->returns_to, KEPT_FRAMES, &stack);
	pthread_mutex_lock(&checker.lock);

	struct object *object =
		objects_add(address, call->size, is_nested ? 0 : stacks_hash_caller(&stack));
	if (object) {
		object->allocated = stacks_keep(&stack);
		object->is_kmalloc = call->kind == HOOK_KMALLOC;
	}
	pthread_mutex_unlock(&checker.lock);
}

/* Pages have too many ways to be freed, so the last owner's may still be listed. */
static void track_pages(struct cpu *cpu, const struct pending *call, bool is_nested)
{
	const uint64_t page = cpu->registers[ARCH_RESULT];
	struct wire_stack stack;

	if (!is_page_struct(page))
		return;
	if (objects_at(page_memory_of(page)))
		forget(page);
	if (is_nested)
		return;
	stacks_take(cpu, ARCH_TEXT_HIGH_HALF | call->returns_to, KEPT_FRAMES, &stack);

	const uint32_t caller = stacks_hash_caller(&stack);
	if (!caller)
		return;
	pthread_mutex_lock(&checker.lock);

	struct object *object =
		objects_add_pages(page_memory_of(page), call->size % ORDER_LIMIT, caller);
	if (object)
		object->allocated = stacks_keep(&stack);
	pthread_mutex_unlock(&checker.lock);
}

static void finish(struct cpu *cpu, const struct pending *call, bool is_nested)
{
	const enum wire_hook_kind kind = call->kind;

	if (call->fails)
		cpu->registers[ARCH_RESULT] = 0;
	else if (kind == HOOK_KMALLOC || kind == HOOK_CACHE_ALLOC || kind == HOOK_VMALLOC)
		track(cpu, call, is_nested);
	else if (kind == HOOK_PAGES && checker_has(WIRE_CHECK_LEAKS))
		track_pages(cpu, call, is_nested);
	else if (kind == HOOK_CACHE_ALLOC_BULK && (uint32_t)cpu->registers[ARCH_RESULT])
		forget_each(call->array, call->size);
}

/* After a tail call, several end at once. */
void allocators_return(struct cpu *cpu, struct context *context, uint64_t address)
{
	const uint64_t slot = cpu->registers[ARCH_STACK_POINTER] - sizeof(slot);

	while (context->depth && context->calls[context->depth - 1].slot <= slot) {
		const struct pending *call = &context->calls[context->depth - 1];
		const bool has_returned =
			call->slot == slot && call->returns_to == (uint32_t)address;

		if (call->fails && call->slot == slot && !has_returned)
			return;
		context->depth--;
		if (has_returned)
			finish(cpu, call, context->depth);
	}
}
