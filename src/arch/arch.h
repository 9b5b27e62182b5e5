/*
 * All that the host needs to know of the processor's architecture: one struct of facts and a few
 * functions, which each architecture's folder supplies. Code that cannot link this library has a
 * header of its own: guest.h for the agent, plugin.h for the QEMU plugin and bpf.h for eBPF.
 */
#pragma once
#include "arch/names.h"

#include <elf.h>

/* Every list of strings below ends with NULL. */

struct arch_abi {
	uint32_t audit_arch;      /* what seccomp and ptrace call it; two ABIs may share one */
	const char *catalog_name; /* in descriptions and .const files; NULL if guests lack it */
	const char *oci_name;
};

struct arch_boot {
	const char *source_kconfig; /* a file that marks a kernel's source folder */
	const char *image_name;     /* of the image, and of its make target */
	const char *image_in_build; /* its path in a build folder, with a leading slash */
	const char *arguments;      /* for every guest's kernel */
	const char *kvm_arguments, *tcg_arguments; /* and more for each accelerator */
	unsigned longest_command_line;
	const char *console_path;
	const char *console_needs, *compat_needs; /* the kernel options that these take */
};

/* Firmware that counts for some milliseconds on real hardware, and then makes QEMU exit. */
struct arch_firmware {
	size_t rom_size, entry_offset;
	const uint8_t *code;
	size_t code_size, counting_size; /* without the first @counting_size bytes it only exits */
	const char *exit_device;
	int exit_status;
};

struct arch_qemu {
	const char *program, *debian_package;
	const char *const *tcg_arguments, *const *kvm_arguments; /* the machine and processor */
	struct arch_firmware firmware;
	/*
	 * With several processors, the emulator may run a breakpoint that the kernel has just
	 * patched away. This is the kind of that report, and a pattern for its "Code:" line.
	 */
	const char *stray_breakpoint_kind, *stray_breakpoint_code;
};

/* Prefixes of the kernel's symbols, for the plugin. The first list with a match decides. */
struct arch_symbols {
	const char *const *interrupt_entries, *const *exception_entries, *const *uncounted;
};

/* A direct call, and two instructions of the same size that do nothing. */
struct arch_call {
	unsigned size;
	const char *no_op, *jump_to_next;
};

/* The offsets are into the registers that a kprobe's eBPF program gets. */
struct arch_kprobe {
	const int *argument_offsets;
	unsigned argument_count; /* later ones are on the stack, a word each */
	int stack_pointer_offset;
	unsigned return_address_size; /* that a call pushes */
};

extern const struct arch_info {
	const char *name; /* in messages */
	const char *debian_name;
	unsigned elf_machine;
	struct arch_abi abis[ABI_COUNT];
	unsigned last_call_of_linux_3_2;
	unsigned first_recent_call;       /* libc's headers may lack it, and the later ones */
	unsigned compat_vdso_saved_words; /* that the vDSO pushes before it makes a call */
	struct arch_boot boot;
	struct arch_qemu qemu;
	struct arch_symbols symbols;
	struct arch_call call;
	struct arch_kprobe kprobe;
} arch_info;

/* Booting. */

struct arch_image {
	size_t version_offset, version_room;
	size_t kernel_offset, kernel_size; /* of an ELF file, which may be compressed */
	uint64_t least_memory;             /* that it takes to start at all */
};

/* Reads the header of a boot image. Returns NULL, or what is wrong with it and what to do. */
const char *arch_read_image(const void *data, size_t size, struct arch_image *image);

/* Whether QEMU can start a kernel's ELF file directly, given its section .notes. */
bool arch_has_direct_entry(const void *notes, size_t size);

/* Whether this machine's processor offers what KVM needs. */
bool arch_has_virtualisation(void);

/* Machine code. */

enum arch_flow {
	FLOW_NEXT,
	FLOW_PATCHABLE, /* a no-op of the kind that the kernel may turn into a jump */
	FLOW_CALL,      /* this and the next two have a distance */
	FLOW_JUMP,
	FLOW_BRANCH,
	FLOW_LEAVE,  /* a return, or a jump through a pointer */
	FLOW_TRAP,   /* an undefined instruction, after which a WARN goes on */
	FLOW_FILLER, /* padding that is never run */
};

enum arch_role {
	CONSTANT_UNUSED,
	CONSTANT_COMPARED,
	CONSTANT_LOADED, /* into a register */
};

struct arch_instruction {
	unsigned size;
	enum arch_flow flow;
	int32_t distance;     /* to the target, from the instruction's end */
	bool is_unrelocated;  /* it has no target until the module loader fills one in */
	uint32_t low_address; /* the low half of the address that it takes, if it takes one */

	enum arch_role role;
	uint64_t value;      /* with a role: the one in the instruction, sign-extended */
	unsigned value_size; /* of what that is used as; 0 if there is none */
};

/* False if it is invalid, cut short, or of a kind that compiled kernel code does without. */
bool arch_decode(const uint8_t *code, size_t size, struct arch_instruction *instruction);

struct arch_relocation {
	uint64_t end;   /* of the instruction that it fills in, as an offset in its section */
	int64_t addend; /* from its symbol to the instruction's target */
};

struct arch_relocation arch_read_relocation(const Elf64_Rela *entry);

/*
 * Where a kernel function gets its argument @index, given the @sizes of those up to it: the index
 * of a register or, from arch_info.kprobe.argument_count on, of a word on the stack.
 */
unsigned arch_argument_place(uint64_t result_size, const uint64_t *sizes, size_t index);

/* A thread that ptrace has stopped. On failure, these set errno. */

bool arch_get_registers(int tid, struct registers *registers);
bool arch_skip_call(int tid); /* at the call's entry */
bool arch_set_result(int tid, int64_t result);

/* Puts the registers in DWARF's order, and returns how many there are. */
unsigned arch_dwarf_registers(const struct registers *registers,
			      uint64_t ordered[ARCH_DWARF_REGISTERS]);
