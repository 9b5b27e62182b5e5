#include "prog/csource/snippets.h"

#include "base/embedded.h"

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
	[SNIPPET_ASYNC] = "async.h",
	[SNIPPET_RESTART] = "restart.h",
	[SNIPPET_WAKER] = "waker.h",
	[SNIPPET_STOP_ASYNC] = "stop_async.h",
	[SNIPPET_SPAWN] = "spawn.h",
	[SNIPPET_VERDICT] = "verdict.h",
	[SNIPPET_CHECK_RETURN] = "check_return.h",
	[SNIPPET_CHECK_ANSWER] = "check_answer.h",
};

#define OWN_INCLUDE "#include \""

/* A reproducer's helpers, as they are put together. */
struct assembly {
	GPtrArray *includes;
	GString *code;
	bool written[UINT8_MAX];
};

/* Returns -1 if there is none. */
static int find_file(const char *name)
{
	for (int index = 0; source_snippet_files[index].name; index++) {
		g_assert(index < UINT8_MAX);
		if (g_str_equal(source_snippet_files[index].name, name))
			return index;
	}
	return -1;
}

/* The name of the next file of ours that *@text includes, without its folder; or NULL. */
static char *next_include(const char **text)
{
	const char *start = strstr(*text, OWN_INCLUDE);

	if (!start)
		return NULL;
	start += strlen(OWN_INCLUDE);
	*text = strchr(start, '"');

	g_autofree char *path = g_strndup(start, *text - start);
	return g_path_get_basename(path);
}

static void use_file(struct snippets *snippets, const char *name)
{
	int index = find_file(name);

	for (enum snippet snippet = 0; snippet < SNIPPET_COUNT; snippet++) {
		if (g_str_equal(file_names[snippet], name)) {
			snippets->used[snippet] = true;
			return;
		}
	}
	if (index < 0 || snippets->pseudo_files[index])
		return;
	snippets->pseudo_files[index] = true;

	const char *text = source_snippet_files[index].start;
	for (char *included; (included = next_include(&text)); g_free(included)) {
		use_file(snippets, included);
		included[strlen(included) - 1] = 'c';
		use_file(snippets, included);
	}
}

void snippets_use_pseudo_call(struct snippets *snippets, const char *name)
{
	g_autofree char *file_name = g_strconcat(name, ".c", NULL);

	use_file(snippets, file_name);
	g_assert(snippets_has_file(snippets, file_name));
}

bool snippets_has_file(const struct snippets *snippets, const char *name)
{
	int index = find_file(name);

	return index >= 0 && snippets->pseudo_files[index];
}

/* After the files of ours that it includes. */
static void add_file(struct assembly *assembly, int index)
{
	if (index < 0 || assembly->written[index])
		return;
	assembly->written[index] = true;

	const char *text = source_snippet_files[index].start, *rest = text;
	GString *code = assembly->code;

	for (char *included; (included = next_include(&rest)); g_free(included))
		add_file(assembly, find_file(included));
	g_string_append_c(code, '\n');
	for (size_t length; *text; text += length) {
		length = strcspn(text, "\n") + 1;
		if (g_str_has_prefix(text, "#include <"))
			g_ptr_array_add(assembly->includes, g_strndup(text, length));
		else if (!g_str_has_prefix(text, OWN_INCLUDE) &&
			 !g_str_has_prefix(text, "#pragma once") &&
			 (*text != '\n' || (code->len > 1 && !g_str_has_suffix(code->str, "\n\n"))))
			g_string_append_len(code, text, length);
	}
}

/* The kernel's headers leave out what the C library's have defined, but not the other way round. */
static int compare_includes(const void *left, const void *right)
{
	const char *a = *(const char *const *)left, *b = *(const char *const *)right;

	return (!!strstr(a, "<linux/") - !!strstr(b, "<linux/")) ?: strcmp(a, b);
}

void snippets_write(const struct snippets *snippets, const char *defines, GString *out)
{
	g_autoptr(GPtrArray) includes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) code = g_string_new(NULL);
	struct assembly assembly = { .includes = includes, .code = code };

	for (enum snippet snippet = 0; snippet < SNIPPET_COUNT; snippet++) {
		if (snippets->used[snippet])
			add_file(&assembly, find_file(file_names[snippet]));
	}
	for (size_t i = 0; i < G_N_ELEMENTS(snippets->pseudo_files); i++) {
		if (snippets->pseudo_files[i])
			add_file(&assembly, i);
	}
	g_ptr_array_sort(includes, compare_includes);
	g_string_append(out, "#define _GNU_SOURCE\n");
	for (size_t i = 0; i < includes->len; i++) {
		if (!i || strcmp(includes->pdata[i], includes->pdata[i - 1]) != 0)
			g_string_append(out, includes->pdata[i]);
	}
	g_string_append_printf(out, "%s%s%s", *defines ? "\n" : "", defines, code->str);
}
