/* The instructions by which the QEMU plugin follows a guest, as it finds them by their bytes. */
#pragma once
#include "arch/abi.h"
#include "arch/x86/plugin.h"
