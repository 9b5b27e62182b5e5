/*
 * Finds the ids of the USB and HID drivers that are built into a kernel. Before Linux 6.18 a build
 * lists only those of modules, so this looks for each driver's struct in the kernel's data, and
 * needs no symbols.
 */
#pragma once
#include "kernel/elf/object.h"

/* Adds a line for each id to @aliases, as in kernel/modules/device_aliases.h. */
void id_tables_read(const struct object *kernel, GPtrArray *aliases);
