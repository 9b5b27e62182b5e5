#include "trace/strace/program.h"

#include "base/autoclose.h"
#include "trace/stack/locate.h"

#include <linux/binfmts.h>
#include <stdlib.h>
#include <string.h>

/* As the kernel reads it: an interpreter, and the rest of the line as one argument. */
static char **read_shebang(const char *path)
{
	autoclose int fd = locate_regular_file(path);
	char line[BINPRM_BUF_SIZE] = "";

	if (fd < 0 || read(fd, line, sizeof(line) - 1) < 0 || !g_str_has_prefix(line, "#!"))
		return NULL;
	*strchrnul(line, '\n') = '\0';

	char **words = g_strsplit_set(g_strstrip(line + strlen("#!")), " \t", 2);
	if (!*words)
		g_clear_pointer(&words, g_strfreev);
	else if (words[1])
		g_strchug(words[1]);
	return words;
}

void strace_find_program(struct event *event)
{
	const struct place *place = event->places;

	if (event->error || !place->base || !*place->base || !place->name)
		return;

	g_autofree char *path = g_build_filename(place->base, place->name, NULL);
	/* There it would be the gate that is found, as by /proc/self/exe. */
	if (g_str_has_prefix(path, "/proc/") || g_str_has_prefix(path, "/dev/fd/"))
		return;
	event->reached = realpath(path, NULL);
	event->shebang = event->reached ? read_shebang(event->reached) : NULL;
}
