// SPDX-License-Identifier: MIT OR GPL-2.0
/*
 * /dev/practice: a notebook driver with planted faults, to learn trapline on. They crash the
 * kernel, so it loads only in a guest that trapline started. fixes.patch mends them all.
 */
#include "practice.h"

#include <linux/capability.h>
#include <linux/delay.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/refcount.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#define GUEST_SIGN "-- trapline-guest\n"

struct note {
	char *text;
	u32 size, used;
	refcount_t pages; /* that show it */
	u32 rank;         /* 0 unless pinned */
	struct list_head pin;
	u32 saved_size, saved_used; /* 0 until it is saved */
	char saved[PRACTICE_LARGEST_NOTE];
};

struct sticker {
	u8 letter;
};

struct desk {
	struct mutex lock;
	struct sticker *sticker, *clip, *plate, *pencil, *lamp;
	bool has_sticker;
	u32 *tabs, tab_count;
	char *name;
	void *blotter;
};

struct notebook {
	struct desk desk;
	struct mutex lock; /* of all below, and of the notes */
	struct note *pages[PRACTICE_PAGES];
	struct list_head pinned; /* by rank */
	struct note *mark;
	struct task_struct *user; /* during a command; else NULL */
	u32 label;
	u8 progress; /* how many digits of the combination were right, in a row */
};

struct reminder {
	struct delayed_work work;
	struct practice_date date;
};

enum {
	SETTING_FIRST_PEN,
	SETTING_VERSION = SETTING_FIRST_PEN + PRACTICE_PENS,
	SETTING_COUNT,
};

static u32 settings[SETTING_COUNT] = { [SETTING_VERSION] = 0x10203 };
static struct kmem_cache *note_cache;
static struct workqueue_struct *reminders;

/* The shelf has room for one book: the last one that was closed with a label. */
static DEFINE_SPINLOCK(shelf_lock);
static u32 shelf_label, shelf_notes;

/* Notes */

static bool is_note_size(unsigned long size)
{
	return size >= PRACTICE_SMALLEST_NOTE && size <= PRACTICE_LARGEST_NOTE &&
	       is_power_of_2(size);
}

static struct note *note_on(struct notebook *book, unsigned long page)
{
	return page < PRACTICE_PAGES ? book->pages[page] : NULL;
}

static noinline void practice_free_text(struct note *note)
{
	kfree(note->text);
}

static void clear_page_of(struct notebook *book, u32 page)
{
	struct note *note = book->pages[page];

	book->pages[page] = NULL;
	if (!refcount_dec_and_test(&note->pages))
		return;
	if (note->rank)
		list_del(&note->pin);
	practice_free_text(note);
	kmem_cache_free(note_cache, note);
}

static noinline long practice_add(struct notebook *book, unsigned long size)
{
	u32 page = PRACTICE_INDEX_PAGES;
	struct note *note;
	char *text;

	if (!is_note_size(size))
		return -EINVAL;
	while (note_on(book, page))
		page++;
	if (page == PRACTICE_PAGES)
		return -ENOSPC;
	text = kzalloc(size, GFP_KERNEL);
	note = text ? kmem_cache_zalloc(note_cache, GFP_KERNEL) : NULL;
	if (!note) {
		kfree(text);
		return -ENOMEM;
	}
	note->text = text;
	note->size = size;
	refcount_set(&note->pages, 1);
	book->pages[page] = note;
	return page;
}

static noinline long practice_remove(struct notebook *book, u32 page)
{
	if (book->mark == book->pages[page])
		book->mark = NULL;
	clear_page_of(book, page);
	return 0;
}

static noinline long practice_link(struct notebook *book, struct note *note, u32 page)
{
	if (page >= PRACTICE_PAGES)
		return -EINVAL;
	if (book->pages[page] && book->pages[page] != note)
		return -EBUSY;
	if (book->pages[page])
		refcount_dec(&note->pages);
	refcount_inc(&note->pages);
	book->pages[page] = note;
	return 0;
}

