#include "guest/pseudo/kvm/syzos.h"
#include "guest/pseudo/pseudo.h"

/* Takes (machine, 1024 pages), and makes the pages its memory. Returns a handle for it. */
long syz_kvm_setup_syzos_vm(const long *args)
{
	/* push rax; mov rax, -2; mov [SYZOS_REPORT], rax; pop rax; iretq */
	static const char handler[] = "\x50\x48\xc7\xc0\xfe\xff\xff\xff"
				      "\x48\x89\x04\x25\x00\x01\x04\x00\x58\x48\xcf";
	const uint64_t hole = SYZOS_REPORT & ~0xfff, logged = hole + 0x1000, rest = hole + 0x10000;
	const int machine = args[0];
	char *memory = (char *)args[1];

	if (vcpu_add_memory(machine, 0, 0, hole, memory, 0) ||
	    vcpu_add_memory(machine, 1, logged, rest - logged, memory + logged,
			    KVM_MEM_LOG_DIRTY_PAGES) ||
	    vcpu_add_memory(machine, 2, rest, SYZOS_SIZE - rest, memory + rest, 0) ||
	    !pseudo_can_reach(args[1], VCPU_TABLES_END, true))
		return -1;
	vcpu_write_tables(memory, SYZOS_MODE);
	memcpy(memory + SYZOS_REPORTING_HANDLER, handler, sizeof(handler));
	return syzos_add(machine, memory);
}
