// SPDX-License-Identifier: MIT OR GPL-2.0
/* /dev/watched: known values behind known arguments, for the tests of --watch. Only for a guest. */
#include <linux/fs.h>
#include <linux/kprobes.h>
#include <linux/miscdevice.h>
#include <linux/module.h>

/* Else the compiler may drop or reorder the arguments. */
#define PROBED static __attribute__((noipa))

enum {
	WATCHED_TURN = 0x5701,
	WATCHED_LINK,
	WATCHED_SPILL,
	WATCHED_DESCEND,
	WATCHED_REPEAT,
	WATCHED_HIDE,
};

enum gear {
	GEAR_PARKED,
	GEAR_LOW,
	GEAR_HIGH
};

struct part {
	struct part *next;
	s16 offset;
};

struct engine {
	struct part part;
	enum gear gear;
	u8 idle : 1, valve : 3;
	int trim : 5;
	char gap[500]; /* too wide for one read */
	u64 serial;
};

static struct part last = { .offset = 77 };
static struct engine engine = { .part.offset = -3, .idle = 1, .serial = 0x1122334455667788 };

PROBED long watched_turn(struct part *part, int amount)
{
	engine.gear = GEAR_HIGH;
	engine.valve = amount;
	engine.trim = -amount;
	return 0;
}

PROBED long watched_link(struct part *part, struct part *next)
{
	part->next = next;
	return 0;
}

PROBED long watched_spill(long a, long b, long c, long d, long e, long f, long g, struct part *part)
{
	return a + b + c + d + e + f + g + part->offset;
}

PROBED long watched_descend(unsigned long depth)
{
	long below = depth ? watched_descend(depth - 1) : 0;

	OPTIMIZER_HIDE_VAR(below); /* or the recursion becomes a loop */
	return below + 1;
}

PROBED long watched_hide(long secret)
{
	return secret;
}
NOKPROBE_SYMBOL(watched_hide);

static long watched_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct part *const links[] = { NULL, &last, LIST_POISON1, (void *)-PAGE_SIZE };

	switch (command) {
	case WATCHED_TURN:
		return watched_turn(&engine.part, argument);
	case WATCHED_LINK:
		return watched_link(&engine.part, links[argument % ARRAY_SIZE(links)]);
	case WATCHED_SPILL:
		return watched_spill(1, 2, 3, 4, 5, 6, 7, &last);
	case WATCHED_DESCEND:
		return watched_descend(argument % 32);
	case WATCHED_REPEAT:
		while (argument--)
			watched_descend(0);
		return watched_turn(&engine.part, 1);
	case WATCHED_HIDE:
		return watched_hide(argument);
	}
	return -ENOTTY;
}

static const struct file_operations watched_operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = watched_ioctl,
};

static struct miscdevice watched_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "watched",
	.fops = &watched_operations,
};

module_misc_device(watched_device);
MODULE_DESCRIPTION("Known values for the tests of trapline's watches");
MODULE_LICENSE("Dual MIT/GPL");
