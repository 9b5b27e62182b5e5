#include "fuzz/corpus/imports.h"

#include "prog/text/text.h"

struct imports {
	struct store *store;
	const struct catalog *catalog;
	GQueue ready, postponed; /* texts; the second wait for the late set-up */
	GHashTable *under_way;   /* owns each struct import */
};

struct import {
	struct imports *imports;
	char *text;
	unsigned holders;
};

static void import_free(void *data)
{
	struct import *import = data;

	g_free(import->text);
	g_free(import);
}

struct imports *imports_new(struct store *store, const struct catalog *catalog)
{
	struct imports *imports = g_new0(struct imports, 1);
	g_autoptr(GPtrArray) left = store_pending(store);

	imports->store = store;
	imports->catalog = catalog;
	imports->under_way = g_hash_table_new_full(NULL, NULL, import_free, NULL);
	for (size_t i = 0; i < left->len; i++)
		g_queue_push_tail(&imports->ready, g_steal_pointer(&left->pdata[i]));
	return imports;
}

void imports_free(struct imports *imports)
{
	if (!imports)
		return;
	g_queue_clear_full(&imports->ready, g_free);
	g_queue_clear_full(&imports->postponed, g_free);
	g_hash_table_unref(imports->under_way);
	g_free(imports);
}

void imports_add(struct imports *imports, const char *text)
{
	if (store_add_pending(imports->store, text))
		g_queue_push_tail(&imports->ready, g_strdup(text));
}

size_t imports_count(const struct imports *imports)
{
	return imports->ready.length;
}

void imports_retry_postponed(struct imports *imports)
{
	while (imports->postponed.length)
		g_queue_push_tail(&imports->ready, g_queue_pop_head(&imports->postponed));
}

struct prog *imports_next(struct imports *imports, const struct enabled_calls *calls,
			  struct import **import)
{
	for (int i = 0; i < IMPORTS_MAX_SKIPPED && imports->ready.length; i++) {
		g_autofree char *text = g_queue_pop_head(&imports->ready);
		g_autoptr(Prog) prog = prog_parse(imports->catalog, text, NULL);
		enum admission admission = enabled_calls_admission(calls, prog);

		if (admission == ADMISSION_LATER &&
		    imports->postponed.length < IMPORTS_MAX_POSTPONED)
			g_queue_push_tail(&imports->postponed, g_steal_pointer(&text));
		if (admission >= ADMISSION_LATER)
			continue;
		*import = g_new(struct import, 1);
		**import = (struct import){ imports, g_steal_pointer(&text), 1 };
		g_hash_table_add(imports->under_way, *import);
		return g_steal_pointer(&prog);
	}
	return NULL;
}

struct import *import_hold(struct import *import)
{
	if (import)
		import->holders++;
	return import;
}

void import_release(struct import *import)
{
	if (!import || --import->holders)
		return;
	store_remove_pending(import->imports->store, import->text);
	g_hash_table_remove(import->imports->under_way, import);
}
