/* Saves a booted guest, so that a restart need not boot. Either may fail: then boot. */
#pragma once
#include "vm/qemu/instance.h"

/* The guest goes on afterwards, whether or not it was saved. */
struct snapshot *snapshot_save(struct instance *instance, GError **err);
void snapshot_free(struct snapshot *snapshot); /* accepts NULL */

/* A running copy of the saved guest. */
struct instance *snapshot_restore(const struct instance_spec *spec, const struct snapshot *snapshot,
				  GError **err);
