/* Strings and lists of strings in JSON, for text that may not be UTF-8. */
#pragma once
#include <glib.h>
#include <jansson.h>

/* Each is a new reference. @words is NULL, or ends with NULL. */
json_t *word_as_json(const char *word);
json_t *words_as_json(char *const *words);

/* The list under @key in @object; the caller frees it. Fails with FAILURE_INPUT. */
char **words_from_json(const json_t *object, const char *key, GError **err);