/* Text */

static noinline long practice_write(struct note *note, const struct practice_text *from)
{
	u32 start = from->flags & PRACTICE_APPEND ? note->used : 0;

	if (from->length > note->size - start)
		return -ENOSPC;
	if (copy_from_user(note->text + start, u64_to_user_ptr(from->buffer), from->length))
		return -EFAULT;
	note->used = start + from->length;
	if (from->flags & PRACTICE_TERMINATE)
		note->text[note->used] = '\0';
	return from->length;
}

static noinline long practice_read(struct note *note, const struct practice_text *to)
{
	static const char dots[] = "...";
	char __user *buffer = u64_to_user_ptr(to->buffer);
	u64 count = min_t(u64, note->used, to->length);

	if (copy_to_user(buffer, note->text, count))
		return -EFAULT;
	if (!(to->flags & PRACTICE_ELLIPSIS) || count == note->used || count < strlen(dots))
		return count;
	if (copy_to_user(buffer + count, dots, strlen(dots)))
		return -EFAULT;
	return count;
}

static noinline long practice_erase(struct note *note, const struct practice_range *range)
{
	u32 end = range->start + range->count;

	if (range->start >= note->used || range->count >= note->used)
		return -EINVAL;
	if (WARN_ON(end > note->used))
		return -EIO;
	memmove(note->text + range->start, note->text + end, note->used - end);
	note->used -= range->count;
	return 0;
}

static noinline long practice_resize(struct note *note, u32 size)
{
	char *text;

	if (!is_note_size(size))
		return -EINVAL;
	text = kzalloc(size, GFP_KERNEL);
	if (!text)
		return -ENOMEM;
	note->used = min(note->used, size);
	memcpy(text, note->text, note->used);
	practice_free_text(note);
	note->text = text;
	note->size = size;
	/* What is cut off is gone from the saved copy too. */
	if (size < note->saved_size) {
		memset(note->saved + size, 0, note->saved_size - size);
		note->saved_used = min(note->saved_used, size);
	}
	return 0;
}

static noinline long practice_save(struct note *note)
{
	if (!note->used)
		return -ENODATA;
	memcpy(note->saved, note->text, note->size);
	note->saved_size = note->size;
	note->saved_used = note->used;
	return 0;
}

static noinline long practice_undo(struct note *note)
{
	if (!note->saved_size)
		return -ENODATA;
	BUG_ON(note->saved_size > note->size);
	if (note->saved_size < note->size)
		memset(note->text, 0, note->size);
	memcpy(note->text, note->saved, note->saved_size);
	note->used = note->saved_used;
	return 0;
}

static noinline long practice_join(struct notebook *book, struct note *note, u32 page)
{
	struct note *tail = note_on(book, page);

	if (!tail || tail == note)
		return -EINVAL;
	if (tail->used > note->size - note->used)
		return -ENOSPC;
	memcpy(note->text + note->used, tail->text, tail->used);
	note->used += tail->used;
	clear_page_of(book, page);
	return 0;
}

static noinline long practice_lines(struct note *note, const struct practice_layout *layout)
{
	if (layout->width > U16_MAX || layout->margin > U16_MAX)
		return -EINVAL;
	if (!layout->width || 2 * layout->margin > layout->width)
		return -EINVAL;
	return DIV_ROUND_UP(note->used, layout->width - 2 * layout->margin);
}

static noinline long practice_fullness(struct note *note)
{
	return 100 * note->used / (note->size - 1);
}

/* Finding notes again */

static noinline long practice_pin(struct notebook *book, struct note *note, u32 rank)
{
	struct note *next;

	if (!rank || rank > U16_MAX)
		return -EINVAL;
	list_for_each_entry(next, &book->pinned, pin) {
		if (next != note && next->rank == rank)
			return -EBUSY;
	}
	if (note->rank && note->rank != rank)
		list_del(&note->pin);
	list_for_each_entry(next, &book->pinned, pin) {
		if (next->rank >= rank)
			break;
	}
	list_add_tail(&note->pin, &next->pin);
	note->rank = rank;
	return 0;
}

