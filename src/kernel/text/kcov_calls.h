/*
 * A kernel with KCOV calls a hook in every block, and another at every comparison. An emulator
 * takes longer over those calls and their returns than over all the rest, and needs none of them to
 * see what runs.
 */
#pragma once
#include "kernel/kernel.h"

/*
 * Opens a copy of the image's ELF file that makes no such calls, and so gives KCOV's buffers
 * nothing. Each point is a jump to the next instruction, and each comparison's call is a no-op.
 * Returns -1 unless the kernel has KCOV and a vmlinux. The copy is cached.
 */
int kcov_calls_open_without(const struct kernel *kernel);

/* Makes those changes in @file, which holds the bytes of @elf. Returns how many. */
size_t kcov_calls_remove(const struct object *vmlinux, const struct object *elf, uint8_t *file);
