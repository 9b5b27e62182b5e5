/* Unified kernel images: EFI programs that carry a boot image as their section .linux. */
#pragma once
#include <glib.h>

/* A copy of the boot image in @file, or NULL if it has none. It is cut short where @file is. */
GBytes *uki_image(GBytes *file);
