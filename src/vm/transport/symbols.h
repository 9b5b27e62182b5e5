/* Learns where a booted guest's code is. */
#pragma once
#include "kernel/text/textmap.h"
#include "vm/qemu/instance.h"

/* From vmlinux if the kernel has one, else from the guest's kallsyms, which is then cached. */
struct textmap *symbols_read(struct instance *instance, const struct kernel *kernel,
			     const GPtrArray *modules, GError **err);

/* The sorted struct wire_zone of the kernel, and of the modules where this guest has them. */
GArray *symbols_find_zones(struct instance *instance, const struct textmap *map,
			   const GPtrArray *modules, GError **err);
