#include "vm/options/words.h"

#include "base/failure.h"

json_t *word_as_json(const char *word)
{
	g_autofree char *valid = g_utf8_make_valid(word, -1);

	return json_string(valid);
}

json_t *words_as_json(char *const *words)
{
	json_t *list = json_array();

	for (; words && *words; words++)
		json_array_append_new(list, word_as_json(*words));
	return list;
}

char **words_from_json(const json_t *object, const char *key, GError **err)
{
	const json_t *list = json_object_get(object, key);
	g_auto(GStrv) words = g_new0(char *, json_array_size(list) + 1);
	size_t count = 0;

	for (const char *word; (word = json_string_value(json_array_get(list, count)));)
		words[count++] = g_strdup(word);
	if (!json_is_array(list) || count < json_array_size(list))
		return fail_null(err, FAILURE_INPUT, "\"%s\" must be a list of strings", key);
	return g_steal_pointer(&words);
}
