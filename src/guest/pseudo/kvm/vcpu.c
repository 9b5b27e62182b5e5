#include "guest/pseudo/kvm/vcpu.h"

#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define VCPU_CODE_SELECTOR 8
#define VCPU_DATA_SELECTOR 16
#define VCPU_USER_SELECTORS 16 /* how far ring 3's lie after those */
#define VCPU_TSS_SELECTOR 40

#define VCPU_PAGE_OPEN 7 /* present, writable, and for ring 3 too */
#define VCPU_PAGE_LARGE 0x80

static void vcpu_put(char *memory, unsigned address, uint64_t value, size_t size)
{
	memcpy(memory + address, &value, size);
}

static struct kvm_segment vcpu_segment(bool is_code, unsigned bits, bool user)
{
	return (struct kvm_segment){
		.limit = UINT32_MAX,
		.selector = (is_code ? VCPU_CODE_SELECTOR : VCPU_DATA_SELECTOR) +
			    (user ? VCPU_USER_SELECTORS + 3 : 0),
		.type = is_code ? 11 : 3,
		.present = 1,
		.dpl = user ? 3 : 0,
		.db = is_code ? bits == 32 : bits != 16,
		.s = 1,
		.l = is_code && bits == 64,
		.g = 1,
	};
}

static void vcpu_write_segments(char *memory, unsigned bits)
{
	for (int i = 0; i < 4; i++) {
		const struct kvm_segment segment = vcpu_segment(i % 2, bits, i / 2);
		const uint64_t attributes = segment.type | segment.dpl << 5 | segment.l << 13 |
					    segment.db << 14 | 0x8f90;

		vcpu_put(memory, VCPU_GDT + (segment.selector & ~3), attributes << 40 | 0xffff, 8);
	}
	vcpu_put(memory, VCPU_GDT + VCPU_TSS_SELECTOR, 0x8bull << 40 | VCPU_TSS << 16 | 0x67, 8);
	/* The stack for an interrupt that comes in ring 3. */
	vcpu_put(memory, VCPU_TSS + 4, VCPU_STACK - 0x1000, 4);
	vcpu_put(memory, VCPU_TSS + 8, bits == 64 ? 0 : VCPU_DATA_SELECTOR, 4);
}

/* A fault halts, since the instruction would only fail again. Traps and interrupts return. */
static void vcpu_write_handlers(char *memory, struct vcpu_mode mode)
{
	const size_t gate_size = mode.bits == 64 ? 16 : 8;
	const uint64_t gate = mode.bits == 16 ? 0xe6 : 0xee;

	vcpu_put(memory, VCPU_HALT, 0xfdebf4, 3);                          /* hlt; jmp back */
	vcpu_put(memory, VCPU_RETURN, mode.bits == 64 ? 0xcf48 : 0xcf, 2); /* iret */
	for (unsigned vector = 0; vector < 256; vector++) {
		const uint64_t handler =
			vector && (vector <= 4 || vector >= 32) ? VCPU_RETURN : VCPU_HALT;

		vcpu_put(memory, vector * 4, handler, 4); /* for real mode */
		vcpu_put(memory, VCPU_IDT + vector * gate_size,
			 gate << 40 | VCPU_CODE_SELECTOR << 16 | handler, 8);
	}
}

static void vcpu_write_pages(char *memory)
{
	const uint64_t large = VCPU_PAGE_OPEN | VCPU_PAGE_LARGE;

	vcpu_put(memory, VCPU_PML4, VCPU_PDPT | VCPU_PAGE_OPEN, 8);
	for (uint64_t i = 0; i < 4; i++) {
		vcpu_put(memory, VCPU_PDPT + 8 * i, VCPU_DIRECTORIES + (i << 12) + VCPU_PAGE_OPEN,
			 8);
		vcpu_put(memory, VCPU_PAE_PDPT + 8 * i, VCPU_DIRECTORIES + (i << 12) + 1, 8);
	}
	for (uint64_t i = 0; i < 2048; i++)
		vcpu_put(memory, VCPU_DIRECTORIES + 8 * i, i << 21 | large, 8);
	for (uint64_t i = 0; i < 1024; i++)
		vcpu_put(memory, VCPU_DIRECTORY_32 + 4 * i, i << 22 | large, 4);
}

