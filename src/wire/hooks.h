/* The kernel's functions that the checks follow. A kernel has only some of them. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum wire_hook_kind {
	HOOK_KMALLOC, /* @object is one that it may grow in place */
	HOOK_CACHE_ALLOC,
	HOOK_CACHE_ALLOC_BULK, /* @object is an array */
	HOOK_VMALLOC,
	HOOK_PAGES,           /* @size is their order. Only the leaks check follows them */
	HOOK_UNTRACKED_ALLOC, /* it can be made to fail, by its @size */
	HOOK_KFREE,           /* it takes NULL too */
	HOOK_CACHE_FREE,
	HOOK_FORGET,       /* the check no longer follows @object, or else @other */
	HOOK_FORGET_BULK,  /* the same, for an array of @size */
	HOOK_KSIZE,        /* the caller may then use all of the object's room */
	HOOK_CREATE_CACHE, /* @other has the flags */
	HOOK_COPY,         /* to @object, and from @other */
	HOOK_STRING,       /* each of its own accesses is checked */
	HOOK_SPIN,         /* it waits for another processor */
	HOOK_SLEEP,
	HOOK_LOAD_MODULE, /* @object is its struct module */
	HOOK_INITCALL,    /* @object is the function */
};

/* Arguments count from 1. Without one, a field is 0. */
struct wire_hook {
	const char *name; /* without the suffix of memory profiling */
	enum wire_hook_kind kind;
	uint8_t size, object, other;
	bool takes_cache; /* so that no size makes it fail */
};

