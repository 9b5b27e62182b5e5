#include "kernel/config.h"

#include "base/embedded.h"
#include "base/failure.h"
#include "base/textfile.h"

#include <string.h>

#define NEEDED_HEADING "# What every guest needs.\n"
#define LARGEST_CONFIG (4 << 20)

extern const struct embedded_file config_embedded[];

const char *config_fragment(void)
{
	return config_embedded[0].start;
}

bool config_check(const char *path, GError **err)
{
	g_autofree char *text = textfile_read(path, LARGEST_CONFIG, err);
	g_autoptr(GString) missing = g_string_new(NULL);

	if (!text)
		return false;
	g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
	g_auto(GStrv) needed = g_strsplit(
		strstr(config_fragment(), NEEDED_HEADING) + strlen(NEEDED_HEADING), "\n", -1);

	for (char **option = needed; **option; option++)
		if (!g_strv_contains((const char *const *)lines, *option))
			g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", *option);
	if (missing->len)
		return fail(err, FAILURE_INPUT,
			    "%s lacks %s; merge the output of `trapline kernel config` and rebuild",
			    path, missing->str);
	return true;
}
