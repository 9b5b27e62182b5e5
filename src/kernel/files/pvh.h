/*
 * If the ELF file inside a boot image has a PVH entry, QEMU starts it directly, which spares an
 * emulated guest the decompressor.
 */
#pragma once
#include "kernel/elf/object.h"

bool pvh_has_entry(const struct object *elf);