/* clang-format off */
static const struct wire_hook wire_hooks[] = {
	{ "__kmalloc", HOOK_KMALLOC, .size = 1 },
	{ "__kmalloc_node", HOOK_KMALLOC, .size = 1 },
	{ "__kmalloc_track_caller", HOOK_KMALLOC, .size = 1 },
	{ "__kmalloc_node_track_caller", HOOK_KMALLOC, .size = 1 },
	{ "__kmalloc_flags", HOOK_KMALLOC, .size = 1 },
	{ "kmalloc_nolock", HOOK_KMALLOC, .size = 1 },
	{ "_kmalloc_nolock", HOOK_KMALLOC, .size = 1 },
	{ "__kmalloc_large", HOOK_KMALLOC, .size = 1 },
	{ "__kmalloc_large_node", HOOK_KMALLOC, .size = 1 },
	{ "kmalloc_large", HOOK_KMALLOC, .size = 1 },
	{ "kmalloc_large_node", HOOK_KMALLOC, .size = 1 },
	{ "kmalloc_order", HOOK_KMALLOC, .size = 1, .takes_cache = true },
	{ "__kvmalloc_node", HOOK_KMALLOC, .size = 1 },
	{ "kvmalloc_node", HOOK_KMALLOC, .size = 1 },
	{ "krealloc", HOOK_KMALLOC, .size = 2, .object = 1 },
	{ "krealloc_node_align", HOOK_KMALLOC, .size = 2, .object = 1 },
	{ "__kmalloc_cache", HOOK_KMALLOC, .size = 3, .takes_cache = true },
	{ "__kmalloc_cache_node", HOOK_KMALLOC, .size = 4, .takes_cache = true },
	{ "kmalloc_trace", HOOK_KMALLOC, .size = 3, .takes_cache = true },
	{ "kmalloc_node_trace", HOOK_KMALLOC, .size = 4, .takes_cache = true },
	{ "kmem_cache_alloc_trace", HOOK_KMALLOC, .size = 3, .takes_cache = true },
	{ "kmem_cache_alloc_node_trace", HOOK_KMALLOC, .size = 4, .takes_cache = true },
	{ "kmem_cache_alloc", HOOK_CACHE_ALLOC, .takes_cache = true },
	{ "kmem_cache_alloc_lru", HOOK_CACHE_ALLOC, .takes_cache = true },
	{ "kmem_cache_alloc_node", HOOK_CACHE_ALLOC, .takes_cache = true },
	{ "kmem_cache_alloc_from_sheaf", HOOK_CACHE_ALLOC, .takes_cache = true },
	{ "kmem_cache_alloc_bulk", HOOK_CACHE_ALLOC_BULK, .size = 3, .object = 4 },
	{ "__vmalloc_node_range", HOOK_VMALLOC, .size = 1 },
	{ "__alloc_pages", HOOK_PAGES, .size = 2 },
	{ "__alloc_pages_nodemask", HOOK_PAGES, .size = 2 },
	{ "__alloc_frozen_pages", HOOK_PAGES, .size = 2 },
	{ "pcpu_alloc", HOOK_UNTRACKED_ALLOC, .size = 1 },

	{ "kfree", HOOK_KFREE, .object = 1 },
	{ "kvfree", HOOK_KFREE, .object = 1 },
	{ "kmem_cache_free", HOOK_CACHE_FREE, .object = 2 },
	{ "kmem_cache_free_bulk", HOOK_FORGET_BULK, .size = 2, .object = 3 },
	{ "kvfree_call_rcu", HOOK_FORGET, .object = 1, .other = 2 },
	{ "kfree_nolock", HOOK_FORGET, .object = 1 },
	{ "kfree_call_rcu_nolock", HOOK_FORGET, .object = 1, .other = 2 },
	{ "vfree", HOOK_FORGET, .object = 1 },
	{ "vfree_atomic", HOOK_FORGET, .object = 1 },
	{ "free_pages", HOOK_FORGET, .object = 1 },
	{ "__free_pages", HOOK_FORGET, .object = 1 },
	{ "__folio_put", HOOK_FORGET, .object = 1 },
	{ "__put_page", HOOK_FORGET, .object = 1 },

	{ "ksize", HOOK_KSIZE, .object = 1 },
	{ "__ksize", HOOK_KSIZE, .object = 1 },
	{ "kfree_sensitive", HOOK_KSIZE, .object = 1 },
	{ "kvrealloc", HOOK_KSIZE, .object = 1 },
	{ "kvrealloc_node_align", HOOK_KSIZE, .object = 1 },
	{ "vrealloc", HOOK_KSIZE, .object = 1 },
	{ "vrealloc_node_align", HOOK_KSIZE, .object = 1 },
	{ "__kmem_cache_create_args", HOOK_CREATE_CACHE, .other = 4 },
	{ "kmem_cache_create", HOOK_CREATE_CACHE, .other = 4 },
	{ "kmem_cache_create_usercopy", HOOK_CREATE_CACHE, .other = 4 },

	{ "memcpy", HOOK_COPY, .size = 3, .object = 1, .other = 2 },
	{ "memmove", HOOK_COPY, .size = 3, .object = 1, .other = 2 },
	{ "memset", HOOK_COPY, .size = 3, .object = 1 },
	{ "_copy_from_user", HOOK_COPY, .size = 3, .object = 1 },
	{ "_copy_to_user", HOOK_COPY, .size = 3, .other = 2 },
	{ "rep_movs_alternative", HOOK_COPY, .size = 4, .object = 1, .other = 2 },

	/* Only strscpy() reads a word at a time. */
	{ "strscpy", .kind = HOOK_STRING },
	{ "sized_strscpy", .kind = HOOK_STRING },
	{ "strlen", .kind = HOOK_STRING },
	{ "strnlen", .kind = HOOK_STRING },
	{ "strcmp", .kind = HOOK_STRING },
	{ "strncmp", .kind = HOOK_STRING },
	{ "strcpy", .kind = HOOK_STRING },
	{ "strncpy", .kind = HOOK_STRING },
	{ "strcat", .kind = HOOK_STRING },
	{ "strchr", .kind = HOOK_STRING },
	{ "memchr", .kind = HOOK_STRING },
	{ "memcmp", .kind = HOOK_STRING },
	{ "strncat", .kind = HOOK_STRING },
	{ "strrchr", .kind = HOOK_STRING },
	{ "strstr", .kind = HOOK_STRING },
	{ "strcasecmp", .kind = HOOK_STRING },
	{ "vsnprintf", .kind = HOOK_STRING },
	{ "number", .kind = HOOK_STRING },
	{ "string", .kind = HOOK_STRING },
	{ "string_nocheck", .kind = HOOK_STRING },

	{ "queued_spin_lock_slowpath", .kind = HOOK_SPIN },
	{ "native_queued_spin_lock_slowpath", .kind = HOOK_SPIN },
	{ "queued_read_lock_slowpath", .kind = HOOK_SPIN },
	{ "queued_write_lock_slowpath", .kind = HOOK_SPIN },
	{ "mutex_spin_on_owner", .kind = HOOK_SPIN },
	{ "rwsem_spin_on_owner", .kind = HOOK_SPIN },
	{ "smp_call_function_single", .kind = HOOK_SPIN },
	{ "smp_call_function_many_cond", .kind = HOOK_SPIN },
	{ "schedule", .kind = HOOK_SLEEP },
	{ "do_init_module", HOOK_LOAD_MODULE, .object = 1 },
	{ "do_one_initcall", HOOK_INITCALL, .object = 1 },
};
/* clang-format on */
