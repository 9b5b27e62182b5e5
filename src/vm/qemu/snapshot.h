/* Saves a booted guest, so that a restart need not boot. Either may fail: then boot. */
#pragma once
#include "vm/qemu/instance.h"

/* The guest goes on afterwards, whether or not it was saved. Sets the saved checks of @spec. */
struct region *snapshot_save(struct instance_spec *spec, struct instance *instance, GError **err);

/* A running copy of the saved guest, whose output starts with @console. */
struct instance *snapshot_restore(const struct instance_spec *spec, const struct region *snapshot,
				  const char *console, GError **err);
