#include "cli/common/command.h"

#include "base/text/printable.h"

#include <stdio.h>
#include <string.h>

char *command_message(const char *text)
{
	g_autofree char *printable = printable_new(text, strlen(text));

	return g_strconcat("trapline: ", printable, NULL);
}

void command_say(const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_autofree char *text = g_strdup_vprintf(format, values);
	va_end(values);
	g_autofree char *line = command_message(text);
	fprintf(stderr, "%s\n", line);
}
