/* The leaks check of a kernel that has kmemleak. */
#pragma once
#include "vm/checks/chosen.h"
#include "vm/qemu/instance.h"

enum kmemleak_answer {
	KMEMLEAK_LISTED,
	KMEMLEAK_OFF, /* it turns itself off when it runs out of memory */
	KMEMLEAK_SILENT,
};

/*
 * Has a guest whose workers have started search its memory, which takes over 5 s. Appends to @leaks
 * a new string for each function of @code that has lost objects since the last search, worded as by
 * findings_describe().
 */
enum kmemleak_answer kmemleak_search(struct instance *instance, const struct chosen_code *code,
				     GPtrArray *leaks);

/* The same from the text of its @list, without the objects whose addresses are in @spared. */
void kmemleak_parse(const char *list, const struct chosen_code *code, GHashTable *spared,
		    GPtrArray *leaks);
