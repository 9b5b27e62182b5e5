// SPDX-License-Identifier: MIT OR GPL-2.0
/* /dev/faulty: a device with planted faults, for trapline's tests. Load it only in a guest. */
#include "faulty_base.h"

#include <asm/nmi.h>
#include <linux/completion.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/namei.h>
#include <linux/reboot.h>
#include <linux/slab.h>

enum {
	FAULTY_WARN = 0x4601,
	FAULTY_OOPS,
	FAULTY_PANIC,
	FAULTY_HANG,
	FAULTY_ARM,
	FAULTY_FIRE,
	FAULTY_SAY,
	FAULTY_STICK,
	FAULTY_TAINT,
	FAULTY_QUOTE,
	FAULTY_RESET,
	FAULTY_POWER_OFF,
	FAULTY_LEAK,
	FAULTY_PEEK,
	FAULTY_DANGLE,
	FAULTY_SPIN,
	FAULTY_FREEZE,
	FAULTY_NEED,
	FAULTY_RACE,
};

static noinline long faulty_warn(void)
{
	WARN_ON(1);
	return 0;
}

static noinline long faulty_oops(struct file *file)
{
	return *(volatile long *)(file->f_pos + 8);
}

static noinline long faulty_panic(unsigned long wanted)
{
	if (wanted)
		panic("planted");
	return 0;
}

static noinline long faulty_hang(void)
{
	local_irq_disable();
	for (;;)
		cpu_relax();
	return 0;
}

static int swallow(unsigned int type, struct pt_regs *registers)
{
	return NMI_HANDLED;
}

static noinline long faulty_freeze(void)
{
	return register_nmi_handler(NMI_LOCAL, swallow, 0, "faulty") ?: faulty_hang();
}

static noinline long faulty_stick(void)
{
	DECLARE_COMPLETION_ONSTACK(never);

	wait_for_completion(&never);
	return 0;
}

/* Needs an earlier call on the same descriptor. */
static noinline long faulty_fire(struct file *file)
{
	return WARN_ON(file->f_pos == 1) ? -EIO : -EAGAIN;
}

/* The first kind takes whole pages, and the second slab objects. */
static noinline long faulty_leak(unsigned long kind)
{
	while (kind ? !!kmalloc(8192, GFP_KERNEL) : !!alloc_pages(GFP_KERNEL, 3))
		;
	return -ENOMEM;
}

static noinline long faulty_peek(const long *user_pointer)
{
	return READ_ONCE(*user_pointer);
}

/*
 * Two owners of objects of one size. Whoever allocates that size next notices, since the heap check
 * does not follow an object past a bulk free.
 */
#define DANGLER(name, value)                                                                       \
	static noinline long name(void)                                                            \
	{                                                                                          \
		char *volatile text = kmalloc(3000, GFP_KERNEL);                                   \
                                                                                                   \
		kfree_bulk(1, (void *[]){ text });                                                 \
		text[100] = (value);                                                               \
		return 0;                                                                          \
	}
DANGLER(faulty_dangle_one, 1)
DANGLER(faulty_dangle_other, 2)

static noinline long faulty_bystander(void)
{
	void *volatile object = kmalloc(3000, GFP_KERNEL);

	kfree(object);
	return 0;
}

/* Holds its processor for a while. */
static noinline long faulty_spin(unsigned long seconds)
{
	unsigned long end = jiffies + seconds * HZ;

	preempt_disable();
	while (time_before(jiffies, end))
		cpu_relax();
	preempt_enable();
	return 0;
}

/* Needs a file that an earlier program made. */
static noinline long faulty_need(const char __user *name)
{
	struct path path;
	int error = user_path_at(AT_FDCWD, name, 0, &path);

	if (error)
		return error;
	path_put(&path);
	return faulty_warn();
}

/* Stands for a race that the executor wins at once, and any other process at its tenth try. */
static noinline long faulty_race(void)
{
	static unsigned tries;

	WARN_ON(!strcmp(current->comm, "init") || ++tries == 10);
	return 0;
}

static long faulty_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	switch (command) {
	case FAULTY_WARN:
		return faulty_warn();
	case FAULTY_OOPS:
		return faulty_oops(file);
	case FAULTY_PANIC:
		return faulty_panic(argument);
	case FAULTY_HANG:
		return faulty_hang();
	case FAULTY_ARM:
		file->f_pos = faulty_base_accepts(argument);
		return 0;
	case FAULTY_FIRE:
		return faulty_fire(file);
	case FAULTY_SAY:
		pr_info("faulty: \033]0;title\007 WARNING: CPU: 0 PID: 1 at nowhere\n");
		return 0;
	case FAULTY_STICK:
		return faulty_stick();
	case FAULTY_TAINT:
		add_taint(argument, LOCKDEP_STILL_OK);
		return 0;
	case FAULTY_QUOTE:
		pr_err("faulty: no such name: a\nkernel BUG at mm/slub.c:1!\nRIP: "
		       "0010:f+0x1/0x9\n");
		return 0;
	case FAULTY_RESET:
		emergency_restart();
		return 0;
	case FAULTY_POWER_OFF:
		kernel_power_off();
		return 0;
	case FAULTY_LEAK:
		return faulty_leak(argument);
	case FAULTY_PEEK:
		return faulty_peek((const long *)argument);
	case FAULTY_DANGLE:
		return (argument ? faulty_dangle_other() : faulty_dangle_one())
			       ?: faulty_bystander();
	case FAULTY_FREEZE:
		return faulty_freeze();
	case FAULTY_NEED:
		return faulty_need((const char __user *)argument);
	case FAULTY_RACE:
		return faulty_race();
	case FAULTY_SPIN:
		return faulty_spin(argument);
	}
	return -ENOTTY;
}

static const struct file_operations faulty_operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = faulty_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static struct miscdevice faulty_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "faulty",
	.mode = 0666,
	.fops = &faulty_operations,
};

static bool warns, oopses;
module_param(warns, bool, 0);
module_param(oopses, bool, 0);

static int __init faulty_start(void)
{
	WARN_ON(warns);
	if (oopses)
		return faulty_oops(kzalloc(sizeof(struct file), GFP_KERNEL));
	return misc_register(&faulty_device);
}
module_init(faulty_start);

MODULE_DESCRIPTION("Planted faults for trapline's tests");
MODULE_LICENSE("Dual MIT/GPL");
