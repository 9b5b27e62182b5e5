/*
 * Steal time: for how long a QEMU was kept from running, by a signal, its monitor or other work on
 * the host. Its guest's clock runs on meanwhile, so a sound kernel then looks hung.
 */
#pragma once
#include "vm/qemu/monitor.h"
#include "vm/qemu/qemu.h"

struct steal;

/* Borrows both. A QEMU that does not run at all for five minutes is ended. */
struct steal *steal_new(struct qemu *qemu, struct monitor *monitor);
void steal_free(struct steal *steal); /* accepts NULL */

/* All of it so far. Ask often: a long gap counts as stolen, but for QEMU's processor time in it. */
int64_t steal_total_us(struct steal *steal);

/* Whether QEMU lost more than it got in some stretch up to now. */
bool steal_is_recent(struct steal *steal);
