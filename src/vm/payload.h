/* The parts of trapline that run inside QEMU. They are built into the program. */
#pragma once
#include "vm/region.h"

/* An initramfs whose init is the agent. */
struct region *payload_initramfs(GError **err);

struct region *payload_plugin(GError **err);
