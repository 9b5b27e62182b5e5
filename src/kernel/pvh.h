/*
 * The ELF file inside a boot image. If it has a PVH entry, QEMU starts it directly, which spares an
 * emulated guest the decompressor: over a third of its boot.
 */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Writes it to the empty file @fd. False if @image, which is checked, cannot be started so. */
bool pvh_extract(GBytes *image, int fd);
