/*
 * A packet that waits in a queueing discipline keeps its socket, which keeps the namespace, which
 * keeps the discipline. So one that never lets its packets go would leak all three.
 */
#pragma once

/* Deletes the root disciplines that programs set up.  The executor always does so. */
void held_packets_drop(void);
