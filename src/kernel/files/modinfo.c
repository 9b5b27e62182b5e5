#include "kernel/files/modinfo.h"

#include "base/text/printable.h"

#include <string.h>

bool module_is_file_name(const char *name)
{
	static const char *const suffixes[] = { ".ko", ".ko.xz", ".ko.gz", ".ko.zst", NULL };
	const char *suffix = g_strrstr(name, ".ko");

	return suffix && g_strv_contains(suffixes, suffix);
}

char *module_name_of_file(const char *path)
{
	char *name = g_path_get_basename(path);

	name[strcspn(name, ".")] = '\0';
	return g_strdelimit(name, "-", '_');
}

char **modinfo_all(const struct object *module, const char *key)
{
	GPtrArray *values = g_ptr_array_new();
	struct object_section section;
	size_t length = strlen(key);

	if (!module || !object_find_section(module, ".modinfo", &section))
		section.size = 0;
	for (size_t at = 0, size; at < section.size; at += size + 1) {
		const char *entry = section.data + at;

		size = strnlen(entry, section.size - at);
		if (size > length && !memcmp(entry, key, length) && entry[length] == '=')
			g_ptr_array_add(values,
					printable_new(entry + length + 1, size - length - 1));
	}
	g_ptr_array_add(values, NULL);
	return (char **)g_ptr_array_free(values, false);
}

char *modinfo_get(const struct object *module, const char *key)
{
	g_auto(GStrv) values = modinfo_all(module, key);

	return g_strdup(*values);
}
