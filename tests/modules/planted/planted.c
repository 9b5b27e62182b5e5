// SPDX-License-Identifier: MIT OR GPL-2.0
/* Plants a fault in the function that its parameter names, of the kernel or of any module. */
#include <linux/kprobes.h>
#include <linux/module.h>

static char *function;
module_param(function, charp, 0);

static struct kprobe probe;
static bool is_planted;

static int planted_fault(struct kprobe *unused, struct pt_regs *registers)
{
	WARN_ON(1);
	return 0;
}

/* The function's module may come after this one. */
static int try_to_plant(struct notifier_block *block, unsigned long state, void *module)
{
	if (!is_planted && state == MODULE_STATE_LIVE) {
		probe = (struct kprobe){ .symbol_name = function, .pre_handler = planted_fault };
		is_planted = !register_kprobe(&probe);
	}
	return NOTIFY_OK;
}

static struct notifier_block notifier = { .notifier_call = try_to_plant };

static int __init planted_init(void)
{
	return function ? register_module_notifier(&notifier) : -EINVAL;
}

module_init(planted_init);
MODULE_DESCRIPTION("A fault in any function, for trapline's tests");
MODULE_LICENSE("Dual MIT/GPL");
