#include "catalog/core/symbol.h"

#include "base/text/nearest.h"

#include <string.h>

static unsigned symbol_hash(const void *symbol)
{
	return ((const struct symbol *)symbol)->hash;
}

static gboolean symbol_equal(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return a->length == b->length && !memcmp(a->text, b->text, a->length);
}

void symbols_init(struct symbols *symbols, struct arena *texts, struct arena *entries)
{
	*symbols = (struct symbols){ g_hash_table_new(symbol_hash, symbol_equal), texts, entries };
}

void symbols_clear(struct symbols *symbols)
{
	g_clear_pointer(&symbols->table, g_hash_table_unref);
}

struct symbol *symbols_intern(struct symbols *symbols, const char *text, size_t length)
{
	struct symbol key = { .text = text, .length = length, .hash = 2166136261 };

	for (size_t i = 0; i < length; i++) /* FNV-1a */
		key.hash = (key.hash ^ (unsigned char)text[i]) * 16777619;

	struct symbol *symbol = g_hash_table_lookup(symbols->table, &key);
	if (!symbol) {
		key.text = arena_copy(symbols->texts, text, length);
		symbol = arena_copy(symbols->entries, &key, sizeof(key));
		g_hash_table_add(symbols->table, symbol);
	}
	return symbol;
}

char *symbols_hint(const struct symbols *symbols, const char *typed,
		   bool (*fits)(const struct symbol *symbol))
{
	struct nearest nearest = { .typed = typed };
	GHashTableIter iter;
	void *key;

	g_hash_table_iter_init(&iter, symbols->table);
	while (g_hash_table_iter_next(&iter, &key, NULL)) {
		const struct symbol *symbol = key;

		if (fits(symbol))
			nearest_offer(&nearest, symbol->text);
	}
	return nearest_hint(&nearest);
}
