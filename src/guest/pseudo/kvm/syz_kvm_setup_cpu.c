#include "guest/pseudo/kvm/vcpu.h"
#include "guest/pseudo/pseudo.h"

#include <sys/ioctl.h>

#define SETUP_CPU_MEMORY (24 << 12)
#define SETUP_CPU_SMBASE 0x30000 /* an SMI goes to 0x8000 after it, which is the text */

enum setup_cpu_flag {
	SETUP_CPU_PAGING = 1,
	SETUP_CPU_PAE = 2,
	SETUP_CPU_PROTECTED = 4,
	SETUP_CPU_USER = 8,
	SETUP_CPU_VIRTUAL_8086 = 16,
	SETUP_CPU_SMM = 32,
};

/* A text's kind is its bits, or 8 for real mode. */
static struct vcpu_mode setup_cpu_mode(uint64_t kind, long flags)
{
	const bool is_long = kind == 64, is_real = kind != 16 && kind != 32 && !is_long;
	const bool is_protected =
		!is_real || flags & (SETUP_CPU_PROTECTED | SETUP_CPU_VIRTUAL_8086);

	return (struct vcpu_mode){ .bits = is_real ? 16 : kind,
				   .is_protected = is_protected,
				   .paging = is_long || flags & SETUP_CPU_PAGING,
				   .pae = is_long || flags & SETUP_CPU_PAE,
				   .user = flags & SETUP_CPU_USER,
				   .virtual_8086 = is_real && flags & SETUP_CPU_VIRTUAL_8086 };
}

/* Kinds 0 to 3 flip bits of a register. 4 to 7 set the type of cs and of ds, in rings 0 and 3. */
static void setup_cpu_apply(struct vcpu_state *state, uint64_t kind, uint64_t value)
{
	struct kvm_sregs *sregs = &state->sregs;
	__u64 *const registers[] = { &sregs->cr0, &sregs->cr4, &sregs->efer, &state->regs.rflags };

	if (kind < 4)
		*registers[kind] ^= value;
	else if (kind < 8 && kind % 2 == (sregs->cs.dpl == 3))
		(kind < 6 ? &sregs->cs : &sregs->ds)->type = value & 15;
}

/*
 * Takes (machine, processor, 24 pages, text, 1, flags, options, their count). Makes the pages the
 * machine's memory, and readies the processor to run the text and then halt.
 */
long syz_kvm_setup_cpu(const long *args)
{
	const int machine = args[0], processor = args[1];
	const size_t option_count = (unsigned long)args[7] < 2 ? args[7] : 2;
	char *memory = (char *)args[2];
	struct {
		uint64_t kind, address, size;
	} text;
	uint64_t options[2][2];
	struct vcpu_state state;

	if (pseudo_read(&text, args[3], sizeof(text)) ||
	    pseudo_read(options, args[6], option_count * sizeof(*options)))
		return -1;

	const struct vcpu_mode mode = setup_cpu_mode(text.kind, args[5]);
	const size_t size = text.size < 4096 ? text.size : 4096;

	if (vcpu_prepare(processor, mode, &state) ||
	    !pseudo_can_reach(args[2], SETUP_CPU_MEMORY, true))
		return -1;
	vcpu_write_tables(memory, mode);
	if (pseudo_read(memory + VCPU_TEXT, text.address, size))
		return -1;
	memcpy(memory + VCPU_TEXT + size, memory + VCPU_HALT, 3);

	/* These fail if the program has memory there already, which will do as well. */
	vcpu_add_memory(machine, 0, 0, SETUP_CPU_MEMORY, memory, 0);
	vcpu_add_memory(machine, 1 << 16, SETUP_CPU_SMBASE, SETUP_CPU_MEMORY, memory, 0);
	for (size_t i = 0; i < option_count; i++)
		setup_cpu_apply(&state, options[i][0], options[i][1]);
	if (vcpu_load(processor, &state))
		return -1;
	return args[5] & SETUP_CPU_SMM ? ioctl(processor, KVM_SMI, 0) : 0;
}
