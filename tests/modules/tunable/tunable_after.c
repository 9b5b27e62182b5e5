// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/module.h>

extern int tunable_mark;

static int __init tunable_after_init(void)
{
	return tunable_mark;
}

module_init(tunable_after_init);
MODULE_DESCRIPTION("What tunable wants after it");
MODULE_LICENSE("Dual MIT/GPL");
