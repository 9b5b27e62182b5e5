/*
 * A QEMU plugin that checks the chosen code of a kernel which was not built for that. This file
 * decides which callbacks each block gets; docs/checks.md says what comes of them.
 */
#include "plugin/checks/allocators.h"
#include "plugin/checks/heap.h"
#include "plugin/checks/leaks.h"
#include "plugin/checks/races.h"
#include "plugin/checks/stacks.h"

#define LARGEST_TASK (64u << 10)
#define MODULE_NAME_OFFSET 24 /* in struct module, after its state and its list */

struct checker checker;
QEMU_EXPORT int qemu_plugin_version = PLUGIN_API;

static void give_up(void)
{
	wire_store(&checker.host->enabled, 0);
	wire_store(&checker.host->state, WIRE_PLUGIN_FAILED);
}

static inline struct cpu *enter(unsigned index, uint64_t *registers)
{
	struct cpu *cpu = &checker.cpus[index];

	cpu->registers = registers;
	cpu->frees_seen = wire_load(&checker.heap->frees);
	return cpu;
}

static inline void see_return(struct cpu *cpu, uint64_t address)
{
	struct context *context = context_at(cpu->registers[ARCH_STACK_POINTER] - sizeof(address));

	stacks_wipe(cpu, address);
	if (context)
		allocators_return(cpu, context, address);
}

/* The hot path: runs after every call in the kernel. */
static void on_return(unsigned index, void *address)
{
	see_return(enter(index, ARCH_REGISTERS_OF_CALLER()), (uintptr_t)address);
}

static void on_chosen_return(unsigned index, void *address)
{
	struct cpu *cpu = enter(index, ARCH_REGISTERS_OF_CALLER());

	see_return(cpu, (uintptr_t)address);
	races_see(cpu, (uintptr_t)address, 0, false);
	cpu->frees_seen = wire_load(&checker.heap->frees);
}

static void check_copy(struct cpu *cpu, const struct wire_hook *hook)
{
	const uint64_t *returns_to = memory_of_stack(cpu, cpu->registers[ARCH_STACK_POINTER]);
	struct access access = { .size = *arch_argument(cpu->registers, hook->size),
				 .is_chosen = returns_to && is_chosen(*returns_to) };

	for (int is_write = 0; is_write < 2 && access.size; is_write++) {
		const unsigned number = is_write ? hook->object : hook->other;

		access.address = number ? *arch_argument(cpu->registers, number) : 0;
		access.is_write = is_write;
		heap_check_access(cpu, &access);
	}
}

static void see_load(uint64_t module)
{
	checker.loading = module;
	if (wire_load(&checker.host->has_workers))
		wire_store(&checker.host->loads_module, true);
}

static void see_initcall(uint64_t function)
{
	struct wire_checks *host = checker.host;
	struct wire_load load = { .init_function = function };

	if (!wire_load(&host->loads_module) || !memory_read(checker.loading + MODULE_NAME_OFFSET,
							    load.module, sizeof(load.module) - 1))
		return;
	host->loads[host->load_count % WIRE_MAX_LOADS] = load;
	wire_store(&host->load_count, host->load_count + 1);
}

static void on_hook(unsigned index, void *data)
{
	struct cpu *cpu = enter(index, ARCH_REGISTERS_OF_CALLER());
	const struct wire_zone *function = data;
	const struct wire_hook *hook = &wire_hooks[function->location];

	cpu->hook = function->address;
	if (hook->kind < HOOK_COPY)
		allocators_enter(cpu, hook);
	else if (hook->kind == HOOK_COPY && checker_has(WIRE_CHECK_HEAP))
		check_copy(cpu, hook);
	else if (hook->kind == HOOK_SPIN || (hook->kind == HOOK_SLEEP && cpu_caller(cpu)))
		races_release_all();
	else if (hook->kind == HOOK_LOAD_MODULE)
		see_load(*arch_argument(cpu->registers, hook->object));
	else if (hook->kind == HOOK_INITCALL)
		see_initcall(*arch_argument(cpu->registers, hook->object));
}

static void see_access(unsigned index, uint32_t info, uint64_t address, uint64_t instruction,
		       bool is_of_chosen)
{
	struct cpu *cpu = &checker.cpus[index];
	const struct access access = { address, 1u << qemu_plugin_mem_size_shift(info), instruction,
				       qemu_plugin_mem_is_store(info), is_of_chosen };

	if (!cpu->registers || (address ^ cpu->stack) < ARCH_STACK_SIZE)
		return;
	if (checker_has(WIRE_CHECK_HEAP))
		heap_check_access(cpu, &access);
	if (is_of_chosen)
		races_see(cpu, instruction, address, access.is_write);
	cpu->frees_seen = wire_load(&checker.heap->frees);
}

