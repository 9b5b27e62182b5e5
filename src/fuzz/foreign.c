#include "fuzz/foreign.h"

#include "prog/text/text.h"

#define MOST_POSTPONED 65536
#define MOST_PASSED_OVER 16 /* at one time, since guests wait meanwhile */

struct foreign {
	struct store *store;
	const struct catalog *catalog;
	GQueue ready, postponed; /* texts; the second wait for the widening */
	GHashTable *under_way;   /* owns each struct foreign_program */
};

struct foreign_program {
	struct foreign *foreign;
	char *text;
	unsigned holders;
};

static void program_free(void *data)
{
	struct foreign_program *program = data;

	g_free(program->text);
	g_free(program);
}

struct foreign *foreign_new(struct store *store, const struct catalog *catalog)
{
	struct foreign *foreign = g_new0(struct foreign, 1);
	g_autoptr(GPtrArray) left = store_pending(store);

	foreign->store = store;
	foreign->catalog = catalog;
	foreign->under_way = g_hash_table_new_full(NULL, NULL, program_free, NULL);
	for (size_t i = 0; i < left->len; i++)
		g_queue_push_tail(&foreign->ready, g_steal_pointer(&left->pdata[i]));
	return foreign;
}

void foreign_free(struct foreign *foreign)
{
	if (!foreign)
		return;
	g_queue_clear_full(&foreign->ready, g_free);
	g_queue_clear_full(&foreign->postponed, g_free);
	g_hash_table_unref(foreign->under_way);
	g_free(foreign);
}

void foreign_add(struct foreign *foreign, const char *text)
{
	if (store_add_pending(foreign->store, text))
		g_queue_push_tail(&foreign->ready, g_strdup(text));
}

size_t foreign_count(const struct foreign *foreign)
{
	return foreign->ready.length;
}

void foreign_take_up(struct foreign *foreign)
{
	while (foreign->postponed.length)
		g_queue_push_tail(&foreign->ready, g_queue_pop_head(&foreign->postponed));
}

struct prog *foreign_next(struct foreign *foreign, const struct repertoire *repertoire,
			  struct foreign_program **source)
{
	for (int i = 0; i < MOST_PASSED_OVER && foreign->ready.length; i++) {
		g_autofree char *text = g_queue_pop_head(&foreign->ready);
		g_autoptr(Prog) prog = prog_parse(foreign->catalog, text, NULL);
		enum admission admission =
			prog ? repertoire_admission(repertoire, prog) : ADMISSION_NEVER;

		if (admission == ADMISSION_LATER && foreign->postponed.length < MOST_POSTPONED)
			g_queue_push_tail(&foreign->postponed, g_steal_pointer(&text));
		if (admission >= ADMISSION_LATER)
			continue;
		*source = g_new(struct foreign_program, 1);
		**source = (struct foreign_program){ foreign, g_steal_pointer(&text), 1 };
		g_hash_table_add(foreign->under_way, *source);
		return g_steal_pointer(&prog);
	}
	return NULL;
}

struct foreign_program *foreign_program_hold(struct foreign_program *program)
{
	if (program)
		program->holders++;
	return program;
}

void foreign_program_release(struct foreign_program *program)
{
	if (!program || --program->holders)
		return;
	store_remove_pending(program->foreign->store, program->text);
	g_hash_table_remove(program->foreign->under_way, program);
}
