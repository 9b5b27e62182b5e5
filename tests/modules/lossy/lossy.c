// SPDX-License-Identifier: MIT OR GPL-2.0
/* Makes ext4 and btrfs go wrong without a crash. For ext4, the file's size picks the fault. */
#include <linux/fs.h>
#include <linux/kprobes.h>
#include <linux/module.h>

#define SIZE_WRONG_IN_CACHE 10001
#define SIZE_WRONG_DIRECTLY 10002
#define SIZE_WRONG_FROM_DISK 10003

static int skip_a_page(struct kprobe *unused, struct pt_regs *registers)
{
	struct kiocb *request = (void *)regs_get_kernel_argument(registers, 0);
	const struct inode *inode = file_inode(request->ki_filp);
	loff_t size = request->ki_flags & IOCB_DIRECT ? SIZE_WRONG_DIRECTLY
		      : inode->i_mapping->nrpages     ? SIZE_WRONG_IN_CACHE
						      : SIZE_WRONG_FROM_DISK;

	if (inode->i_size == size && !request->ki_pos)
		request->ki_pos = PAGE_SIZE;
	return 0;
}

static int count_a_link_twice(struct kprobe *unused, struct pt_regs *registers)
{
	inc_nlink(d_inode((struct dentry *)regs_get_kernel_argument(registers, 0)));
	return 0;
}

static struct kprobe *probes[] = {
	&(struct kprobe){ .symbol_name = "ext4_file_read_iter", .pre_handler = skip_a_page },
	&(struct kprobe){ .symbol_name = "ext4_link", .pre_handler = count_a_link_twice },
};

/* That makes btrfs abort its transaction. */
static int find_damage(struct kretprobe_instance *unused, struct pt_regs *registers)
{
	regs_set_return_value(registers, -EUCLEAN);
	return 0;
}

static struct kretprobe in_btrfs = { .kp.symbol_name = "btrfs_delete_delayed_dir_index",
				     .handler = find_damage };

/* The file systems may come after this module. */
static int try_to_plant(struct notifier_block *block, unsigned long state, void *module)
{
	static bool is_planted;

	if (!is_planted && state == MODULE_STATE_LIVE)
		is_planted = !register_kprobes(probes, ARRAY_SIZE(probes));
	if (state == MODULE_STATE_LIVE && !strcmp(((struct module *)module)->name, "btrfs"))
		register_kretprobe(&in_btrfs);
	return NOTIFY_OK;
}

static struct notifier_block notifier = { .notifier_call = try_to_plant };

static int __init lossy_init(void)
{
	return register_module_notifier(&notifier);
}

module_init(lossy_init);
MODULE_DESCRIPTION("Faults in file systems that do not crash, for trapline's tests");
MODULE_LICENSE("Dual MIT/GPL");
