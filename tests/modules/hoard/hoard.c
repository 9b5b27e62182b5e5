// SPDX-License-Identifier: MIT OR GPL-2.0
/*
 * /dev/hoard: uses of the heap, for the tests of the checks. Each ioctl is a row of `uses`. Some
 * are faults, and the others only look like one. Load it only in a guest.
 */
#include <linux/bitmap.h>
#include <linux/io.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#define FIRST_COMMAND 0x4800

struct item {
	struct list_head link;
	struct rcu_head rcu;
	long value;
};

static struct kmem_cache *plain, *type_safe;
static LIST_HEAD(items);
static long sink;

static bool overruns_at_load, is_careless_at_load;
module_param(overruns_at_load, bool, 0);
module_param(is_careless_at_load, bool, 0);

/* Or the compiler would see the fault, and refuse it or leave it out. */
static void *hide(void *pointer)
{
	OPTIMIZER_HIDE_VAR(pointer);
	return pointer;
}

static void *get(size_t size)
{
	return hide(kzalloc(size, GFP_KERNEL | __GFP_NOFAIL));
}

static noinline void hoard_past_cache(void)
{
	long *words = hide(kmem_cache_zalloc(plain, GFP_KERNEL));

	sink = words[sizeof(struct item) / sizeof(*words)];
}

static noinline void hoard_freed_in_cache(void)
{
	struct item *item = kmem_cache_zalloc(plain, GFP_KERNEL), *stale = hide(item);

	kmem_cache_free(plain, item);
	WRITE_ONCE(stale->value, 1);
}

static noinline void hoard_freed_and_reused(void)
{
	struct item *item = get(sizeof(*item)), *stale = hide(item);

	kfree(item);
	item = get(sizeof(*item));
	sink = READ_ONCE(stale->value);
	kfree(item);
}

static noinline void hoard_before_start(void)
{
	sink = ((int *)get(64))[-1];
}

static noinline void hoard_past_pages(void)
{
	((char *)get(5 * PAGE_SIZE + 1))[5 * PAGE_SIZE + 1] = 1;
}

static noinline void hoard_past_vmalloc(void)
{
	sink = ((char *)hide(vzalloc(100)))[100];
}

static noinline void hoard_long_memcpy(void)
{
	size_t size = 21;

	OPTIMIZER_HIDE_VAR(size);
	memcpy(get(20), get(32), size);
}

static noinline void hoard_no_terminator(void)
{
	sink = strlen(hide(kmemdup("abcde", 5, GFP_KERNEL)));
}

static noinline void hoard_long_sprintf(void)
{
	sink = sprintf(get(3), "%ld", 100 + sink % 2);
}

static noinline void hoard_long_strscpy(void)
{
	sink = strscpy(get(5), hide("abcdef"), 7);
}

static noinline void hoard_free_middle(void)
{
	kfree(get(64) + 8);
}

static noinline void hoard_free_static(void)
{
	kfree(hide(&sink));
}

static noinline void hoard_free_twice(void)
{
	void *item = kmem_cache_zalloc(plain, GFP_KERNEL), *stale = hide(item);

	kmem_cache_free(plain, item);
	kmem_cache_free(plain, stale);
}

static noinline void hoard_lend_freed(void)
{
	char *text = get(32), *stale = hide(text);

	kfree(text);
	__bitmap_set((unsigned long *)stale, 0, 9);
}

static noinline void hoard_lose_ring(void)
{
	struct item *item = get(sizeof(*item));

	INIT_LIST_HEAD(&item->link);
}

static noinline void *hoard_make_child(void)
{
	return get(16);
}

static noinline void hoard_lose_parent(void)
{
	void *child = hoard_make_child();

	*(void **)get(256) = child;
}

static noinline void hoard_lose_page(void)
{
	hide((void *)get_zeroed_page(GFP_KERNEL));
}

static noinline void hoard_lose_folio(void)
{
	hide(alloc_pages(GFP_KERNEL | __GFP_COMP, 2));
}

/* Nothing is wrong with the rest. */

static noinline void hoard_type_safe(void)
{
	struct item *item = kmem_cache_zalloc(type_safe, GFP_KERNEL), *stale = hide(item);

	if (!item)
		return;
	rcu_read_lock();
	kmem_cache_free(type_safe, item);
	sink = READ_ONCE(stale->value);
	rcu_read_unlock();
}

static noinline void hoard_free_after_readers(void)
{
	struct item *item = get(sizeof(*item)), *reader = hide(item);

	rcu_read_lock();
	kfree_rcu(item, rcu);
	sink = READ_ONCE(reader->value);
	rcu_read_unlock();
}

static noinline void hoard_word_at_a_time(void)
{
	char *text = get(3), copy[32];

	sink = strscpy(copy, text, sizeof(copy)) + READ_ONCE(*(long *)text);
	kfree(text);
}

static noinline void hoard_grow(void)
{
	char *bytes = get(10);

	for (size_t size = 12; size < 300; size += size / 4) {
		bytes = hide(krealloc(bytes, size, GFP_KERNEL | __GFP_NOFAIL));
		bytes[size - 1] = 1;
	}
	bytes[ksize(bytes) - 1] = 1;
	kfree_sensitive(bytes);
}

