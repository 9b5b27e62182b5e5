#include "vm/checks/kmemleak.h"

#include "crash/parse/functions.h"
#include "crash/parse/pattern.h"
#include "vm/checks/findings.h"
#include "vm/transport/agent.h"

#define ANSWER_US (60 * G_TIME_SPAN_SECOND)
#define MOST_PIECES 1024
#define NEAR_FRAMES                                                                                \
	4 /* beyond the allocators: three that allocate for the chosen code, and that              \
	   */

struct leak {
	char *function;
	GString *stack; /* of the first object */
	unsigned count;
	uint64_t size;
};

static void leak_clear(void *data)
{
	struct leak *leak = data;

	g_free(leak->function);
	g_string_free(leak->stack, true);
}

/* Its function is NULL unless the chosen code allocated the object. */
static struct leak read_stack(char **lines, const struct chosen_code *code)
{
	static struct pattern frame =
		PATTERN(" {4}(?:\\[<\\w+>\\] )?((\\w+)[\\w.]*\\+0x\\w+/0x\\w+(?: \\[(\\w+)\\])?)$");
	struct leak leak = { .stack = g_string_new(NULL) };

	for (unsigned depth = 0; *lines && **lines == ' '; lines++) {
		g_autoptr(GMatchInfo) match = pattern_match(&frame, *lines);
		g_auto(GStrv) parts = match ? g_match_info_fetch_all(match) : NULL;

		if (!parts)
			continue;
		g_string_append_printf(leak.stack, "   %s\n", parts[1]);
		if (!leak.function && !function_is(ROLE_BYSTANDER, parts[2]) &&
		    !function_is(ROLE_HELPER, parts[2]) && depth++ < NEAR_FRAMES &&
		    chosen_code_has_function(code, parts[3], parts[2]))
			leak.function = g_strdup(parts[2]);
	}
	return leak;
}

static void add_object(GArray *leaks, struct leak object, uint64_t size)
{
	size_t i = 0;

	if (!object.function) {
		leak_clear(&object);
		return;
	}
	while (i < leaks->len &&
	       !g_str_equal(g_array_index(leaks, struct leak, i).function, object.function))
		i++;
	if (i == leaks->len)
		g_array_append_val(leaks, object);
	else
		leak_clear(&object);
	g_array_index(leaks, struct leak, i).count++;
	g_array_index(leaks, struct leak, i).size += size;
}

void kmemleak_parse(const char *list, const struct chosen_code *code, GHashTable *spared,
		    GPtrArray *leaks)
{
	static struct pattern heading =
		PATTERN("unreferenced object (?:\\(percpu\\) )?0x(\\w+) \\(size (\\d+)\\):$");
	g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
	g_autoptr(GArray) found = g_array_new(false, false, sizeof(struct leak));

	g_array_set_clear_func(found, leak_clear);
	for (char **line = lines; *line; line++) {
		g_autoptr(GMatchInfo) match = pattern_match(&heading, *line);
		const uint64_t address =
			match ? g_ascii_strtoull(pattern_group_start(match, 1), NULL, 16) : 0;

		if (match && !g_hash_table_contains(spared, GSIZE_TO_POINTER(address)))
			add_object(found, read_stack(line + 1, code),
				   g_ascii_strtoull(pattern_group_start(match, 2), NULL, 10));
	}
	for (size_t i = 0; i < found->len; i++) {
		const struct leak *leak = &g_array_index(found, struct leak, i);
		GString *text = g_string_new("found: ");

		findings_add_leak(leak->function, leak->count, leak->size, text);
		g_string_append_printf(text, "  kmemleak found that.\n  Allocated by:\n%s",
				       leak->stack->str);
		g_ptr_array_add(leaks, g_string_free(text, false));
	}
}

/* To the kernel, what the heap check keeps from reuse is allocated, and nothing points to it. */
static void add_quarantined(const struct instance *instance, GHashTable *addresses)
{
	for (size_t i = 0; instance->checks && i < WIRE_QUARANTINES; i++)
		for (size_t j = 0; j < WIRE_QUARANTINE_SIZE; j++)
			g_hash_table_add(addresses,
					 GSIZE_TO_POINTER(wire_load(
						 &instance->checks->quarantines[i].objects[j])));
}

enum kmemleak_answer kmemleak_search(struct instance *instance, const struct chosen_code *code,
				     GPtrArray *leaks)
{
	g_autoptr(GHashTable) spared = g_hash_table_new(NULL, NULL);
	g_autoptr(GString) list = g_string_new(NULL);

	add_quarantined(instance, spared);
	for (int i = 0; i < MOST_PIECES; i++) {
		g_autofree char *piece = NULL;

		if (!agent_consult(instance, WIRE_LEAKS, ANSWER_US, &piece))
			return KMEMLEAK_SILENT;
		if (!piece)
			return KMEMLEAK_OFF;
		if (!*piece)
			break;
		g_string_append(list, piece);
		add_quarantined(instance, spared);
	}
	kmemleak_parse(list->str, code, spared, leaks);
	return KMEMLEAK_LISTED;
}
