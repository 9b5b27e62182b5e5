/* Puts a KVM guest's x86 processor into a mode, with the tables in memory that the mode needs. */
#pragma once
#include <linux/kvm.h>
#include <stdbool.h>
#include <stdint.h>

/* Guest addresses. Paging maps each address to itself. */
#define VCPU_GDT 0x1000
#define VCPU_PML4 0x2000
#define VCPU_PDPT 0x3000
#define VCPU_PAE_PDPT 0x4000
#define VCPU_DIRECTORY_32 0x5000
#define VCPU_IDT 0x6000
#define VCPU_TSS 0x7000
#define VCPU_HALT 0x7800   /* the handler of faults */
#define VCPU_RETURN 0x7810 /* and that of traps and interrupts */
#define VCPU_TEXT 0x8000   /* free from here up to the stack */
#define VCPU_STACK 0xf000
#define VCPU_DIRECTORIES 0x10000
#define VCPU_TABLES_END 0x14000

struct vcpu_mode {
	unsigned bits; /* of the code: 16, 32 or 64 */
	bool is_protected, paging, pae, user, virtual_8086;
};

struct vcpu_state {
	struct kvm_regs regs;
	struct kvm_sregs sregs;
};

/* @memory is the guest's, from address 0 up to VCPU_TABLES_END. */
void vcpu_write_tables(char *memory, struct vcpu_mode mode);

/* These return 0, or -1 with errno. */
int vcpu_add_memory(int machine, unsigned slot, uint64_t address, uint64_t size, char *memory,
		    unsigned flags);

/* Gives the processor every feature, and fills in @state to run at VCPU_TEXT. */
int vcpu_prepare(int fd, struct vcpu_mode mode, struct vcpu_state *state);
int vcpu_load(int fd, const struct vcpu_state *state);