static noinline long practice_find(struct notebook *book, unsigned long letter)
{
	struct note *note;

	if (letter == PRACTICE_ANY_LETTER) {
		note = list_first_entry_or_null(&book->pinned, struct note, pin);
		return note->rank;
	}
	list_for_each_entry(note, &book->pinned, pin) {
		if (memchr(note->text, letter, note->used))
			return note->rank;
	}
	return -ENOENT;
}

static noinline long practice_peek(struct notebook *book)
{
	return book->mark ? (u8)book->mark->text[0] : -ENOENT;
}

/* The combination lock */

static noinline long practice_unlock(struct notebook *book)
{
	struct note *note = book->pages[PRACTICE_SECRET_PAGE];

	book->progress = 0;
	return (u8)note->text[0];
}

/* Right and wrong digits run the same instructions, so coverage cannot tell them apart. */
static noinline long practice_dial(struct notebook *book, unsigned long digit)
{
	static const u8 combination[PRACTICE_DIGITS] = { 3, 8, 1, 6, 0, 9, 4, 7, 2, 5 };
	u32 right = digit == combination[book->progress];

	OPTIMIZER_HIDE_VAR(right); /* or the compiler may turn the product into a branch */
	book->progress = (book->progress + 1) * right;
	return book->progress == PRACTICE_DIGITS ? practice_unlock(book) : 0;
}

/* The world outside the notebook */

static noinline long practice_print(struct notebook *book)
{
	/* Now and then the printer is busy. Others may use the book meanwhile. */
	if (get_random_u32_below(2) == 0) {
		mutex_unlock(&book->lock);
		usleep_range(1000, 1500);
		mutex_lock(&book->lock);
	}
	return book->user->pid;
}

static noinline long practice_recall(unsigned long label)
{
	long notes = -ENOENT;

	spin_lock(&shelf_lock);
	if (shelf_notes && label == shelf_label) {
		notes = shelf_notes;
		msleep(1); /* the shelf is slow */
	}
	spin_unlock(&shelf_lock);
	return notes;
}

static u32 days_in(u32 month, bool leap_year)
{
	static const u8 days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };

	return days[month - 1] + (month == 2 && leap_year);
}

static noinline void practice_ring(struct work_struct *work)
{
	struct reminder *reminder = container_of(work, struct reminder, work.work);

	WARN_ON(reminder->date.day > days_in(reminder->date.month, false));
	kfree(reminder);
	module_put(THIS_MODULE);
}

static noinline long practice_remind(const struct practice_date *date)
{
	struct reminder *reminder;

	if (date->month < 1 || date->month > 12 || date->day < 1 ||
	    date->day > days_in(date->month, true))
		return -EINVAL;
	reminder = kzalloc(sizeof(*reminder), GFP_KERNEL);
	if (!reminder)
		return -ENOMEM;
	reminder->date = *date;
	__module_get(THIS_MODULE);
	INIT_DELAYED_WORK(&reminder->work, practice_ring);
	queue_delayed_work(reminders, &reminder->work, HZ);
	return 0;
}

static noinline long practice_fill_pen(const struct practice_ink *ink)
{
	if (ink->pen > PRACTICE_PENS || ink->colour > U8_MAX)
		return -EINVAL;
	WRITE_ONCE(settings[SETTING_FIRST_PEN + ink->pen], ink->colour);
	return 0;
}

static noinline long practice_drain_pen(unsigned long pen)
{
	if (pen >= PRACTICE_PENS)
		return -EINVAL;
	if (pen == PRACTICE_HOUSE_PEN) {
		WRITE_ONCE(settings[SETTING_FIRST_PEN + pen], 1); /* it never runs dry */
		return 0;
	}
	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	WRITE_ONCE(settings[SETTING_FIRST_PEN + pen], 0);
	return 0;
}

