/* Machines in long mode, whose processors each run a list of commands. */
#pragma once
#include "guest/pseudo/kvm/vcpu.h"

/* Guest addresses. There is no memory at the first, so the guest reports by writing there. */
#define SYZOS_REPORT 0x40100
#define SYZOS_REPORTING_HANDLER (VCPU_RETURN + 0x10)
#define SYZOS_PROCESSORS 0x100000 /* each has its code and its stack here */
#define SYZOS_PROCESSOR_SIZE 0x10000
#define SYZOS_SIZE 0x400000

#define SYZOS_MODE                                                                                 \
	((struct vcpu_mode){ .bits = 64, .is_protected = true, .paging = true, .pae = true })

struct syzos_machine {
	int fd;
	char *memory;
	unsigned processor_count;
};

/* Returns a handle for the machine, good until the program ends; or -1, with errno. */
long syzos_add(int fd, char *memory);

/* Returns NULL, with errno, for a bad handle. */
struct syzos_machine *syzos_find(long handle);
