#include "plugin/checks/leaks.h"

#include "plugin/checks/findings.h"
#include "plugin/checks/pages.h"
#include "plugin/checks/slab.h"

#define GROWTH 8      /* objects, beyond twice what a site had at the last scan */
#define FEWEST_JOBS 3 /* that have each lost an object */
#define ROOT UINT16_MAX
#define SCAN_ONE_IN 10 /* parts of the time, at the most */

/* The live objects of the chosen code, by address. */
struct scan {
	size_t count, reached_count;
	bool has_pages;
	uint16_t owner; /* of what is reached now */
	struct candidate {
		const struct object *object;
		uint16_t owner; /* ROOT, or the site of the lost object that leads to it; 0 until
				   then */
	} * candidates;
	uint32_t *reached;             /* indices, in the order in which they were reached */
	uint8_t pages[PAGE_SLOTS / 8]; /* a bit for each that may hold a candidate */
};

static int compare_candidates(const void *a, const void *b)
{
	const uint64_t x = ((const struct candidate *)a)->object->address;
	const uint64_t y = ((const struct candidate *)b)->object->address;

	return (x > y) - (x < y);
}

static int compare_address(const void *address, const void *candidate)
{
	const struct object *object = ((const struct candidate *)candidate)->object;
	const uint64_t value = *(const uint64_t *)address;

	return value < object->address ? -1 : value - object->address >= object->room;
}

static struct candidate *candidate_at(const struct scan *scan, uint64_t address)
{
	const uint32_t page = address / WIRE_PAGE_SIZE % PAGE_SLOTS;

	return scan->pages[page / 8] >> page % 8 & 1
		       ? bsearch(&address, scan->candidates, scan->count, sizeof(*scan->candidates),
				 compare_address)
		       : NULL;
}

static void gather(struct scan *scan)
{
	const struct heap *heap = checker.heap;

	scan->count = scan->reached_count = 0;
	for (const struct object *object = heap->objects + 1;
	     object <= heap->objects + heap->object_limit; object++) {
		if (object->state != OBJECT_LIVE || !object->site || objects_is_stale(object) ||
		    (object->is_pages && !page_is_private(object->address)))
			continue;
		scan->has_pages |= object->is_pages;
		scan->candidates[scan->count++] = (struct candidate){ .object = object };
		for (uint64_t page = object->address / WIRE_PAGE_SIZE;
		     page <= (object->address + object->room - 1) / WIRE_PAGE_SIZE; page++)
			scan->pages[page % PAGE_SLOTS / 8] |= 1 << page % 8;
	}
	qsort(scan->candidates, scan->count, sizeof(*scan->candidates), compare_candidates);
}

/* The kernel keeps the start of each area with its size, and again with its end. */
static bool is_record_of_vmalloc(uint64_t place, const struct object *object)
{
	const uint64_t next = memory_word(place + sizeof(place));
	const uint64_t span = object->room + WIRE_PAGE_SIZE; /* with the guard page */
	const uint64_t cache = slab_find_cache(place).address;

	if (next == object->address + span)
		checker.heap->vmap_cache = cache;
	return next == span || (cache && cache == checker.heap->vmap_cache);
}

static void reach(struct scan *scan, struct candidate *candidate)
{
	candidate->owner = scan->owner;
	scan->reached[scan->reached_count++] = candidate - scan->candidates;
}

/* With SLUB's debugging, an object keeps its old link in the free list, just after its end. */
static void see_pointer(struct scan *scan, uint64_t place, uint64_t value, bool is_root)
{
	struct candidate *candidate = candidate_at(scan, value);

	if (!candidate || candidate->owner == ROOT || candidate->owner == scan->owner ||
	    (is_root && candidate_at(scan, place)) ||
	    objects_is_metadata(place, candidate->object) ||
	    (memory_is_vmalloc(value) && is_record_of_vmalloc(place, candidate->object)))
		return;
	reach(scan, candidate);
}

/*
 * Bare pages are also kept by their struct page, or by their physical address and some flags. But
 * a tail page's odd word points to its own head, and the direct map's entries have the top bit.
 */
static void see_page(struct scan *scan, uint64_t place, uint64_t value, bool is_root)
{
	const bool is_struct = is_page_struct(value) && value % 2 == 0;
	const uint64_t address =
		is_struct ? page_memory_of(value) : ARCH_DIRECT_MAP + (value & ARCH_ENTRY_ADDRESS);
	const struct candidate *candidate =
		is_struct || value <= INT64_MAX ? candidate_at(scan, address) : NULL;

	if (candidate && candidate->object->is_pages)
		see_pointer(scan, place, address, is_root);
}

