#include "kernel/files/config.h"

#include "base/embedded.h"
#include "base/failure.h"
#include "base/textfile.h"
#include "kernel/files/unpack.h"

#include <string.h>

#define NEEDED_HEADING "# What every guest needs.\n"
#define START_MARK "IKCFG_ST"
#define END_MARK "IKCFG_ED"
#define LARGEST_CONFIG (4 << 20)

extern const struct embedded_file config_embedded[];

const char *config_fragment(void)
{
	return config_embedded[0].start;
}

char *config_read(const char *path, GError **err)
{
	g_autofree char *text = textfile_read(path, LARGEST_CONFIG, err);
	g_autoptr(GString) missing = g_string_new(NULL);

	if (!text)
		return NULL;
	g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
	g_auto(GStrv) needed = g_strsplit(
		strstr(config_fragment(), NEEDED_HEADING) + strlen(NEEDED_HEADING), "\n", -1);

	for (char **option = needed; **option; option++)
		if (!g_strv_contains((const char *const *)lines, *option))
			g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", *option);
	if (missing->len)
		return fail_null(
			err, FAILURE_INPUT,
			"%s lacks %s; merge the output of `trapline kernel config` and rebuild",
			path, missing->str);
	return g_steal_pointer(&text);
}

char *config_built_into(const struct object *elf)
{
	struct object_section section;

	if (!object_find_section(elf, ".rodata", &section))
		return NULL;
	const char *start = memmem(section.data, section.size, START_MARK, strlen(START_MARK));
	if (!start)
		return NULL;
	start += strlen(START_MARK);
	const char *end =
		memmem(start, section.data + section.size - start, END_MARK, strlen(END_MARK));
	g_autoptr(GBytes) packed = g_bytes_new_static(start, end ? end - start : 0);
	g_autoptr(GBytes) text = unpack_bytes(packed, "the kernel's config", NULL);
	return text ? g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text)) : NULL;
}

bool config_has(const char *config, const char *option)
{
	g_autofree char *name = g_regex_escape_string(option, -1);
	g_autofree char *line = g_strdup_printf("^%s=[ym]", name);

	return g_regex_match_simple(line, config, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}
