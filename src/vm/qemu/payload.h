/* The parts of trapline that run inside QEMU. They are built into the program. */
#pragma once
#include "vm/qemu/region.h"

/*
 * An initramfs whose init is the agent. It has this machine's shared libc too, for an agent or a
 * reproducer that was built where there is no static one.
 */
struct region *payload_initramfs(GError **err);

/* In the order of their files' names. */
enum plugin {
	PLUGIN_CHECKS,
	PLUGIN_COVERAGE,
	PLUGIN_COUNT,
};

/* Each is built once for each family of QEMU's plugin APIs. */
unsigned payload_build_count(void);
struct region *payload_plugin(enum plugin plugin, unsigned build, GError **err);