static void on_chosen_access(unsigned index, uint32_t info, uint64_t address, void *instruction)
{
	see_access(index, info, address, (uintptr_t)instruction, true);
}

static void on_string_access(unsigned index, uint32_t info, uint64_t address, void *instruction)
{
	see_access(index, info, address, (uintptr_t)instruction, false);
}

/* Its second argument is the next task, which shows whether the registers are where we look. */
static void on_switch(unsigned index, uint32_t info __attribute__((unused)), uint64_t task,
		      void *data __attribute__((unused)))
{
	struct cpu *cpu = &checker.cpus[index];

	if (cpu->registers && task - *arch_argument(cpu->registers, 2) > LARGEST_TASK)
		give_up();
	cpu->task = task;
	cpu->stack = memory_word(task);
	cpu->stack_page = 0;
	cpu->thread = NULL;
	for (unsigned i = 0; i < wire_load(&checker.thread_limit); i++)
		if (checker.threads[i].task == task)
			cpu->thread = &checker.threads[i];
}

/* A new worker may get the memory of a task that died in a call, and so its name. */
static void begin_call(struct cpu *cpu, unsigned index, union wire_order order)
{
	struct thread *thread = &checker.threads[index];

	pthread_mutex_lock(&checker.lock);
	for (unsigned i = 0; i < checker.thread_limit; i++)
		if (checker.threads[i].task == cpu->task)
			checker.threads[i].task = 0;
	if (index >= checker.thread_limit)
		wire_store(&checker.thread_limit, index + 1);
	pthread_mutex_unlock(&checker.lock);
	if (!checker_has(WIRE_CHECK_RACES))
		order.hold = order.finds_races = 0;
	thread->task = cpu->task;
	thread->order = order;
	thread->checked.word = 0;
	races_begin_call(thread);
	cpu->thread = thread;
}

static bool end_job(struct thread *thread)
{
	struct wire_checks *host = checker.host;

	pthread_mutex_lock(&checker.lock);
	if (checker_has(WIRE_CHECK_HEAP))
		heap_end_job();

	const bool has_grown = checker_has(WIRE_CHECK_LEAKS) && leaks_end_job();
	const uint32_t job = checker.heap->jobs++;
	if (job != checker.failed_in)
		host->failed.frames[0] = 0;
	if (job != checker.held_in)
		host->held.frames[0] = 0;
	pthread_mutex_unlock(&checker.lock);
	thread->previous.count = 0;
	return has_grown;
}

static void on_event(unsigned cpu_index, void *data __attribute__((unused)))
{
	struct cpu *cpu = enter(cpu_index, ARCH_REGISTERS_OF_CALLER());
	const unsigned index = *arch_argument(cpu->registers, 2) % WIRE_MAX_THREADS;
	struct thread *thread = &checker.threads[index];
	uint64_t *answer = &cpu->registers[ARCH_RESULT];

	switch (*arch_argument(cpu->registers, 1)) {
	case WIRE_BEGIN_CALL:
		begin_call(cpu, index,
			   (union wire_order){ .word = *arch_argument(cpu->registers, 3) });
		break;
	case WIRE_END_CALL:
		races_end_call(thread);
		thread->task = 0;
		cpu->thread = NULL;
		*answer = thread->checked.word;
		break;
	case WIRE_IS_HELD:
		*answer = wire_load(&thread->is_held);
		break;
	case WIRE_RELEASE:
		wire_store(&thread->is_released, true);
		break;
	case WIRE_END_JOB:
		*answer = end_job(thread);
		break;
	default:
		break;
	}
}

static void hook_accesses(struct qemu_insn *insn, const struct wire_zone *hook)
{
	const uint64_t address = qemu_plugin_insn_vaddr(insn);
	const size_t size = qemu_plugin_insn_size(insn);
	const bool is_of_chosen = is_chosen(address);
	uint8_t bytes[ARCH_LONGEST_INSN];

	if (!is_of_chosen && (!hook || hook->kind != HOOK_STRING))
		return;
	qemu_read_insn(insn, bytes, size);
	if (arch_may_share_memory(bytes, size))
		qemu_plugin_register_vcpu_mem_cb(
			insn, is_of_chosen ? on_chosen_access : on_string_access, QEMU_NO_REGISTERS,
			QEMU_READS_AND_WRITES, (void *)address);
}

