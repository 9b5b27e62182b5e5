/* Snapshots that outlast their run, so that a kernel's next use needs no boot. */
#pragma once
#include "vm/qemu/instance.h"

/*
 * The name of a guest of @spec whose kernel and state @contents stands for; the caller frees it.
 * NULL if such a guest cannot be cached. The other two accept that, and do nothing.
 */
char *snapshot_cache_key(const struct instance_spec *spec, const char *contents);

/* NULL if there is none, or QEMU refuses it. Otherwise sets *@snapshot, unless that is NULL. */
struct instance *snapshot_cache_restore(const struct instance_spec *spec, const char *key,
					struct region **snapshot);

void snapshot_cache_store(const struct instance_spec *spec, const char *key,
			  const struct region *snapshot, const char *console);

/* For a guest that had the plugin of the checks: what its restore needs. False if that is gone. */
bool snapshot_cache_read_checks(const char *key, struct saved_checks *saved);
