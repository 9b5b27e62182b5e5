// SPDX-License-Identifier: MIT OR GPL-2.0
/* Gives faulty.ko something to depend on. */
#include "faulty_base.h"

#include <linux/module.h>

bool faulty_base_accepts(unsigned long value)
{
	return value == 3;
}
EXPORT_SYMBOL_GPL(faulty_base_accepts);

MODULE_DESCRIPTION("A dependency for trapline's tests");
MODULE_LICENSE("Dual MIT/GPL");
