#include "repro/debugger.h"

#include "arch/abi.h"
#include "arch/debugger.h"
#include "base/autoclose.h"
#include "base/failure.h"
#include "vm/checks/findings.h"
#include "vm/qemu/gdb_stub.h"
#include "vm/transport/agent.h"

#include <elf.h>
#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

#define POLL_US 100000
#define INTERRUPT_US 200000 /* for QEMU to ask the processor that a check has halted to stop */
#define REPORT_MS 3000      /* from a report's first line to its stack */
#define NOWHERE (UINT64_C(1) << 48) /* its multiples are no addresses */

/* Each report goes through one of these. The first gets the registers of the fault. */
static const char *const reporters[] = { "__show_regs", "dump_stack_lvl", "dump_stack", "panic" };

struct debugger {
	struct machine *machine;
	int listening;
	GString *script;
	GPtrArray *files; /* of struct region; the script comes last */
	struct guest *guest;
};

static char *path_of(const struct region *file)
{
	return g_strdup_printf("/proc/%d/fd/%d", getpid(), file->fd);
}

/* A copy, since the original may be compressed or in a package, or have any name. */
static bool add_file(struct debugger *debugger, const char *command, GBytes *bytes, GError **err)
{
	struct region *file =
		region_new_with(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), err);
	g_autofree char *path = file ? path_of(file) : NULL;

	if (!file)
		return false;
	g_ptr_array_add(debugger->files, file);
	g_string_append_printf(debugger->script, "\n%s %s", command, path);
	return true;
}

/* The copy gets the addresses of its sections, since gdb misplaces variables if it is only told. */
static bool add_module(struct debugger *debugger, struct instance *instance,
		       const struct module *module, GError **err)
{
	size_t size;
	const void *original = g_bytes_get_data(module->bytes, &size);
	g_autofree uint8_t *copy = g_memdup2(original, size);
	const Elf64_Ehdr *header = (const void *)copy;
	struct object_section section;

	if (!machine_has_loaded(debugger->machine, module->name))
		return true;
	for (size_t i = 1; object_section(module->object, i, &section) &&
			   header->e_shoff + (i + 1) * sizeof(Elf64_Shdr) <= size;
	     i++) {
		g_autofree char *path =
			g_strdup_printf("/sys/module/%s/sections/%s", module->name, section.name);
		/* Init code is gone, and other code may have its place. */
		g_autofree char *text =
			g_regex_match_simple("^\\.(text|exit|data|rodata|bss)[\\w.]*$",
					     section.name, 0, 0)
				? agent_read_file(instance, path, "\n", err)
				: g_strdup("");

		if (!text)
			return false;

		const uint64_t address = g_ascii_strtoull(text, NULL, 16) ?: NOWHERE * i;
		uint8_t *entry = copy + header->e_shoff + i * sizeof(Elf64_Shdr);
		if (*text || g_str_has_prefix(section.name, ".init"))
			memcpy(entry + offsetof(Elf64_Shdr, sh_addr), &address, sizeof(address));
	}

	g_autoptr(GBytes) placed = g_bytes_new_static(copy, size);
	return add_file(debugger, "add-symbol-file", placed, err);
}

struct debugger *debugger_new(struct machine *machine, int listening, const char *address,
			      GError **err)
{
	const struct machine_spec *spec = machine_spec(machine);
	g_autoptr(Debugger) debugger = g_new(struct debugger, 1);
	g_autoptr(Instance) instance = machine_boot(machine, err);

	*debugger = (struct debugger){
		machine, listening,
		g_string_new("set confirm off\nset architecture " ARCH_GDB_NAME),
		.files = g_ptr_array_new_with_free_func((GDestroyNotify)region_free)
	};
	if (!instance || (spec->kernel->vmlinux &&
			  !add_file(debugger, "file", object_bytes(spec->kernel->vmlinux), err)))
		return NULL;
	for (size_t i = 0; i < spec->modules->len; i++)
		if (!add_module(debugger, instance, spec->modules->pdata[i], err))
			return NULL;
	g_string_append_printf(debugger->script, "\nset confirm on\ntarget remote %s\n", address);
	return g_steal_pointer(&debugger);
}

