// SPDX-License-Identifier: MIT OR GPL-2.0
/* /dev/vault: a fault behind two constants that vault.txt does not give. Only for a guest. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/uaccess.h>

struct vault_request {
	u32 drawer, pin;
	u64 amount, combination;
};

#define VAULT_OPEN 0x5601

static long vault_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct vault_request request;

	if (command != VAULT_OPEN)
		return -ENOTTY;
	if (copy_from_user(&request, (void __user *)argument, sizeof(request)))
		return -EFAULT;
	if (request.pin != 0x6b1d93e7)
		return -EACCES;
	if (request.combination != 0x39c4f1a85d27e60b)
		return -EPERM;
	WARN_ON(1);
	return 0;
}

static const struct file_operations vault_operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = vault_ioctl,
};

static struct miscdevice vault_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "vault",
	.fops = &vault_operations,
};

module_misc_device(vault_device);
MODULE_DESCRIPTION("A planted fault for the tests of trapline's comparison hints");
MODULE_LICENSE("Dual MIT/GPL");
