#include "prog/csource/snippets.h"

#include "base/embedded.h"
#include "base/order.h"

#include <string.h>

extern const struct embedded_file source_snippet_files[];

static const char *const file_names[SNIPPET_COUNT] = {
	[SNIPPET_BASE] = "base.h",
	[SNIPPET_SLEEP] = "sleep.h",
	[SNIPPET_CLOCK] = "clock.h",
	[SNIPPET_FORMAT] = "format.h",
	[SNIPPET_DESCRIPTORS] = "descriptors.h",
	[SNIPPET_SILENCE] = "silence.h",
	[SNIPPET_LIMITS] = "limits.h",
	[SNIPPET_ENTRY] = "entry.h",
	[SNIPPET_INJECT] = "inject.h",
	[SNIPPET_ISOLATE] = "isolate.h",
	[SNIPPET_LOCKERS] = "lockers.h",
	[SNIPPET_TAP] = "tap.h",
	[SNIPPET_NETWORK] = "network.h",
	[SNIPPET_FOLDER] = "folder.h",
	[SNIPPET_SIGNALS] = "signals.h",
	[SNIPPET_RESET_SIGNALS] = "reset_signals.h",
	[SNIPPET_GUARD] = "guard.h",
	[SNIPPET_THREADS] = "threads.h",
	[SNIPPET_PSEUDO] = "pseudo.h",
	[SNIPPET_ASYNC] = "async.h",
	[SNIPPET_RESTART] = "restart.h",
	[SNIPPET_WAKER] = "waker.h",
	[SNIPPET_STOP_ASYNC] = "stop_async.h",
	[SNIPPET_SPAWN] = "spawn.h",
	[SNIPPET_VERDICT] = "verdict.h",
	[SNIPPET_CHECK_RETURN] = "check_return.h",
	[SNIPPET_CHECK_ANSWER] = "check_answer.h",
};

static size_t find_file(const char *name)
{
	size_t index = 0;

	while (strcmp(source_snippet_files[index].name, name) != 0)
		index++;
	return index;
}

void snippets_use_pseudo_call(struct snippets *snippets, const char *name)
{
	g_autofree char *file_name = g_strconcat(name, ".c", NULL);
	size_t index = find_file(file_name);

	g_assert(index < G_N_ELEMENTS(snippets->pseudo_calls));
	snippets->used[SNIPPET_PSEUDO] = snippets->pseudo_calls[index] = true;
}

/* An include of our own is left out: that file is a snippet too. */
static void add_file(size_t index, GPtrArray *includes, GString *code)
{
	const char *text = source_snippet_files[index].start;

	for (size_t length; *text == '\n' || g_str_has_prefix(text, "#include"); text += length) {
		length = strcspn(text, "\n") + 1;
		if (g_str_has_prefix(text, "#include <"))
			g_ptr_array_add(includes, g_strndup(text, length));
	}
	g_string_append_printf(code, "\n%s", text);
}

void snippets_write(const struct snippets *snippets, const char *defines, GString *out)
{
	g_autoptr(GPtrArray) includes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) code = g_string_new(NULL);

	for (enum snippet snippet = 0; snippet < SNIPPET_COUNT; snippet++) {
		if (snippets->used[snippet])
			add_file(find_file(file_names[snippet]), includes, code);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(snippets->pseudo_calls); i++) {
		if (snippets->pseudo_calls[i])
			add_file(i, includes, code);
	}
	g_ptr_array_sort(includes, order_items);
	g_string_append(out, "#define _GNU_SOURCE\n");
	for (size_t i = 0; i < includes->len; i++) {
		if (!i || strcmp(includes->pdata[i], includes->pdata[i - 1]) != 0)
			g_string_append(out, includes->pdata[i]);
	}
	g_string_append_printf(out, "%s%s%s", *defines ? "\n" : "", defines, code->str);
}
