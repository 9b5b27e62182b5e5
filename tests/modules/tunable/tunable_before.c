// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/module.h>

int tunable_before_mark;
EXPORT_SYMBOL_GPL(tunable_before_mark);

MODULE_ALIAS("tunable-helper-*");
MODULE_DESCRIPTION("What tunable wants before it, by an alias");
MODULE_LICENSE("Dual MIT/GPL");