/* The desk. None of its faults crashes by itself; trapline's checks show them. */

static noinline long practice_stick(struct desk *desk, unsigned long letter)
{
	if (desk->has_sticker)
		return -EBUSY;
	desk->sticker = kzalloc(sizeof(*desk->sticker), GFP_KERNEL);
	if (!desk->sticker)
		return -ENOMEM;
	desk->sticker->letter = letter;
	desk->has_sticker = true;
	return 0;
}

static noinline long practice_unstick(struct desk *desk)
{
	if (!desk->has_sticker)
		return -ENOENT;
	kfree(desk->sticker);
	desk->has_sticker = false;
	return 0;
}

static noinline long practice_glance(struct desk *desk)
{
	return desk->sticker ? desk->sticker->letter : -ENOENT;
}

static noinline long practice_tabs(struct desk *desk, unsigned long count)
{
	u32 *tabs;

	if (!count || count > PRACTICE_MOST_TABS)
		return -EINVAL;
	tabs = kcalloc(count, sizeof(*tabs), GFP_KERNEL);
	if (!tabs)
		return -ENOMEM;
	kfree(desk->tabs);
	desk->tabs = tabs;
	desk->tab_count = count;
	return 0;
}

static noinline long practice_tab(struct desk *desk, unsigned long index)
{
	if (!desk->tabs || index > desk->tab_count)
		return -EINVAL;
	return desk->tabs[index] != 0;
}

static noinline long practice_first_tabs(struct desk *desk, void __user *buffer)
{
	u32 count = min_t(u32, round_up(desk->tab_count, 2), PRACTICE_FIRST_TABS_COUNT);

	return copy_to_user(buffer, desk->tabs, count * sizeof(*desk->tabs)) ? -EFAULT : 0;
}

static noinline long practice_clip(struct desk *desk, unsigned long letter)
{
	struct sticker *clip = kzalloc(sizeof(*clip), GFP_KERNEL);

	clip->letter = letter;
	kfree(desk->clip);
	desk->clip = clip;
	return 0;
}

static noinline long practice_name(struct desk *desk, unsigned long is_tidy)
{
	if (desk->plate)
		return -EEXIST;
	desk->plate = kzalloc(sizeof(*desk->plate), GFP_KERNEL);
	if (!desk->plate)
		return -ENOMEM;
	desk->name = kstrdup(is_tidy ? "tidy" : "messy", GFP_KERNEL);
	if (!desk->name) {
		kfree(desk->plate);
		return -ENOMEM;
	}
	return 0;
}

static noinline long practice_sharpen(struct desk *desk, unsigned long length)
{
	struct sticker *pencil = kzalloc(sizeof(*pencil), GFP_KERNEL);

	if (!pencil)
		return -ENOMEM;
	if (length > PRACTICE_LONGEST_PENCIL)
		return -EINVAL;
	pencil->letter = length;
	kfree(desk->pencil);
	desk->pencil = pencil;
	return 0;
}

static noinline long practice_blot(struct desk *desk)
{
	void *blotter = vzalloc(PAGE_SIZE);

	if (!blotter)
		return -ENOMEM;
	desk->blotter = blotter;
	return 0;
}

static noinline long practice_lamp(struct desk *desk, unsigned long is_on)
{
	static struct sticker bulb = { .letter = 'W' };

	WRITE_ONCE(desk->lamp, is_on ? &bulb : NULL);
	return 0;
}

/* desk_command() takes no lock for these three. */

static noinline long practice_brightness(struct desk *desk)
{
	return READ_ONCE(desk->lamp) ? READ_ONCE(desk->lamp)->letter : 0;
}

static noinline long practice_unclip(struct desk *desk)
{
	struct sticker *clip = READ_ONCE(desk->clip);

	WRITE_ONCE(desk->clip, NULL);
	kfree(clip);
	return 0;
}

