#include "trace/stack/unwind.h"

#include "arch/arch.h"
#include "trace/stack/symbols.h"

#include <stdlib.h>
#include <string.h>

#define MOST_FRAMES 64
#define ANY_THREAD 1

struct unwinding {
	const struct snapshot *snapshot;
	struct registers first; /* of the frame that libdw starts from */
	GArray *addresses;
};

static const struct mapping *mapping_at(const struct snapshot *snapshot, uint64_t address)
{
	for (unsigned i = 0; i < snapshot->mappings->len; i++) {
		const struct mapping *mapping =
			&g_array_index(snapshot->mappings, struct mapping, i);

		if (address >= mapping->start && address < mapping->end)
			return mapping;
	}
	return NULL;
}

static uint64_t bias_of(const struct mapping *mapping)
{
	return mapping->module ? mapping->start - module_address(mapping->module, mapping->offset)
			       : 0;
}

/* What points at no code ends the stack: the unwinder has lost its way. */
static bool add_address(struct unwinding *unwinding, uint64_t address)
{
	const struct mapping *mapping = mapping_at(unwinding->snapshot, address);

	if (mapping)
		g_array_append_vals(
			unwinding->addresses,
			&(struct return_address){ mapping->module, address - bias_of(mapping) }, 1);
	return mapping && unwinding->addresses->len < MOST_FRAMES;
}

static bool read_word(G_GNUC_UNUSED Dwfl *session, Dwarf_Addr address, Dwarf_Word *word, void *data)
{
	const struct snapshot *snapshot = ((struct unwinding *)data)->snapshot;
	size_t size = registers_word_size(&snapshot->registers);
	const void *bytes =
		g_bytes_get_region(snapshot->memory, size, address - snapshot->registers.sp, 1);

	*word = 0;
	if (bytes)
		memcpy(word, bytes, size);
	return bytes;
}

static pid_t next_thread(G_GNUC_UNUSED Dwfl *session, void *data, void **thread_data)
{
	bool first = !*thread_data;

	*thread_data = data;
	return first ? ANY_THREAD : 0;
}

static bool set_registers(Dwfl_Thread *thread, void *data)
{
	uint64_t ordered[ARCH_DWARF_REGISTERS];
	unsigned count = arch_dwarf_registers(&((struct unwinding *)data)->first, ordered);

	return dwfl_thread_state_registers(thread, 0, count, ordered);
}

static int visit_frame(Dwfl_Frame *frame, void *data)
{
	Dwarf_Addr address;

	return dwfl_frame_pc(frame, &address, NULL) && add_address(data, address) ? DWARF_CB_OK
										  : DWARF_CB_ABORT;
}

static bool has_frame_information(Dwfl *session, uint64_t address)
{
	Dwfl_Module *module = dwfl_addrmodule(session, address);
	g_autofree Dwarf_Frame *frame = NULL;
	Dwarf_Addr bias = 0;
	Dwarf_CFI *table = dwfl_module_eh_cfi(module, &bias);

	return table && !dwarf_cfi_addrframe(table, address - bias, &frame);
}

/*
 * A stub in assembly, such as libc's clone, may have no call frame information at its call. It has
 * no frame either, so going by the frame pointer would lose its caller.
 */
static void leave_stub(struct unwinding *unwinding)
{
	struct registers *first = &unwinding->first;
	const struct mapping *mapping = mapping_at(unwinding->snapshot, first->ip);
	uint64_t size = registers_word_size(first), caller;
	/* A 32-bit program makes its calls in the vDSO, which is no file. */
	bool in_vdso = size < sizeof(caller) && mapping && !mapping->module;
	uint64_t top = first->sp + (in_vdso ? arch_info.compat_vdso_saved_words * size : 0);

	if (!read_word(NULL, top, &caller, unwinding) || !mapping_at(unwinding->snapshot, caller))
		return;
	if (!in_vdso)
		add_address(unwinding, first->ip);
	first->ip = caller;
	first->sp = top + size;
}

GArray *unwind(const struct snapshot *snapshot)
{
	static const Dwfl_Thread_Callbacks callbacks = { .next_thread = next_thread,
							 .memory_read = read_word,
							 .set_initial_registers = set_registers };
	struct unwinding unwinding = { snapshot, snapshot->registers,
				       g_array_new(false, false, sizeof(struct return_address)) };
	g_autoptr(Dwfl) session = symbols_begin();

	for (unsigned i = 0; i < snapshot->mappings->len; i++) {
		const struct mapping *mapping =
			&g_array_index(snapshot->mappings, struct mapping, i);

		if (mapping->module)
			module_report(mapping->module, session, bias_of(mapping));
	}
	dwfl_report_end(session, NULL, NULL);
	if (!has_frame_information(session, unwinding.first.ip))
		leave_stub(&unwinding);
	/* It takes the architecture from a module, and fails if none can be read. */
	if (dwfl_attach_state(session, NULL, ANY_THREAD, &callbacks, &unwinding))
		dwfl_getthread_frames(session, ANY_THREAD, visit_frame, &unwinding);
	else
		add_address(&unwinding, unwinding.first.ip);
	return unwinding.addresses;
}
