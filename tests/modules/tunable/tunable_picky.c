// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/module.h>

static int __init tunable_picky_init(void)
{
	return -ENODEV;
}

module_init(tunable_picky_init);
MODULE_ALIAS("tunable-helper-7");
MODULE_DESCRIPTION("Has that alias too, and refuses to load, as code for another processor does");
MODULE_LICENSE("Dual MIT/GPL");
