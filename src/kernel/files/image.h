/* A kernel's boot image. */
#pragma once
#include "kernel/elf/object.h"

/*
 * The image's version line, such as "6.12.0 (me@here) #1 SMP ..."; the caller frees it. If it is
 * no whole boot image for our architecture, sets FAILURE_INPUT and says what it is instead.
 */
char *image_version(GBytes *image, GError **err);

/*
 * Opens the kernel of such an image, which is an ELF file with no symbols, or returns -1. Unpacking
 * it takes half a second, so it is cached under the image's @digest.
 */
int image_open_unpacked(GBytes *image, const char *digest);

/* The same as an object, which the caller frees; NULL if it cannot be unpacked. */
struct object *image_elf(GBytes *image, const char *digest);

/* How much memory such an image says that it takes to start at all. */
uint64_t image_least_mib(GBytes *image);

/* Whether QEMU can start that ELF file, which spares an emulated guest the decompressor. */
bool image_has_direct_entry(const struct object *elf);
