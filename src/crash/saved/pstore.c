/* pstore writes a dump backwards: its first part has the last lines. */
#include "base/order.h"
#include "crash/parse/pattern.h"
#include "crash/saved/steps.h"

struct part {
	const char *start, *end;
	unsigned dump; /* counted from the start of the log */
	guint64 number;
};

static int compare_parts(const void *left, const void *right)
{
	const struct part *a = left, *b = right;

	return ORDER(a->dump, b->dump) ?: ORDER(b->number, a->number);
}

/*
 * The parts of two dumps may be mixed, as their files sort. Each boot counts its dumps from 1, so
 * a header that comes again is another dump's. @dumps has the last dump of each name and header.
 */
static unsigned dump_of(const GMatchInfo *match, GHashTable *dumps, unsigned unused)
{
	char *name = g_match_info_fetch(match, 2), *header = g_match_info_fetch(match, 1);
	void *dump = g_hash_table_lookup(dumps, name);

	if (!dump || g_hash_table_lookup(dumps, header) == dump)
		dump = GUINT_TO_POINTER(unused);
	g_hash_table_insert(dumps, name, dump);
	g_hash_table_insert(dumps, header, dump);
	return GPOINTER_TO_UINT(dump);
}

void pstore_undo(GString *in, GString *out)
{
	static struct pattern header =
		SEARCH("(?m)^.{0,200}?\\b(([A-Z][a-z]+#\\d+) Part ?(\\d+)) *\n");
	g_autoptr(GMatchInfo) match =
		strstr(in->str, " Part") ? pattern_match(&header, in->str) : NULL;

	if (!match) {
		log_pass_on(in, out);
		return;
	}
	g_autoptr(GHashTable) dumps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GArray) parts = g_array_new(false, false, sizeof(struct part));
	struct part part = { .start = in->str };

	for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		part.end = pattern_group_start(match, 0);
		g_array_append_val(parts, part);
		part.start = pattern_match_end(match);
		part.dump = dump_of(match, dumps, parts->len);
		part.number = g_ascii_strtoull(pattern_group_start(match, 3), NULL, 10);
	}
	part.end = in->str + in->len;
	g_array_append_val(parts, part);
	g_array_sort(parts, compare_parts);
	for (size_t i = 0; i < parts->len; i++) {
		part = g_array_index(parts, struct part, i);
		g_string_append_len(out, part.start, part.end - part.start);
		if (part.end > part.start && part.end[-1] != '\n')
			g_string_append_c(out, '\n');
	}
}
