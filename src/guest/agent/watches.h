/* Loads the host's eBPF programs, and attaches them to kprobes for as long as the guest lives. */
#pragma once
#include "wire/watch.h"

struct kprobes {
	struct wire_board *board; /* NULL until the first watch; a fork inherits it */
	int map;                  /* starts as -1, and may be closed after the last watch */
};

/* Returns 0, or -errno with the step that failed in @probe and nothing of it attached. */
int kprobes_attach(struct kprobes *kprobes, struct wire_probe *probe);
