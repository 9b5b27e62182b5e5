// SPDX-License-Identifier: MIT OR GPL-2.0
/*
 * A driver with no fault, and one of each kind of entry point and argument that --driver learns.
 * Each function named reached_* runs only if its call was right.
 */
#include <linux/anon_inodes.h>
#include <linux/configfs.h>
#include <linux/debugfs.h>
#include <linux/file.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <net/genetlink.h>

#define REACHED(name)                                                                              \
	static noinline long reached_##name(void)                                                  \
	{                                                                                          \
		static int times;                                                                  \
                                                                                                   \
		WRITE_ONCE(times, READ_ONCE(times) + 1);                                           \
		return 0;                                                                          \
	}

REACHED(plain_command)
REACHED(random_handle)
REACHED(constant_in_array)
REACHED(returned_descriptor)
REACHED(given_descriptor)
REACHED(later_device)
REACHED(written_struct)
REACHED(sysfs)
REACHED(debugfs)
REACHED(procfs)
REACHED(configfs)
REACHED(parameter)
REACHED(netlink)
REACHED(device_without_class)

#define MAGIC 0x50a7c0de
#define MAX_JARS 8

struct pantry_lid {
	u32 flags, reserved;
	u64 cookie;
};

struct pantry_jar {
	u32 weight, mark, colour;
};

struct pantry_shelf {
	u32 count, reserved;
	u64 jars;
};

/* The length counts bytes or, with PANTRY_IN_WORDS, words of four. */
struct pantry_label {
	u32 length, flags;
	u64 text;
};

struct pantry_order {
	u32 magic, amount;
	u8 rest[32];
};

#define PANTRY_SWEEP 0x7a31 /* it takes a pointer, though it has no size */
#define PANTRY_CLOSE_JAR _IOWR('p', 1, struct pantry_lid)
#define PANTRY_OPEN_JAR _IOW('p', 2, struct pantry_lid)
#define PANTRY_STOCK _IOW('p', 3, struct pantry_shelf)
#define PANTRY_GET_BASKET _IO('p', 4)
#define PANTRY_TAKE_FILE _IOW('p', 5, int)
#define PANTRY_ADD_CELLAR _IO('p', 6)
#define PANTRY_READ_LABEL _IOW('p', 7, struct pantry_label)
#define PANTRY_IN_WORDS 0x4
#define BASKET_FILL _IO('b', 9)
#define CELLAR_COOL _IO('c', 5)

struct pantry {
	struct mutex lock;
	u64 cookie; /* 0 until a jar is closed */
	bool has_cellar;
};

static long basket_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	return command == BASKET_FILL ? reached_returned_descriptor() : -ENOTTY;
}

static const struct file_operations basket_operations = { .owner = THIS_MODULE,
							  .unlocked_ioctl = basket_ioctl };

static long cellar_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	return command == CELLAR_COOL ? reached_later_device() : -ENOTTY;
}

static const struct file_operations cellar_operations = { .owner = THIS_MODULE,
							  .unlocked_ioctl = cellar_ioctl };
static struct miscdevice cellar = { .name = "cellar", .fops = &cellar_operations };
static unsigned long cellar_is_there;

static noinline long pantry_sweep(const u32 __user *corner)
{
	u32 value;

	if (get_user(value, corner))
		return -EFAULT;
	return value == MAGIC ? reached_plain_command() : -EINVAL;
}

static noinline long pantry_close_jar(struct pantry *pantry, struct pantry_lid __user *argument)
{
	struct pantry_lid lid;

	if (copy_from_user(&lid, argument, sizeof(lid)))
		return -EFAULT;
	if (lid.flags > 1 || lid.reserved)
		return -EINVAL;
	lid.cookie = pantry->cookie = get_random_u64() | 0x1000000010000000;
	return copy_to_user(argument, &lid, sizeof(lid)) ? -EFAULT : 0;
}

static noinline long pantry_open_jar(struct pantry *pantry, const void __user *argument)
{
	struct pantry_lid lid;

	if (copy_from_user(&lid, argument, sizeof(lid)))
		return -EFAULT;
	return pantry->cookie && lid.cookie == pantry->cookie ? reached_random_handle() : -ENOENT;
}

static noinline long pantry_stock(const struct pantry_shelf __user *argument)
{
	struct pantry_jar jars[MAX_JARS];
	struct pantry_shelf shelf;

	if (copy_from_user(&shelf, argument, sizeof(shelf)))
		return -EFAULT;
	if (!shelf.count || shelf.count > MAX_JARS || shelf.reserved)
		return -EINVAL;
	if (copy_from_user(jars, u64_to_user_ptr(shelf.jars), shelf.count * sizeof(*jars)))
		return -EFAULT;
	for (u32 i = 0; i < shelf.count; i++)
		if (jars[i].mark != MAGIC + 1)
			return -EINVAL;
	return shelf.count > 1 ? reached_constant_in_array() : 0;
}

