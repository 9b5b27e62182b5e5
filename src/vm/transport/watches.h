/* Puts watches in a guest, and explains why its kernel refuses one. */
#pragma once
#include "vm/qemu/instance.h"
#include "watch/watch.h"

/*
 * Before the workers start. A watch that cannot be probed is a FAILURE_INPUT, and leaves the
 * instance as it was.
 */
bool watch_attach(struct instance *instance, const struct watch *watch, unsigned index,
		  unsigned lane_count, GError **err);
