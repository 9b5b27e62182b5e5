#include "vm/health/console.h"

#include "base/text/printable.h"
#include "crash/parse/scan.h"

#include <string.h>

#define LIMIT (2 << 20) /* after the boot */
#define LONGEST_LINE 4096
#define CUT "[a flood of messages was cut here]\n"

void console_start(struct console *console, GString *output)
{
	g_autofree char *boot = printable_new(output->str, output->len);

	*console = (struct console){ .text = g_string_new(boot) };
	console->boot_length = console->noise_length = console->text->len;
	g_string_truncate(output, 0);
}

void console_clear(struct console *console)
{
	if (console->text)
		g_string_free(g_steal_pointer(&console->text), true);
}

/* Drops the older half of what came after the boot, up to the end of a line if there is one. */
static void cut_flood(struct console *console)
{
	const char *start = console->text->str + console->boot_length;
	const char *end = memchr(start + LIMIT / 2, '\n', LONGEST_LINE) ?: start + LIMIT / 2;

	g_string_erase(console->text, console->boot_length,
		       g_utf8_find_next_char(end, NULL) - start);
	g_string_insert(console->text, console->boot_length, CUT);
	console->noise_length = console->text->len;
}

void console_take(struct console *console, GString *output, bool rest)
{
	const char *newline = memrchr(output->str, '\n', output->len);
	size_t length = newline ? newline + 1 - output->str : 0;

	if (rest || output->len - length > LONGEST_LINE)
		length = output->len;
	if (!length)
		return;
	g_autofree char *text = printable_new(output->str, length);
	g_string_erase(output, 0, length);

	/* After a report has begun, its start matters more than a flood that follows. */
	if (console->text->len - console->boot_length > (console->reporting ? 2 * LIMIT : LIMIT)) {
		if (console->reporting)
			return;
		cut_flood(console);
	}
	g_string_append(console->text, text);
	console->reporting = console->reporting || report_starts_in(text);
}

void console_report(struct console *console, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_autofree char *lines = g_strdup_vprintf(format, values);
	va_end(values);
	g_autofree char *text = printable_new(lines, strlen(lines));
	g_string_append_printf(console->text, "\ntrapline: %s\n", text);
	console->reporting = true;
}

void console_dismiss(struct console *console)
{
	console->noise_length = console->text->len;
	console->reporting = false;
}