static noinline long pantry_take_file(const int __user *argument)
{
	struct file *file;
	bool is_plain;
	int fd;

	if (get_user(fd, argument))
		return -EFAULT;
	file = fget(fd);
	if (!file)
		return -EBADF;
	is_plain = S_ISREG(file_inode(file)->i_mode);
	fput(file);
	return is_plain ? reached_given_descriptor() : -EINVAL;
}

static noinline long pantry_add_cellar(struct pantry *pantry)
{
	if (test_and_set_bit(0, &cellar_is_there))
		return -EBUSY;
	cellar.minor = MISC_DYNAMIC_MINOR;
	pantry->has_cellar = !misc_register(&cellar);
	return 0;
}

/* Whoever took its length for a count of bytes would see it write past its buffer. */
static noinline long pantry_read_label(const void __user *argument)
{
	static const char text[64] = "plums";
	struct pantry_label label;
	u64 size;

	if (copy_from_user(&label, argument, sizeof(label)))
		return -EFAULT;
	size = (u64)label.length * (label.flags & PANTRY_IN_WORDS ? 4 : 1);
	return copy_to_user(u64_to_user_ptr(label.text), text, min(size, sizeof(text))) ? -EFAULT
											: 0;
}

static long pantry_command(struct pantry *pantry, unsigned int command, void __user *argument)
{
	switch (command) {
	case PANTRY_SWEEP:
		return pantry_sweep(argument);
	case PANTRY_CLOSE_JAR:
		return pantry_close_jar(pantry, argument);
	case PANTRY_OPEN_JAR:
		return pantry_open_jar(pantry, argument);
	case PANTRY_STOCK:
		return pantry_stock(argument);
	case PANTRY_GET_BASKET:
		return anon_inode_getfd("basket", &basket_operations, NULL, O_RDWR);
	case PANTRY_TAKE_FILE:
		return pantry_take_file(argument);
	case PANTRY_ADD_CELLAR:
		return pantry_add_cellar(pantry);
	case PANTRY_READ_LABEL:
		return pantry_read_label(argument);
	}
	return -EINVAL;
}

static long pantry_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct pantry *pantry = file->private_data;
	long result;

	mutex_lock(&pantry->lock);
	result = pantry_command(pantry, command, (void __user *)argument);
	mutex_unlock(&pantry->lock);
	return result;
}

static ssize_t pantry_write(struct file *file, const char __user *data, size_t size, loff_t *at)
{
	struct pantry_order order;

	if (size != sizeof(order))
		return -EINVAL;
	if (copy_from_user(&order, data, size))
		return -EFAULT;
	return order.magic == MAGIC + 2 && order.amount == 0x4321 ? reached_written_struct() + size
								  : -EINVAL;
}

static int pantry_open(struct inode *inode, struct file *file)
{
	struct pantry *pantry = kzalloc(sizeof(*pantry), GFP_KERNEL);

	if (!pantry)
		return -ENOMEM;
	mutex_init(&pantry->lock);
	file->private_data = pantry;
	return 0;
}

static int pantry_release(struct inode *inode, struct file *file)
{
	struct pantry *pantry = file->private_data;

	if (pantry->has_cellar) {
		misc_deregister(&cellar);
		clear_bit(0, &cellar_is_there);
	}
	kfree(pantry);
	return 0;
}

static const struct file_operations pantry_operations = {
	.owner = THIS_MODULE,
	.open = pantry_open,
	.release = pantry_release,
	.write = pantry_write,
	.unlocked_ioctl = pantry_ioctl,
};

static ssize_t light_store(struct device *device, struct device_attribute *attribute,
			   const char *text, size_t size)
{
	return sysfs_streq(text, "candle") ? reached_sysfs() + size : -EINVAL;
}
static DEVICE_ATTR_WO(light);

static struct attribute *pantry_attrs[] = { &dev_attr_light.attr, NULL };
ATTRIBUTE_GROUPS(pantry);

static struct miscdevice pantry_device = { .minor = MISC_DYNAMIC_MINOR,
					   .name = "pantry",
					   .fops = &pantry_operations,
					   .groups = pantry_groups };

static int set_mice(void *data, u64 count)
{
	return count == 1 ? reached_debugfs() : -EINVAL;
}
DEFINE_DEBUGFS_ATTRIBUTE(mice_operations, NULL, set_mice, "%llu\n");

static int show_stock(struct seq_file *file, void *data)
{
	return reached_procfs();
}

