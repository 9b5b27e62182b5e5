#include "kernel/elf/symtab.h"

#include "base/order.h"

#include <string.h>

#define MOST_PADDING 80 /* after a function: alignment, and room to patch the next one */

struct function {
	const char *name;
	size_t section;
	uint64_t offset, size;
	uint64_t room; /* up to the next symbol; 0 for the last in its section */
};

struct symtab {
	GArray *functions; /* by name */
};

enum fit {
	FIT_NONE,
	FIT_LOOSE,
	FIT_EXACT
};

static int compare_places(const void *a, const void *b)
{
	const struct function *x = a, *y = b;

	return ORDER(x->section, y->section) ?: ORDER(x->offset, y->offset);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct function *)a)->name, ((const struct function *)b)->name);
}

struct symtab *symtab_new(const struct object *object)
{
	struct symtab *symtab = g_new(struct symtab, 1);
	GArray *all = symtab->functions = g_array_new(false, false, sizeof(struct function));
	struct object_section section;
	struct object_symbol symbol;

	for (size_t i = 0; object_symbol(object, i, &symbol); i++) {
		if (!object_section(object, symbol.section, &section) || !section.is_code)
			continue;
		struct function function = { symbol.name, symbol.section,
					     symbol.value - section.address, symbol.size, 0 };

		g_array_append_val(all, function);
	}
	g_array_sort(all, compare_places);
	for (size_t i = all->len; i-- > 1;) {
		struct function *next = &g_array_index(all, struct function, i), *each = next - 1;

		if (each->section == next->section)
			each->room = next->offset - each->offset ?: next->room;
	}
	g_array_sort(all, compare_names);
	return symtab;
}

void symtab_free(struct symtab *symtab)
{
	if (!symtab)
		return;
	g_array_unref(symtab->functions);
	g_free(symtab);
}

/* A size that does not fit shows that the trace is from another build. */
static enum fit fit_of(const struct function *function, uint64_t size)
{
	if (!size || size == function->room)
		return FIT_EXACT;
	if (size < function->size)
		return FIT_NONE;
	/* A module's last function reaches to the end of its page, and a label has no size. */
	return !function->room || !function->size || size - function->size < MOST_PADDING
		       ? FIT_LOOSE
		       : FIT_NONE;
}

bool symtab_find(const struct symtab *symtab, const char *name, uint64_t size, size_t *section,
		 uint64_t *offset)
{
	const struct function *all = (const struct function *)symtab->functions->data;
	const struct function wanted = { .name = name };
	enum fit best = FIT_NONE;
	bool is_unique = false;
	unsigned at;

	if (!g_array_binary_search(symtab->functions, &wanted, compare_names, &at))
		return false;
	while (at && !strcmp(all[at - 1].name, name))
		at--;
	for (; at < symtab->functions->len && !strcmp(all[at].name, name); at++) {
		enum fit fit = fit_of(&all[at], size);

		if (fit == FIT_NONE || fit < best)
			continue;
		is_unique = fit > best;
		best = fit;
		*section = all[at].section;
		*offset = all[at].offset;
	}
	return is_unique;
}