void debugger_free(struct debugger *debugger)
{
	if (!debugger)
		return;
	guest_free(debugger->guest);
	g_ptr_array_unref(debugger->files);
	g_string_free(debugger->script, true);
	g_free(debugger);
}

/* @kind is Z to set them, and z to clear them. */
static void set_breakpoints(const struct debugger *debugger, int stub, char kind)
{
	for (size_t i = 0; i < G_N_ELEMENTS(reporters); i++) {
		const uint64_t address =
			textmap_find(machine_facts(debugger->machine)->textmap, reporters[i]);

		if (address)
			g_free(gdb_stub_ask(stub, "%c1,%" PRIx64 ",1", kind, address));
	}
}

/* An oops or a warning has saved the registers, and so the processor can be put back there. */
static int rewind_trap(const struct debugger *debugger, int stub)
{
	const int cpu = gdb_stub_await_stop(stub);
	struct arch_gdb_registers registers;
	struct pt_regs saved;

	if (cpu < 0 || !gdb_stub_read(stub, "g", &registers, sizeof(registers)))
		return -1;
	if (registers.pc != textmap_find(machine_facts(debugger->machine)->textmap, *reporters))
		return cpu;

	g_autofree char *request =
		g_strdup_printf("m%" PRIx64 ",%zx", registers.first_argument, sizeof(saved));
	if (!gdb_stub_read(stub, request, &saved, sizeof(saved)))
		return -1;
	registers = arch_registers_of_trap(&saved);
	return registers.pc < ARCH_KERNEL_START ||
			       gdb_stub_write(stub, "G", &registers, sizeof(registers))
		       ? cpu
		       : -1;
}

/* For a finding that is not the kernel's own. A check has saved the registers too. */
static int stop_after_finding(struct wire_checks *checks, int stub)
{
	const struct wire_finding *finding = checks ? &checks->finding : NULL;

	gdb_stub_interrupt(stub);
	g_usleep(INTERRUPT_US);
	if (checks)
		wire_store(&checks->halts, false);

	const int cpu = gdb_stub_await_stop(stub);
	if (cpu < 0 || !finding || !finding->kind || !finding->pc)
		return cpu;

	const struct arch_gdb_registers registers =
		arch_registers_of_plugin(finding->registers, finding->pc);
	g_free(gdb_stub_ask(stub, "Hg%x", finding->cpu + 1));
	return gdb_stub_write(stub, "G", &registers, sizeof(registers)) ? (int)finding->cpu : -1;
}

bool debugger_run(struct debugger *debugger, const struct script *script, bool *has_stopped,
		  GError **err)
{
	g_autoptr(Guest) guest =
		guest_start(debugger->machine,
			    &(struct guest_plan){ .replays = true, .is_debugged = true }, err);
	autoclose int stub =
		guest ? gdb_stub_open(guest_instance(guest), debugger->listening, err) : -1;
	g_auto(Outcome) outcome = { 0 };

	if (stub < 0)
		return false;
	set_breakpoints(debugger, stub, 'Z');
	if (gdb_stub_continue(stub) &&
	    !replay_script_in(guest, debugger->machine, script, stub, &outcome, err))
		return false;

	const bool has_trapped =
		poll(&(struct pollfd){ stub, POLLIN, 0 }, 1,
		     outcome.report && !findings_check_of(outcome.report->title) ? REPORT_MS : 0) >
		0;
	if (!(*has_stopped = has_trapped || outcome.report))
		return true;

	const int cpu = has_trapped ? rewind_trap(debugger, stub)
				    : stop_after_finding(guest_instance(guest)->checks, stub);
	if (cpu < 0)
		return fail(err, FAILURE_CANNOT_RUN, "the guest could not be stopped at its fault");
	set_breakpoints(debugger, stub, 'z');
	g_string_append_printf(debugger->script, "thread %d\n", cpu + 1);

	struct region *file = region_new_with(debugger->script->str, debugger->script->len, err);
	if (file)
		g_ptr_array_add(debugger->files, file);
	debugger->guest = g_steal_pointer(&guest);
	return file;
}

char *debugger_script_path(const struct debugger *debugger)
{
	return path_of(debugger->files->pdata[debugger->files->len - 1]);
}

void debugger_wait(struct debugger *debugger)
{
	while (qemu_poll(guest_instance(debugger->guest)->qemu, POLL_US))
		continue;
}