static bool has_memory(const struct qemu_insn *insn)
{
	const struct wire_zone *text = &checker.host->text;

	if (wire_load(&checker.ram) || qemu_plugin_insn_vaddr(insn) - text->address >= text->size)
		return checker.ram;
	pthread_mutex_lock(&checker.lock);
	if (!checker.ram && !memory_find(insn))
		give_up();
	pthread_mutex_unlock(&checker.lock);
	return checker.ram;
}

static void on_translate(QEMU_PARAMETERS(struct qemu_block *block))
{
	const struct wire_checks *host = checker.host;
	const uint64_t address = qemu_plugin_tb_vaddr(block);
	const struct wire_zone *hook = wire_zone_find(host->hooks, host->hook_count, address);
	struct qemu_insn *before = NULL, *first = qemu_plugin_tb_get_insn(block, 0);

	if (wire_load(&host->state) == WIRE_PLUGIN_FAILED || !has_memory(first))
		return;
	if (address < ARCH_KERNEL_START) {
		if (insn_is(first, ARCH_INSN_EVENT))
			qemu_plugin_register_vcpu_tb_exec_cb(block, on_event, QEMU_NO_REGISTERS,
							     NULL);
		return;
	}
	if (stacks_is_return_address(address))
		qemu_plugin_register_vcpu_tb_exec_cb(
			block, is_chosen(address) ? on_chosen_return : on_return, QEMU_NO_REGISTERS,
			(void *)address);
	if (hook && hook->address == address && hook->kind != HOOK_STRING)
		qemu_plugin_register_vcpu_tb_exec_cb(block, on_hook, QEMU_NO_REGISTERS,
						     (void *)hook);
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_insn *insn = qemu_plugin_tb_get_insn(block, i);

		if (insn_switches_task(before, insn))
			qemu_plugin_register_vcpu_mem_cb(insn, on_switch, QEMU_NO_REGISTERS,
							 QEMU_READS_AND_WRITES, NULL);
		else
			hook_accesses(insn, hook);
		before = insn;
	}
}

static void on_wake(QEMU_PARAMETERS(unsigned cpu));

static void come_on(void)
{
	struct wire_checks *host = checker.host;

	for (uint32_t i = 0; i < host->hook_count; i++)
		if (!strcmp(wire_hooks[host->hooks[i].location].name, "kfree"))
			checker.kfree = host->hooks[i].address;
	qemu_plugin_register_vcpu_tb_trans_cb(checker.id, QEMU_CALLBACK(on_translate, NULL));
	wire_store(&host->state, WIRE_PLUGIN_ON);
}

/* A reset drops every callback too. */
static void on_reset(QEMU_RESET_PARAMETERS)
{
	qemu_plugin_register_vcpu_resume_cb(checker.id, QEMU_CALLBACK(on_wake, NULL));
	come_on();
}

/* A reset drops every translated block, but only if a vCPU's thread asks for it. */
static void on_wake(QEMU_PARAMETERS(unsigned cpu __attribute__((unused))))
{
	if (wire_load(&checker.host->state) == WIRE_PLUGIN_WANTED)
		qemu_plugin_reset(checker.id, QEMU_CALLBACK(on_reset, NULL));
}

/* A restored guest must not run unseen, and shares the saved heap with others. */
QEMU_EXPORT int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int argc,
				    char **argv)
{
	const int error = check_install(info, argc, 2);

	if (error || !argc)
		return error;
	checker.id = id;
	checker.host =
		map_argument(argv[0], sizeof(*checker.host), PROT_READ | PROT_WRITE, MAP_SHARED);

	const bool is_restored = checker.host && checker.host->state == WIRE_PLUGIN_ON;
	checker.heap = map_argument(argv[1], sizeof(*checker.heap), PROT_READ | PROT_WRITE,
				    is_restored ? MAP_PRIVATE : MAP_SHARED);
	if (!checker.host || !checker.heap)
		return -EBADF;
	pthread_mutex_init(&checker.lock, NULL);
	qemu_plugin_register_vcpu_resume_cb(id, QEMU_CALLBACK(on_wake, NULL));
	if (is_restored)
		come_on();
	return 0;
}
