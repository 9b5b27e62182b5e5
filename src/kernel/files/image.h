/* A kernel's boot image. */
#pragma once
#include "kernel/elf/object.h"

/*
 * The image's version line, such as "6.12.0 (me@here) #1 SMP ..."; the caller frees it. If it is
 * no whole boot image for our architecture, sets FAILURE_INPUT and says what it is instead.
 */
char *image_version(GBytes *image, GError **err);

/* Writes the kernel of such an image, an ELF file with no symbols, to the empty file @fd. */
bool image_unpack(GBytes *image, int fd);

/* The same as an object, which the caller frees; NULL if it cannot be unpacked. */
struct object *image_elf(GBytes *image);

/* How much memory such an image says that it takes to start at all. */
uint64_t image_least_mib(GBytes *image);

/* Whether QEMU can start that ELF file, which spares an emulated guest the decompressor. */
bool image_has_direct_entry(const struct object *elf);