static int set_shelves(const char *text, const struct kernel_param *parameter)
{
	return sysfs_streq(text, "2") ? reached_parameter() : -EINVAL;
}

static const struct kernel_param_ops shelves_operations = { .set = set_shelves };
module_param_cb(shelves, &shelves_operations, NULL, 0200);

static ssize_t crate_lid_store(struct config_item *item, const char *text, size_t size)
{
	return sysfs_streq(text, "nailed") ? reached_configfs() + size : -EINVAL;
}
CONFIGFS_ATTR_WO(crate_, lid);

static void crate_release(struct config_item *item)
{
	kfree(item);
}

static struct configfs_attribute *crate_attributes[] = { &crate_attr_lid, NULL };
static struct configfs_item_operations crate_operations = { .release = crate_release };
static const struct config_item_type crate_type = { .ct_owner = THIS_MODULE,
						    .ct_item_ops = &crate_operations,
						    .ct_attrs = crate_attributes };

static struct config_item *make_crate(struct config_group *group, const char *name)
{
	struct config_item *item = kzalloc(sizeof(*item), GFP_KERNEL);

	if (!item)
		return ERR_PTR(-ENOMEM);
	config_item_init_type_name(item, name, &crate_type);
	return item;
}

static struct configfs_group_operations crates_operations = { .make_item = make_crate };
static const struct config_item_type crates_type = { .ct_owner = THIS_MODULE,
						     .ct_group_ops = &crates_operations };
static struct configfs_subsystem crates = {
	.su_group.cg_item = { .ci_namebuf = "pantry", .ci_type = &crates_type },
};

enum {
	ATTRIBUTE_SHELF = 1,
	ATTRIBUTE_JAR,
	ATTRIBUTE_LAST = ATTRIBUTE_JAR
};

static const struct nla_policy jar_policy[] = { [1] = NLA_POLICY_RANGE(NLA_U16, 700, 702) };
static const struct nla_policy pantry_policy[] = {
	[ATTRIBUTE_SHELF] = NLA_POLICY_RANGE(NLA_U32, 9000, 9001),
	[ATTRIBUTE_JAR] = NLA_POLICY_NESTED(jar_policy),
};

static int pantry_deliver(struct sk_buff *message, struct genl_info *info)
{
	const struct nlattr *jar = info->attrs[ATTRIBUTE_JAR];

	return info->attrs[ATTRIBUTE_SHELF] && jar && nla_len(jar) ? reached_netlink() : -EINVAL;
}

static const struct genl_small_ops pantry_commands[] = { { .cmd = 3, .doit = pantry_deliver } };
static struct genl_family pantry_family = {
	.name = "larder",
	.version = 1,
	.maxattr = ATTRIBUTE_LAST,
	.policy = pantry_policy,
	.module = THIS_MODULE,
	.small_ops = pantry_commands,
	.n_small_ops = ARRAY_SIZE(pantry_commands),
};

static long hatch_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	return command == _IO('h', 7) ? reached_device_without_class() : -ENOTTY;
}

static const struct file_operations hatch_operations = { .owner = THIS_MODULE,
							 .unlocked_ioctl = hatch_ioctl };

static struct dentry *mice;
static struct proc_dir_entry *stock;
static int hatch_major;

static int __init pantry_init(void)
{
	int error;

	hatch_major = register_chrdev(0, "back/hatch", &hatch_operations);
	if (hatch_major < 0)
		return hatch_major;
	config_group_init(&crates.su_group);
	mutex_init(&crates.su_mutex);
	error = configfs_register_subsystem(&crates);
	if (error)
		goto remove_hatch;
	error = genl_register_family(&pantry_family);
	if (error)
		goto remove_crates;
	error = misc_register(&pantry_device);
	if (error)
		goto remove_family;
	mice = debugfs_create_file_unsafe("mice", 0200, NULL, NULL, &mice_operations);
	stock = proc_create_single("stock", 0444, NULL, show_stock);
	return 0;

remove_family:
	genl_unregister_family(&pantry_family);
remove_crates:
	configfs_unregister_subsystem(&crates);
remove_hatch:
	unregister_chrdev(hatch_major, "back/hatch");
	return error;
}

static void __exit pantry_exit(void)
{
	misc_deregister(&pantry_device);
	genl_unregister_family(&pantry_family);
	configfs_unregister_subsystem(&crates);
	proc_remove(stock);
	debugfs_remove(mice);
	unregister_chrdev(hatch_major, "back/hatch");
}

module_init(pantry_init);
module_exit(pantry_exit);
MODULE_DESCRIPTION("One of each kind of entry point and argument");
MODULE_LICENSE("Dual MIT/GPL");
