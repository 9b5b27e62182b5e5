/* Loads the host's eBPF programs, and hangs them on kprobes for as long as the guest lives. */
#pragma once
#include "wire/watch.h"

struct probes {
	struct wire_board *board; /* NULL until the first watch; a fork inherits it */
	int map;                  /* starts as -1, and may be closed after the last watch */
};

/* Returns 0, or -errno with the step that failed in @probe and nothing of it attached. */
int probes_attach(struct probes *probes, struct wire_probe *probe);