static noinline long practice_measure(struct desk *desk)
{
	struct sticker *pencil;

	mutex_lock(&desk->lock);
	pencil = desk->pencil;
	mutex_unlock(&desk->lock);
	return pencil ? pencil->letter : -ENOENT;
}

static long locked_desk_command(struct desk *desk, unsigned int command, unsigned long argument)
{
	switch (command) {
	case PRACTICE_STICK:
		return practice_stick(desk, argument);
	case PRACTICE_UNSTICK:
		return practice_unstick(desk);
	case PRACTICE_GLANCE:
		return practice_glance(desk);
	case PRACTICE_TABS:
		return practice_tabs(desk, argument);
	case PRACTICE_TAB:
		return practice_tab(desk, argument);
	case PRACTICE_FIRST_TABS:
		return practice_first_tabs(desk, (void __user *)argument);
	case PRACTICE_CLIP:
		return practice_clip(desk, argument);
	case PRACTICE_NAME:
		return practice_name(desk, argument);
	case PRACTICE_SHARPEN:
		return practice_sharpen(desk, argument);
	case PRACTICE_BLOT:
		return practice_blot(desk);
	case PRACTICE_LAMP:
		return practice_lamp(desk, argument);
	}
	return -ENOTTY;
}

static long desk_command(struct desk *desk, unsigned int command, unsigned long argument)
{
	long result;

	switch (command) {
	case PRACTICE_BRIGHTNESS:
		return practice_brightness(desk);
	case PRACTICE_UNCLIP:
		return practice_unclip(desk);
	case PRACTICE_MEASURE:
		return practice_measure(desk);
	}
	mutex_lock(&desk->lock);
	result = locked_desk_command(desk, command, argument);
	mutex_unlock(&desk->lock);
	return result;
}

static noinline void practice_clear_desk(struct desk *desk)
{
	practice_unstick(desk);
	kfree(desk->tabs);
	kfree(desk->clip);
	kfree(desk->plate);
	kfree(desk->name);
	kfree(desk->pencil);
	vfree(desk->blotter);
}

/* The device */

union request {
	u32 page; /* every request about a note starts with it */
	struct practice_text text;
	struct practice_range range;
	struct practice_layout layout;
	struct practice_value value;
	struct practice_date date;
	struct practice_ink ink;
};

static long note_command(struct notebook *book, unsigned int command, const union request *request)
{
	struct note *note = note_on(book, request->page);

	if (!note)
		return -ENOENT;
	switch (command) {
	case PRACTICE_REMOVE:
		return practice_remove(book, request->page);
	case PRACTICE_WRITE:
		return practice_write(note, &request->text);
	case PRACTICE_READ:
		return practice_read(note, &request->text);
	case PRACTICE_ERASE:
		return practice_erase(note, &request->range);
	case PRACTICE_RESIZE:
		return practice_resize(note, request->value.value);
	case PRACTICE_SAVE:
		return practice_save(note);
	case PRACTICE_UNDO:
		return practice_undo(note);
	case PRACTICE_LINES:
		return practice_lines(note, &request->layout);
	case PRACTICE_FULLNESS:
		return practice_fullness(note);
	case PRACTICE_PIN:
		return practice_pin(book, note, request->value.value);
	case PRACTICE_LINK:
		return practice_link(book, note, request->value.value);
	case PRACTICE_JOIN:
		return practice_join(book, note, request->value.value);
	case PRACTICE_MARK:
		book->mark = note;
		return 0;
	}
	return -ENOTTY;
}

