#include "store/groups.h"

#include "crash/folder/names.h"
#include "crash/parse/pattern.h"
#include "crash/parse/report.h"

#include <string.h>

#define LARGEST_FILE (256 << 10)

/* Who allocated the object, in the words of the heap check, of SLUB or of KASAN. */
#define ALLOCATOR                                                                                  \
	"Allocated (?:in |by.*\\n(?: +\\w*(?:alloc|kasan)\\S*.*\\n| +inlined into.*\\n)* "         \
	"+)([\\w$]+)"
#define FRAMES "((?: +(?:\\S+\\+0x|inlined into ).*\\n){1,4})"

enum key {
	KEY_PROGRAM,  /* the same reproducer */
	KEY_OBJECT,   /* the same calls, and they damage an object from the same function */
	KEY_LIFETIME, /* an object from one place is used after the same free */
	KEY_COUNT,
};

/* Each is a new string, or NULL. */
static void find_keys(struct store *store, const struct crash_count *crash, char *keys[KEY_COUNT])
{
	static struct pattern trimmings = SEARCH("(?m)^#.*\\n|&\\(0x[0-9a-f]+\\)");
	static struct pattern arguments = SEARCH("(?m)^r\\d+ = |\\(.*");
	static struct pattern allocated = SEARCH(ALLOCATOR);
	static struct pattern lifetime =
		SEARCH("(?m)^  Allocated by:\\n" FRAMES "(?:   .*\\n)*  Freed by:\\n" FRAMES);
	uint64_t size;
	g_autofree char *text =
		store_crash_file(store, crash, CRASH_FILE_REPRO_PROG, LARGEST_FILE, false, &size);
	g_autofree char *report =
		store_crash_file(store, crash, CRASH_FILE_REPORT, LARGEST_FILE, false, &size);

	if (!text || !report)
		return;
	keys[KEY_PROGRAM] = pattern_remove(&trimmings, text);

	g_autofree char *allocator = pattern_group(&allocated, report);
	g_autofree char *calls = pattern_remove(&arguments, keys[KEY_PROGRAM]);
	g_autoptr(GMatchInfo) stacks = pattern_match(&lifetime, report);
	if (allocator && !g_str_has_prefix(crash->title, FINDING_OF_LEAK))
		keys[KEY_OBJECT] = g_strconcat(allocator, "\n", calls, NULL);
	if (stacks)
		keys[KEY_LIFETIME] = g_match_info_expand_references(stacks, "\\1\\2", NULL);
}

void store_group_crashes(struct store *store, GArray *crashes)
{
	if (crashes->len < 2)
		return;

	g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (size_t i = 0; i < crashes->len; i++) {
		struct crash_count *crash = &g_array_index(crashes, struct crash_count, i);
		char *keys[KEY_COUNT] = { NULL };

		if (crash->state == CRASH_REPRODUCED)
			find_keys(store, crash, keys);
		for (int key = 0; key < KEY_COUNT; key++)
			if (keys[key] && !crash->same_bug_as)
				crash->same_bug_as = g_hash_table_lookup(firsts, keys[key]);
		for (int key = 0; key < KEY_COUNT; key++)
			if (keys[key])
				g_hash_table_insert(firsts, keys[key],
						    (char *)(crash->same_bug_as ?: crash->title));
	}
}
