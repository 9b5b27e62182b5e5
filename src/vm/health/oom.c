#include "vm/health/oom.h"

#include "crash/parse/pattern.h"

#include <inttypes.h>

/* In a small guest, the kernel's own growth can be most of what was free. */
#define LEAST_LEAK (64 << 20)

/*
 * The counters of show_mem() for processes, files, tmpfs, shared memory and what is free. Those in
 * kB repeat them for each node and zone.
 */
static struct pattern pages =
	SEARCH("\\b(?:(?:active|inactive|isolated)_(?:anon|file)|unevictable|slab_reclaimable|"
	       "(?:sec_)?pagetables|free|free_pcp):(\\d+)\\b");
static struct pattern huge_pages = SEARCH("hugepages_total=(\\d+) .* hugepages_size=(\\d+)kB");
static struct pattern slab_pages = SEARCH("\\bslab_unreclaimable:(\\d+)\\b");

/* The first group of each match counts pages; the second, if there is one, is their size in kB. */
static uint64_t sum_bytes(const char *account, struct pattern *pattern)
{
	g_autoptr(GMatchInfo) match = pattern_match(pattern, account);
	uint64_t bytes = 0;

	for (; match && g_match_info_matches(match); g_match_info_next(match, NULL)) {
		const char *kb = pattern_group_start(match, 2);

		bytes += g_ascii_strtoull(pattern_group_start(match, 1), NULL, 10) *
			 (kb ? g_ascii_strtoull(kb, NULL, 10) << 10 : WIRE_PAGE_SIZE);
	}
	return bytes;
}

char *oom_find_leak(const char *console, const struct wire_memory *memory)
{
	const char *account = g_strrstr(console, "Mem-Info:");
	uint64_t all = wire_load(&memory->free_at_start);

	if (!account)
		return NULL;
	uint64_t known = sum_bytes(account, &pages) + sum_bytes(account, &huge_pages) +
			 MIN(wire_load(&memory->most_in_ram_disks), all);
	if (known >= all / 2 || all - known < LEAST_LEAK)
		return NULL;
	return g_strdup_printf(
		"Of the %" PRIu64 " MiB that were free before the first program, %" PRIu64
		" MiB are held by\nno process, file, tmpfs, shared memory or RAM disk. Slab caches "
		"that cannot shrink\nhave %" PRIu64
		" MiB. The stack above is only that of the last "
		"to ask for memory.\n",
		all >> 20, (all - known) >> 20, sum_bytes(account, &slab_pages) >> 20);
}