static long book_command(struct notebook *book, unsigned int command, unsigned long argument,
			 const union request *request)
{
	switch (command) {
	case PRACTICE_ADD:
		return practice_add(book, argument);
	case PRACTICE_FIND:
		return practice_find(book, argument);
	case PRACTICE_PEEK:
		return practice_peek(book);
	case PRACTICE_DIAL:
		return practice_dial(book, argument);
	case PRACTICE_PRINT:
		return practice_print(book);
	case PRACTICE_LABEL:
		book->label = argument;
		return 0;
	case PRACTICE_RECALL:
		return practice_recall(argument);
	case PRACTICE_REMIND:
		return practice_remind(&request->date);
	case PRACTICE_VERSION:
		return READ_ONCE(settings[SETTING_VERSION]);
	case PRACTICE_FILL_PEN:
		return practice_fill_pen(&request->ink);
	case PRACTICE_DRAIN_PEN:
		return practice_drain_pen(argument);
	}
	return note_command(book, command, request);
}

static long practice_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct notebook *book = file->private_data;
	union request request = { .page = argument };
	long result;

	if (_IOC_NR(command) >= _IOC_NR(PRACTICE_STICK))
		return desk_command(&book->desk, command, argument);
	if (_IOC_SIZE(command) > sizeof(request))
		return -ENOTTY;
	if (copy_from_user(&request, (void __user *)argument, _IOC_SIZE(command)))
		return -EFAULT;
	mutex_lock(&book->lock);
	book->user = current;
	result = book_command(book, command, argument, &request);
	book->user = NULL;
	mutex_unlock(&book->lock);
	return result;
}

static int practice_open(struct inode *inode, struct file *file)
{
	struct notebook *book = kzalloc(sizeof(*book), GFP_KERNEL);

	if (!book)
		return -ENOMEM;
	mutex_init(&book->lock);
	mutex_init(&book->desk.lock);
	INIT_LIST_HEAD(&book->pinned);
	file->private_data = book;
	return 0;
}

static int practice_release(struct inode *inode, struct file *file)
{
	struct notebook *book = file->private_data;
	u32 notes = 0;

	for (u32 page = 0; page < PRACTICE_PAGES; page++) {
		if (book->pages[page]) {
			clear_page_of(book, page);
			notes++;
		}
	}
	if (book->label) {
		spin_lock(&shelf_lock);
		shelf_label = book->label;
		shelf_notes = notes;
		spin_unlock(&shelf_lock);
	}
	practice_clear_desk(&book->desk);
	kfree(book);
	return 0;
}

static const struct file_operations practice_operations = {
	.owner = THIS_MODULE,
	.open = practice_open,
	.release = practice_release,
	.unlocked_ioctl = practice_ioctl,
};

static struct miscdevice practice_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "practice",
	.fops = &practice_operations,
	.mode = 0666,
};

/* The kernel does not export its command line to modules. */
static bool __init in_trapline_guest(void)
{
	char *line __free(kfree) = kzalloc(PAGE_SIZE, GFP_KERNEL);
	struct file *file = line ? filp_open("/proc/cmdline", O_RDONLY, 0) : NULL;
	loff_t position = 0;

	if (IS_ERR_OR_NULL(file))
		return false;
	kernel_read(file, line, PAGE_SIZE - 1, &position);
	filp_close(file, NULL);
	return strstr(line, GUEST_SIGN);
}

static int __init practice_init(void)
{
	int error = -ENOMEM;

	if (!in_trapline_guest()) {
		pr_err("practice: this driver is faulty, and loads only in a trapline guest\n");
		return -EPERM;
	}
	note_cache = KMEM_CACHE(note, SLAB_POISON);
	reminders = alloc_workqueue("practice", 0, 0);
	if (note_cache && reminders)
		error = misc_register(&practice_device);
	if (!error)
		return 0;
	if (reminders)
		destroy_workqueue(reminders);
	kmem_cache_destroy(note_cache);
	return error;
}

static void __exit practice_exit(void)
{
	misc_deregister(&practice_device);
	destroy_workqueue(reminders);
	kmem_cache_destroy(note_cache);
}

module_init(practice_init);
module_exit(practice_exit);
MODULE_DESCRIPTION("A notebook with planted faults, to learn trapline on");
MODULE_LICENSE("Dual MIT/GPL");
