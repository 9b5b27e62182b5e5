/* Saves a booted guest, so that a restart need not boot. Either may fail: then boot. */
#pragma once
#include "vm/instance.h"

/* The guest goes on afterwards, whether or not it was saved. Returns NULL if not. */
struct region *snapshot_save(struct instance *instance);

/* A running copy of the saved guest, or NULL. */
struct instance *snapshot_restore(const struct blueprint *blueprint, const struct region *snapshot);
