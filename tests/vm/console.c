#include "vm/health/console.h"

#include <string.h>

#define REPORT "kernel BUG at mm/slub.c:1!\n"
#define MIB (1 << 20)

static void pour(struct console *console, const char *text, size_t size)
{
	g_autoptr(GString) output = g_string_new(NULL);

	for (size_t poured = 0; poured < size; poured += strlen(text)) {
		g_string_append(output, text);
		if (output->len > MIB / 16 || poured + strlen(text) >= size)
			console_take(console, output, false);
	}
}

static void test_flood(const void *line)
{
	g_autoptr(GString) boot = g_string_new("Linux version 6\n");
	struct console console;

	console_start(&console, boot);
	pour(&console, line, 6 * MIB);
	g_assert_false(console.reporting);
	g_assert_cmpuint(console.text->len, <, 3 * MIB);
	g_assert_true(g_str_has_prefix(console.text->str, "Linux version 6\n[a flood"));

	pour(&console, "\n" REPORT, 1);
	pour(&console, line, 6 * MIB);
	g_assert_true(console.reporting);
	g_assert_cmpuint(console.text->len, <, 5 * MIB);
	g_assert_nonnull(strstr(console.text->str + console.noise_length, REPORT));
	g_assert_true(g_utf8_validate(console.text->str, -1, NULL));
	console_clear(&console);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/console/flood-of-lines", "a driver says much, and says it often\n",
			     test_flood);
	g_test_add_data_func("/console/flood-with-no-newline", "caf\xc3\xa9 ", test_flood);
	return g_test_run();
}