/* A packed struct may have a pointer at any place, but the kernel's own search expects none. */
static void search(struct scan *scan, uint64_t address, uint64_t size, bool is_root)
{
	const uint64_t *words = memory_at(address);

	for (uint64_t i = 0; words && i < size / sizeof(*words); i++)
		if (words[i] - ARCH_DIRECT_MAP < ARCH_VMEMMAP - ARCH_DIRECT_MAP)
			see_pointer(scan, address + i * sizeof(*words), words[i], is_root);
		else if (scan->has_pages && words[i] >= WIRE_PAGE_SIZE)
			see_page(scan, address + i * sizeof(*words), words[i], is_root);
}

static bool is_blank(const uint8_t *page)
{
	return !*page && !memcmp(page, page + 1, WIRE_PAGE_SIZE - 1);
}

static void follow_reached(struct scan *scan)
{
	for (size_t i = 0; i < scan->reached_count; i++) {
		const struct object *object = scan->candidates[scan->reached[i]].object;

		if (memory_is_direct(object->address))
			search(scan, object->address, object->room, false);
	}
	scan->reached_count = 0;
}

/* The pages of a vmalloc area are searched with the rest, since they are in the direct map too. */
static void mark(struct scan *scan)
{
	gather(scan);
	scan->owner = ROOT;
	for (uint64_t offset = 0; offset < checker.host->ram_size; offset += WIRE_PAGE_SIZE)
		if (!is_blank(checker.ram + offset))
			search(scan, memory_address_of(offset), WIRE_PAGE_SIZE, true);
	follow_reached(scan);

	/* What a lost object points to is lost with it, and is no leak of its own. */
	for (struct candidate *each = scan->candidates; each < scan->candidates + scan->count;
	     each++) {
		if (each->owner)
			continue;
		scan->owner = each->object->site;
		reach(scan, each);
		follow_reached(scan);
	}
}

static bool has_grown(const struct site *site)
{
	return site->live > site->live_before &&
	       !wire_knows_site(&checker.host->known_sites, site->caller);
}

/* One of the objects that @site has lost, if it has lost some in enough jobs; else NULL. */
static const struct object *find_lost(const struct scan *scan, uint16_t site,
				      struct wire_finding *finding)
{
	const struct object *last = NULL;
	uint32_t jobs[FEWEST_JOBS], job_count = 0;

	*finding =
		(struct wire_finding){ WIRE_FOUND_LEAK, .site = checker.heap->sites[site].caller };
	for (const struct candidate *each = scan->candidates; each < scan->candidates + scan->count;
	     each++) {
		const struct object *object = each->object;
		uint32_t known = 0;

		if (each->owner != site || object->site != site)
			continue;
		while (known < job_count && jobs[known] != object->time)
			known++;
		if (known == job_count && job_count < FEWEST_JOBS)
			jobs[job_count++] = object->time;
		last = last && last->time > object->time ? last : object;
		finding->count++;
		finding->size += object->size;
	}
	return job_count == FEWEST_JOBS ? last : NULL;
}

static const struct object *find_leak(struct scan *scan, struct wire_finding *finding)
{
	const struct object *lost = NULL;

	mark(scan);
	for (uint32_t site = 1; site <= checker.heap->site_count && !lost; site++)
		if (has_grown(&checker.heap->sites[site]))
			lost = find_lost(scan, site, finding);
	return lost;
}

/* Twice, since another processor may move a pointer past the search. */
static void scan_memory(void)
{
	struct scan *scan = calloc(1, sizeof(*scan));
	struct candidate *candidates = calloc(MAX_OBJECTS, sizeof(*candidates));
	uint32_t *reached = calloc(MAX_OBJECTS, sizeof(*reached));
	const uint32_t *known_count = &checker.host->known_sites.count;
	const struct object *lost;
	struct wire_finding finding;

	if (scan && candidates && reached) {
		scan->candidates = candidates;
		scan->reached = reached;
		/* The host may add a leak to those that it knows, and so ask for another. */
		for (uint32_t seen = UINT32_MAX; seen != wire_load(known_count) &&
						 find_leak(scan, &finding) &&
						 (lost = find_leak(scan, &finding));) {
			seen = *known_count;
			findings_report(finding, lost);
		}
	}
	free(reached);
	free(candidates);
	free(scan);
}

bool leaks_end_job(void)
{
	struct site *const first = checker.heap->sites + 1, *end = first + checker.heap->site_count;
	bool any_has_grown = false, is_due = false;

	for (const struct site *site = first; site < end; site++) {
		any_has_grown |= has_grown(site);
		is_due |= has_grown(site) && site->live >= 2 * site->live_at_scan + GROWTH;
	}

	const int64_t started = is_due ? now_us() : 0;
	if ((is_due = is_due && started >= checker.scan_due)) {
		scan_memory();
		checker.scan_due = started + SCAN_ONE_IN * (now_us() - started);
	}
	for (struct site *site = first; site < end; site++) {
		if ((is_due && has_grown(site)) || site->live < site->live_at_scan)
			site->live_at_scan = site->live;
		site->live_before = site->live;
	}
	return any_has_grown;
}
