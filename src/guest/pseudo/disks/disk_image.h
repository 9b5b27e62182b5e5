/*
 * A disk image as a call gets it from the host, packed in 16-bit words. Each piece is a count and
 * that many words, and then a count, a distance and a step: each of so many further words is the
 * one that far back, plus the step. Two counts of 0 end it. All that unpacks to extents, each an
 * offset and a length of 32 bits and then the bytes. The first is empty, and at the image's end.
 */
#pragma once

#define DISK_IMAGE_ROOM (8u << 20) /* for the extents, in bytes */

/* Returns a memory file, or -1. For an @image of 0, which the host could not make, ENOMEDIUM. */
int disk_image_unpack(long image);
