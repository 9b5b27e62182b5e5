/* The readers of gate/yaml/node.h: one for each kind of value. */
#include "base/failure.h"
#include "base/text/nearest.h"
#include "base/text/quantity.h"
#include "gate/yaml/node.h"

#include <inttypes.h>
#include <string.h>

static void *place_of(const struct key *key, void *record)
{
	return G_STRUCT_MEMBER_P(record, key->offset);
}

bool key_switch(const struct key *key, const struct node *value, void *record, GError **err)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on" };
	const char *text = node_text(value, err);

	for (size_t i = 0; text && i < G_N_ELEMENTS(words); i++) {
		if (!g_ascii_strcasecmp(text, words[i])) {
			*(bool *)place_of(key, record) = i % 2;
			return true;
		}
	}
	return text && node_fail(value, err, "%s is true or false, not \"%s\"", key->name, text);
}

bool key_number(const struct key *key, const struct node *value, void *record, GError **err)
{
	const char *text = node_text(value, err);

	return text && (g_ascii_string_to_signed(text, 10, key->least, key->most,
						 place_of(key, record), NULL) ||
			node_fail(value, err,
				  "%s: \"%s\" is not a whole number from %" PRId64 " to %" PRId64,
				  key->name, text, key->least, key->most));
}

bool key_duration(const struct key *key, const struct node *value, void *record, GError **err)
{
	const char *text = node_text(value, err);

	return text &&
	       (quantity_read_duration(text, place_of(key, record), err) || node_blame(value, err));
}

/* An item may be "", though a lone value may not. */
bool key_texts(const struct key *key, const struct node *value, void *record, GError **err)
{
	g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
	char ***place = place_of(key, record);

	for (unsigned i = 0; i < node_length(value); i++) {
		const struct node *item = node_item(value, i);

		if ((item == value || item->kind != NODE_TEXT) && !node_text(item, err))
			return false;
		g_strv_builder_add(texts, item->text);
	}
	g_strfreev(*place);
	*place = g_strv_builder_end(texts);
	return true;
}

GStrv expand_path(const char *text, const char *file, G_GNUC_UNUSED GError **err)
{
	return g_memdup2((char *[]){ node_path(file, text), NULL }, 2 * sizeof(char *));
}

bool key_one(const struct key *key, const struct node *value, void *record, GError **err)
{
	if (!node_text(value, err))
		return false;
	if (!key->expand)
		return key->take(place_of(key, record), value->text, err) || node_blame(value, err);

	g_auto(GStrv) texts = key->expand(value->text, value->file, err);
	for (char **text = texts; texts && *text; text++)
		if (!key->take(place_of(key, record), *text, err))
			return node_blame(value, err);
	return texts || node_blame(value, err);
}

bool key_each(const struct key *key, const struct node *value, void *record, GError **err)
{
	if (!node_length(value) || (value->text && !*value->text))
		return node_fail(value, err, "%s is empty", key->name);
	for (unsigned i = 0; i < node_length(value); i++)
		if (!key_one(key, node_item(value, i), record, err))
			return false;
	return true;
}

static bool check_key(const struct node *map, unsigned index, const struct key *keys, GError **err)
{
	const struct node *name = map->items->pdata[index];
	struct nearest nearest = { .typed = node_text(name, err) };
	g_autoptr(GString) all = g_string_new(NULL);

	if (!nearest.typed)
		return false;
	if (node_get(map, name->text) != map->items->pdata[index + 1])
		return node_fail(name, err, "the key \"%s\" stands twice", name->text);
	for (; keys->name; keys++) {
		if (!strcmp(keys->name, name->text))
			return true;
		nearest_offer(&nearest, keys->name);
		g_string_append_printf(all, "%s%s", all->len ? ", " : "; the keys are ",
				       keys->name);
	}

	g_autofree char *hint = nearest_hint(&nearest);
	return node_fail(name, err, "unknown key \"%s\"%s", name->text, *hint ? hint : all->str);
}

bool node_read_map(const struct node *map, const struct key *keys, void *record, GError **err)
{
	if (map->kind != NODE_MAP)
		return node_fail(map, err, "keys must stand here, such as `%s:`", keys->name);
	for (unsigned i = 0; i < map->items->len; i += 2)
		if (!check_key(map, i, keys, err))
			return false;
	for (; keys->name; keys++) {
		const struct node *value = node_get(map, keys->name);

		if (value && !keys->read(keys, value, record, err))
			return false;
	}
	return true;
}
