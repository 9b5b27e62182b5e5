#include "store/groups.h"

#include "crash/folder/names.h"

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

struct patterns {
	GRegex *trimmings, *arguments, *allocator, *lifetime;
};

static GRegex *compile(const char *pattern)
{
	return g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
}

static char *groups_of(const GRegex *regex, const char *text, const char *groups)
{
	g_autoptr(GMatchInfo) match = NULL;

	return g_regex_match(regex, text, 0, &match)
		       ? g_match_info_expand_references(match, groups, NULL)
		       : NULL;
}

/* Each is a new string, or NULL. */
static void find_keys(struct store *store, const struct crash_count *crash,
		      const struct patterns *patterns, char *keys[KEY_COUNT])
{
	uint64_t size;
	g_autofree char *text =
		store_crash_file(store, crash, CRASH_FILE_REPRO_PROG, LARGEST_FILE, false, &size);
	g_autofree char *report =
		store_crash_file(store, crash, CRASH_FILE_REPORT, LARGEST_FILE, false, &size);

	if (!text || !report)
		return;
	keys[KEY_PROGRAM] = g_regex_replace_literal(patterns->trimmings, text, -1, 0, "", 0, NULL);

	g_autofree char *allocator = groups_of(patterns->allocator, report, "\\1");
	g_autofree char *calls =
		g_regex_replace_literal(patterns->arguments, keys[KEY_PROGRAM], -1, 0, "", 0, NULL);
	if (allocator && !g_str_has_prefix(crash->title, "memory leak"))
		keys[KEY_OBJECT] = g_strconcat(allocator, "\n", calls, NULL);
	keys[KEY_LIFETIME] = groups_of(patterns->lifetime, report, "\\1\\2");
}

void store_group_crashes(struct store *store, GArray *crashes)
{
	if (crashes->len < 2)
		return;

	g_autoptr(GRegex) trimmings = compile("^#.*\\n|&\\(0x[0-9a-f]+\\)");
	g_autoptr(GRegex) arguments = compile("^r\\d+ = |\\(.*");
	g_autoptr(GRegex) allocator = compile(ALLOCATOR);
	g_autoptr(GRegex) lifetime =
		compile("^  Allocated by:\\n" FRAMES "(?:   .*\\n)*  Freed by:\\n" FRAMES);
	const struct patterns patterns = { trimmings, arguments, allocator, lifetime };
	g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (size_t i = 0; i < crashes->len; i++) {
		struct crash_count *crash = &g_array_index(crashes, struct crash_count, i);
		char *keys[KEY_COUNT] = { NULL };

		if (crash->state == CRASH_REPRODUCED)
			find_keys(store, crash, &patterns, keys);
		for (int key = 0; key < KEY_COUNT; key++)
			if (keys[key] && !crash->same_bug_as)
				crash->same_bug_as = g_hash_table_lookup(firsts, keys[key]);
		for (int key = 0; key < KEY_COUNT; key++)
			if (keys[key])
				g_hash_table_insert(firsts, keys[key],
						    (char *)(crash->same_bug_as ?: crash->title));
	}
}
