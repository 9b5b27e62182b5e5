#include "crash/parse/modules.h"

#include "crash/parse/pattern.h"

enum {
	RIP = 1,
	SYMBOL,
	OFFSET,
	MODULE
};

static void clear_frame(void *data)
{
	struct stack_frame *frame = data;

	g_free(frame->symbol);
	g_free(frame->module);
}

GArray *modules_frames(const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new(
		"(RIP: \\w+:)?(?<![\\w.]|\\? )(\\w[\\w.]*)\\+0x(\\w+)/0x\\w+(?: \\[(\\w+))?",
		G_REGEX_RAW, 0, NULL);
	GArray *frames = g_array_new(false, false, sizeof(struct stack_frame));
	g_autoptr(GMatchInfo) match = NULL;

	g_array_set_clear_func(frames, clear_frame);
	for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *rip = g_match_info_fetch(match, RIP);
		struct stack_frame frame = {
			g_match_info_fetch(match, SYMBOL),
			g_match_info_get_match_count(match) > MODULE
				? g_match_info_fetch(match, MODULE)
				: NULL,
			g_ascii_strtoull(pattern_group_start(match, OFFSET), NULL, 16), *rip
		};

		g_array_append_val(frames, frame);
	}
	return frames;
}

GHashTable *modules_of_report(const char *report)
{
	GHashTable *modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GArray) frames = modules_frames(report);

	for (size_t i = 0; i < frames->len; i++) {
		struct stack_frame *frame = &g_array_index(frames, struct stack_frame, i);

		if (frame->module)
			g_hash_table_add(modules, g_steal_pointer(&frame->module));
	}
	return modules;
}
