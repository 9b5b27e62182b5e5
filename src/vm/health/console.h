/* A guest's console as printable text, with a cap on a flood. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct console {
	GString *text;
	size_t boot_length;
	size_t noise_length; /* up to here there is no report of the kernel's */
	bool reporting;      /* the rest has what looks like the start of one */
};

/* Takes all of @output as the boot. */
void console_start(struct console *console, GString *output);
void console_clear(struct console *console);

/* Moves whole lines from @output, or with @rest, all of it. */
void console_take(struct console *console, GString *output, bool rest);

/* Adds lines of the host's own, which begin a report. */
void console_report(struct console *console, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What looked like a report was none. */
void console_dismiss(struct console *console);
