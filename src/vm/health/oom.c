#include "vm/health/oom.h"

#include <inttypes.h>
#include <string.h>

/* In a small guest, the kernel's own growth can be most of what was free. */
#define LEAST_LEAK (64 << 20)

/*
 * The counters of show_mem() for processes, files, tmpfs, shared memory and what is free. Those in
 * kB repeat them for each node and zone.
 */
#define PAGES                                                                                      \
	"\\b(?:(?:active|inactive|isolated)_(?:anon|file)|unevictable|slab_reclaimable|"           \
	"(?:sec_)?pagetables|free|free_pcp):(\\d+)\\b"
#define HUGE_PAGES "hugepages_total=(\\d+) .* hugepages_size=(\\d+)kB"
#define SLAB_PAGES "\\bslab_unreclaimable:(\\d+)\\b"

static uint64_t group_number(const GMatchInfo *match, int group)
{
	g_autofree char *digits = g_match_info_fetch(match, group);

	return g_ascii_strtoull(digits, NULL, 10);
}

/* The first group of each match counts pages; the second, if there is one, is their size in kB. */
static uint64_t sum_bytes(const char *account, const char *pattern)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	uint64_t bytes = 0;

	for (g_regex_match(regex, account, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		bytes += group_number(match, 1) * (g_regex_get_capture_count(regex) > 1
							   ? group_number(match, 2) << 10
							   : WIRE_PAGE_SIZE);
	return bytes;
}

char *oom_find_leak(const char *console, const struct wire_memory *memory)
{
	const char *account = g_strrstr(console, "Mem-Info:");
	uint64_t all = wire_load(&memory->free_at_start);

	if (!account)
		return NULL;
	uint64_t known = sum_bytes(account, PAGES) + sum_bytes(account, HUGE_PAGES) +
			 MIN(wire_load(&memory->most_in_ram_disks), all);
	if (known >= all / 2 || all - known < LEAST_LEAK)
		return NULL;
	return g_strdup_printf(
		"Of the %" PRIu64 " MiB that were free before the first program, %" PRIu64
		" MiB are held by\nno process, file, tmpfs, shared memory or RAM disk. Slab caches "
		"that cannot shrink\nhave %" PRIu64
		" MiB. The stack above is only that of the last "
		"to ask for memory.\n",
		all >> 20, (all - known) >> 20, sum_bytes(account, SLAB_PAGES) >> 20);
}
