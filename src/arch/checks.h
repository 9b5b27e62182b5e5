/* What the plugin of the checks needs to know of the processor and of the kernel's address space.
 */
#pragma once
#include "arch/plugin.h"
#include "arch/x86/checks.h"
