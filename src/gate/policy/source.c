#include "gate/policy/source.h"

#include "base/failure.h"

static bool take_pattern(void *patterns, const char *text, GError **err)
{
	g_autoptr(GError) cause = NULL;
	GRegex *pattern = g_regex_new(text, G_REGEX_RAW, 0, &cause);

	if (pattern)
		g_ptr_array_add(*(GPtrArray **)patterns, pattern);
	return pattern || fail(err, FAILURE_INPUT, "%s", cause->message);
}

static bool take_files(void *source, const char *text, G_GNUC_UNUSED GError **err)
{
	g_ptr_array_add(((struct source *)source)->files, g_strdup(text));
	return true;
}

struct source *source_read(const struct node *map, GError **err)
{
	static const struct key keys[] = {
		{ "files", key_each, .take = take_files },
		{ "patterns", key_each, offsetof(struct source, patterns), .take = take_pattern },
		{ "except", key_each, offsetof(struct source, exceptions), .take = take_pattern },
		{ 0 },
	};
	g_autoptr(Source) source = g_new(struct source, 1);

	*source = (struct source){ g_path_get_dirname(map->file),
				   g_ptr_array_new_with_free_func(g_free),
				   g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref),
				   g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref) };
	if (!node_read_map(map, keys, source, err))
		return NULL;
	if (source->files->len && source->patterns->len)
		return g_steal_pointer(&source);
	node_fail(map, err, "a source rule needs files and patterns");
	return NULL;
}

void source_free(struct source *source)
{
	if (!source)
		return;
	g_free(source->folder);
	g_ptr_array_unref(source->files);
	g_ptr_array_unref(source->patterns);
	g_ptr_array_unref(source->exceptions);
	g_free(source);
}
