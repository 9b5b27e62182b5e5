/* Finds out what QEMU can do here by trying it. A failure is a FAILURE_CANNOT_RUN that says why. */
#pragma once
#include "vm/options/options.h"
#include "vm/qemu/payload.h"

/* QEMU's version line, if it starts at all; the caller frees it. */
char *detect_version(GError **err);

/* Whether @accel, ACCEL_KVM or ACCEL_TCG, runs a tiny guest at a usable speed. */
bool detect_accel(enum accel accel, GError **err);

/* Whether it has the device that the rings are in. */
bool detect_ivshmem(GError **err);

/* The build of a plugin that QEMU loads. */
struct region *detect_plugin(enum plugin which, GError **err);
