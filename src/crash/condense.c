#include "crash/condense.h"

#include "crash/parse/pattern.h"

#include <stdint.h>

#define NEAR 32 /* bytes */

static uint64_t address_in(struct pattern *pattern, const char *line)
{
	g_autofree char *digits = pattern_group(pattern, line);

	return digits ? g_ascii_strtoull(digits, NULL, 16) : 0;
}

char *condense_report(const char *text)
{
	static struct pattern
		damage = PATTERN("(?:\\[.*\\] |INFO: )?0x([0-9a-f]+)-0x[0-9a-f]+[ .]"),
		row = PATTERN("(?:Redzone|Object|Padding|Bytes b4) +([0-9a-f]{16}): [0-9a-f]{2} "),
		more_modules =
			PATTERN("(?: [\\w-]+(?:\\([A-Z+-]+\\))?){2,}(?: \\[last unloaded: .*)?$");
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	GString *out = g_string_new(NULL);
	uint64_t damaged = 0;
	unsigned left_out = 0;
	bool is_in_modules = false;

	for (char **line = lines; *line; line++) {
		const uint64_t address = address_in(&row, *line);

		damaged = address_in(&damage, *line) ?: damaged;
		if (is_in_modules && pattern_matches(&more_modules, *line))
			continue;
		is_in_modules = g_str_has_prefix(*line, "Modules linked in:");
		if (address && address - damaged + NEAR >= 2 * NEAR) {
			left_out++;
			continue;
		}
		if (left_out && !address)
			g_string_append_printf(out, "(console.log has %u more rows of bytes)\n",
					       left_out);
		left_out = address ? left_out : 0;
		g_string_append_printf(out, line[1] ? "%s\n" : "%s", *line);
	}
	return g_string_free(out, false);
}
