/* The header of an x86 boot image (Documentation/arch/x86/boot.rst in the kernel's source). */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * The image's version line, such as "6.12.0 (me@here) #1 SMP ..."; the caller frees it. If it is
 * no whole x86-64 boot image, sets FAILURE_INPUT and says what it is instead.
 */
char *image_version(GBytes *image, GError **err);

/* Writes the kernel of such an image, an ELF file with no symbols, to the empty file @fd. */
bool image_unpack(GBytes *image, int fd);

/* How much memory such an image says that it takes to start at all. */
uint64_t image_least_mib(GBytes *image);
