// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/module.h>

static int __init unloadable_init(void)
{
	pr_err("unloadable: no such hardware\n");
	return -ENODEV;
}

module_init(unloadable_init);
MODULE_DESCRIPTION("A module that refuses to load, for trapline's tests");
MODULE_LICENSE("Dual MIT/GPL");