static noinline void hoard_keep(void)
{
	struct item *item = get(sizeof(*item));

	item->value = (long)vzalloc(PAGE_SIZE);
	list_add(&item->link, &items);
}

static noinline void hoard_keep_pages(void)
{
	struct item *by_struct = get(sizeof(struct item)), *by_bus = get(sizeof(struct item));

	by_struct->value = (long)alloc_page(GFP_KERNEL | __GFP_NOFAIL);
	by_bus->value = page_to_phys(alloc_page(GFP_KERNEL | __GFP_NOFAIL)) | 3;
	list_add(&by_struct->link, &items);
	list_add(&by_bus->link, &items);
	put_page(alloc_page(GFP_KERNEL | __GFP_NOFAIL));
}

static noinline void hoard_bulk(void)
{
	void *objects[8];

	kmem_cache_free(plain, kmem_cache_alloc(plain, GFP_KERNEL | __GFP_NOFAIL));
	if (!kmem_cache_alloc_bulk(plain, GFP_KERNEL, ARRAY_SIZE(objects), objects))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(objects); i++)
		WRITE_ONCE(((struct item *)objects[i])->value, 1);
	kmem_cache_free_bulk(plain, ARRAY_SIZE(objects), objects);
}

/* These are sound until their allocation fails. */
static noinline void hoard_be_careless(void)
{
	struct item *item = kzalloc(sizeof(*item), GFP_KERNEL);

	WRITE_ONCE(item->value, 1);
	kfree(item);
}

static void hoard_work_carelessly(struct work_struct *work)
{
	hoard_be_careless();
}

static DECLARE_WORK(careless_work, hoard_work_carelessly);

static noinline void hoard_delegate(void)
{
	schedule_work(&careless_work);
	flush_work(&careless_work);
}

static void (*const uses[])(void) = {
	hoard_past_cache,
	hoard_freed_in_cache,
	hoard_freed_and_reused,
	hoard_before_start,
	hoard_past_pages,
	hoard_past_vmalloc,
	hoard_long_memcpy,
	hoard_no_terminator,
	hoard_long_sprintf,
	hoard_long_strscpy,
	hoard_free_middle,
	hoard_free_static,
	hoard_free_twice,
	hoard_lend_freed,
	hoard_lose_ring,
	hoard_lose_parent,
	hoard_lose_page,
	hoard_lose_folio,
	hoard_type_safe,
	hoard_free_after_readers,
	hoard_word_at_a_time,
	hoard_grow,
	hoard_keep,
	hoard_keep_pages,
	hoard_bulk,
	hoard_delegate,
};

static long hoard_allocate_in_worker(void *unused)
{
	void *object = kmalloc(8, GFP_KERNEL);

	kfree(object);
	return !object;
}

/* Returns a bit for each allocation that failed. The first one must not. */
static noinline long hoard_allocate(void)
{
	void *sure = get(8), *small = kmalloc(8, GFP_KERNEL), *text = kstrdup("a", GFP_KERNEL);
	void *item = kmem_cache_alloc(plain, GFP_KERNEL), *large = kvmalloc(1 << 16, GFP_KERNEL);
	void *pages = vmalloc(PAGE_SIZE);
	unsigned long page = __get_free_page(GFP_KERNEL);
	long deferred = work_on_cpu(0, hoard_allocate_in_worker, NULL);

	kfree(sure);
	kfree(small);
	kfree(text);
	if (item)
		kmem_cache_free(plain, item);
	kvfree(large);
	vfree(pages);
	free_page(page);
	return !small + 2 * !text + 4 * !item + 8 * !large + 16 * !pages + 32 * !page +
	       64 * deferred;
}

static long hoard_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	if (command - FIRST_COMMAND >= ARRAY_SIZE(uses))
		return command == FIRST_COMMAND - 1 ? hoard_allocate() : -ENOTTY;
	uses[command - FIRST_COMMAND]();
	return 0;
}

static const struct file_operations hoard_operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = hoard_ioctl,
};

static struct miscdevice hoard_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "hoard",
	.fops = &hoard_operations,
};

static void hoard_destroy_caches(void)
{
	kmem_cache_destroy(plain);
	kmem_cache_destroy(type_safe);
}

static int __init hoard_init(void)
{
	int error = -ENOMEM;

	if (overruns_at_load)
		hoard_before_start();
	if (is_careless_at_load)
		hoard_be_careless();
	plain = kmem_cache_create("hoard", sizeof(struct item), 0, 0, NULL);
	type_safe =
		kmem_cache_create("hoard_rcu", sizeof(struct item), 0, SLAB_TYPESAFE_BY_RCU, NULL);
	if (plain && type_safe)
		error = misc_register(&hoard_device);
	if (error)
		hoard_destroy_caches();
	return error;
}

static void __exit hoard_exit(void)
{
	struct item *item, *next;

	misc_deregister(&hoard_device);
	list_for_each_entry_safe(item, next, &items, link)
	{
		vfree((void *)item->value);
		kfree(item);
	}
	hoard_destroy_caches();
}

module_init(hoard_init);
module_exit(hoard_exit);
MODULE_DESCRIPTION("Right and wrong uses of the heap, for trapline's tests");
MODULE_LICENSE("Dual MIT/GPL");