void vcpu_write_tables(char *memory, struct vcpu_mode mode)
{
	memset(memory, 0, VCPU_TABLES_END);
	vcpu_write_segments(memory, mode.bits);
	vcpu_write_handlers(memory, mode);
	vcpu_write_pages(memory);
}

int vcpu_add_memory(int machine, unsigned slot, uint64_t address, uint64_t size, char *memory,
		    unsigned flags)
{
	const struct kvm_userspace_memory_region region = { slot, flags, address, size,
							    (uintptr_t)memory };

	return ioctl(machine, KVM_SET_USER_MEMORY_REGION, &region);
}

static void vcpu_give_features(int fd)
{
	union {
		struct kvm_cpuid2 list;
		char room[sizeof(struct kvm_cpuid2) + 256 * sizeof(struct kvm_cpuid_entry2)];
	} features = { .list.nent = 256 };
	int kvm = open("/dev/kvm", O_RDWR);

	if (!ioctl(kvm, KVM_GET_SUPPORTED_CPUID, &features))
		ioctl(fd, KVM_SET_CPUID2, &features);
	close(kvm);
}

static void vcpu_protect(struct kvm_sregs *sregs, struct vcpu_mode mode)
{
	const bool is_long = mode.bits == 64;
	/* Intel's needs it to be busy. QEMU, which emulates AMD's, aborts if it is. */
	const unsigned tss_type = __builtin_cpu_is("intel") ? 11 : 9;

	sregs->gdt = (struct kvm_dtable){ .base = VCPU_GDT, .limit = VCPU_TSS_SELECTOR + 15 };
	sregs->idt = (struct kvm_dtable){ .base = VCPU_IDT, .limit = 0xfff };
	sregs->tr = (struct kvm_segment){ .base = VCPU_TSS,
					  .limit = 0x67,
					  .selector = VCPU_TSS_SELECTOR,
					  .type = tss_type,
					  .present = 1 };
	sregs->cr0 |= mode.paging ? 0x80000001 : 1; /* PG, PE */
	sregs->cr4 = 0x610 | (mode.pae ? 0x20 : 0); /* SSE, large pages; PAE */
	sregs->efer = is_long ? 0x501 : 0;          /* LMA, LME, SCE */
	sregs->cr3 = is_long ? VCPU_PML4 : mode.pae ? VCPU_PAE_PDPT : VCPU_DIRECTORY_32;
}

int vcpu_prepare(int fd, struct vcpu_mode mode, struct vcpu_state *state)
{
	struct kvm_sregs *sregs = &state->sregs;

	if (ioctl(fd, KVM_GET_SREGS, sregs))
		return -1;
	vcpu_give_features(fd);
	/* Interrupts are on, and ring 3 may use ports. */
	state->regs = (struct kvm_regs){ .rip = VCPU_TEXT,
					 .rsp = VCPU_STACK,
					 .rflags = mode.virtual_8086 ? 0x23202 : 0x3202 };
	sregs->cs = vcpu_segment(true, mode.bits, mode.user);
	sregs->ds = vcpu_segment(false, mode.bits, mode.user);
	if (mode.is_protected)
		vcpu_protect(sregs, mode);
	if (!mode.is_protected || mode.virtual_8086)
		sregs->cs = sregs->ds = (struct kvm_segment){ .limit = 0xffff,
							      .type = 3,
							      .present = 1,
							      .dpl = mode.virtual_8086 * 3,
							      .s = 1 };
	sregs->es = sregs->fs = sregs->gs = sregs->ss = sregs->ds;
	return 0;
}

int vcpu_load(int fd, const struct vcpu_state *state)
{
	return ioctl(fd, KVM_SET_SREGS, &state->sregs) ?: ioctl(fd, KVM_SET_REGS, &state->regs);
}
