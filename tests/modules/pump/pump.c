// SPDX-License-Identifier: MIT OR GPL-2.0
/*
 * /dev/pump: a driver with code that runs outside its calls, and with one fault from before
 * change.patch and one from after. Load it only in a guest.
 */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/workqueue.h>

enum {
	PUMP_START = 0x5001,
	PUMP_LATER,
	PUMP_DRAIN,
	PUMP_OLD_FAULT,
	PUMP_NEW_FAULT,
	PUMP_STRAY,
};

static volatile unsigned long level;

static void pump_work(struct work_struct *work)
{
	level += 1;
}
static DECLARE_WORK(work, pump_work);

static void pump_delayed_work(struct work_struct *work)
{
	level += 2;
}
static DECLARE_DELAYED_WORK(delayed_work, pump_delayed_work);

/* The kernel calls NULL for it, in a thread that has no frame of this module. */
static DECLARE_WORK(stray_work, NULL);

static noinline long pump_start(void)
{
	level += 3;
	schedule_work(&work);
	return 0;
}

/* The largest function. */
static noinline long pump_flush(void)
{
	asm volatile(".rept 1000; nop; .endr");
	return level;
}

static noinline long pump_drain(void)
{
	level += 4;
	level += 5;
	return pump_flush() + 1;
}

static noinline long pump_old_fault(void)
{
	return WARN_ON(level) + 1;
}

static noinline long pump_new_fault(void)
{
	WARN_ON(level);
	return level;
}

static long pump_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	switch (command) {
	case PUMP_START:
		return pump_start();
	case PUMP_LATER:
		return schedule_delayed_work(&delayed_work, HZ / 20);
	case PUMP_DRAIN:
		return pump_drain();
	case PUMP_OLD_FAULT:
		return pump_old_fault();
	case PUMP_NEW_FAULT:
		return pump_new_fault();
	case PUMP_STRAY:
		return schedule_work(&stray_work);
	}
	return -ENOTTY;
}

static int pump_release(struct inode *inode, struct file *file)
{
	level += 6;
	return 0;
}

static const struct file_operations pump_operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = pump_ioctl,
	.release = pump_release,
};

static struct miscdevice pump_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "pump",
	.fops = &pump_operations,
};

static int pump_probe(struct platform_device *device)
{
	level += 7;
	return misc_register(&pump_device);
}

static void pump_shutdown(struct platform_device *device)
{
	level += 8;
}

static struct platform_driver pump_driver = {
	.driver.name = "pump",
	.probe = pump_probe,
	.shutdown = pump_shutdown,
};

static int __init pump_init(void)
{
	level = 1;
	return platform_driver_register(&pump_driver)
		       ?: PTR_ERR_OR_ZERO(platform_device_register_simple("pump", -1, NULL, 0));
}
module_init(pump_init);

MODULE_DESCRIPTION("A driver for the tests of trapline's reports on modules and patches");
MODULE_LICENSE("Dual MIT/GPL");
