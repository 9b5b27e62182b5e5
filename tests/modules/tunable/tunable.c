// SPDX-License-Identifier: MIT OR GPL-2.0
#include <linux/module.h>

extern int tunable_before_mark;

int tunable_mark;
EXPORT_SYMBOL_GPL(tunable_mark);

static int top_level;
module_param(top_level, int, 0444);
static char *label = "";
module_param(label, charp, 0444);
static bool picky;
module_param(picky, bool, 0444);

/* symbol_get() makes no hard dependency. */
static int __init tunable_init(void)
{
	if (!symbol_get(tunable_before_mark))
		return picky ? -ENXIO : 0;
	symbol_put(tunable_before_mark);
	return 0;
}

module_init(tunable_init);
MODULE_SOFTDEP("pre: no-such-module tunable-helper-7");
MODULE_SOFTDEP("post: tunable_after");
MODULE_DESCRIPTION("A module with parameters and soft dependencies, for trapline's tests");
MODULE_LICENSE("Dual MIT/GPL");
