/* What process 1 tells the host of the kernel's state, while programs run. */
#pragma once
#include "guest/agent/memory.h"

#include <sys/types.h>

struct health {
	struct memory memory;
	struct wire_shared *shared;
	int log, taint; /* -1 if the kernel has none */
	int leaks;      /* kmemleak's list, while the host reads it; else -1 */
};

/* Only what the kernel logs from here on is passed to the host. */
void health_start(struct health *health, struct wire_shared *shared);

/*
 * Publishes the taint flags, and answers the host if it has asked. @lingering is a process group
 * that was killed and has not gone, or 0.
 */
void health_look(struct health *health, pid_t lingering);

int64_t health_now_ms(void);
