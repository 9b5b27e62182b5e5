#include "catalog/compile/compiler.h"

#include "catalog/calls/reference.h"
#include "catalog/compile/bounds.h"
#include "catalog/parse/expr.h"
#include "catalog/types/typing.h"

#include <string.h>

void compiler_init(struct compiler *c, enum arch arch, struct arena *output)
{
	*c = (struct compiler){
		.arch = arch,
		.output = output,
		.decls = g_ptr_array_new(),
		.holders = g_ptr_array_new(),
		.calls = g_ptr_array_new(),
		.resources = g_ptr_array_new(),
		.instances = g_hash_table_new(expr_hash, expr_equal),
		.pointees = g_array_new(false, false, sizeof(struct pointee)),
		.references = g_array_new(false, false, sizeof(struct reference)),
	};
	symbols_init(&c->symbols, output, &c->scratch);
}

void compiler_clear(struct compiler *c)
{
	g_clear_error(&c->error);
	g_array_unref(c->references);
	g_array_unref(c->pointees);
	g_hash_table_unref(c->instances);
	g_ptr_array_unref(c->resources);
	g_ptr_array_unref(c->calls);
	g_ptr_array_unref(c->holders);
	g_ptr_array_unref(c->decls);
	symbols_clear(&c->symbols);
	arena_clear(&c->scratch);
}

void compiler_fail(struct compiler *c, struct position position, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *what = g_strdup_vprintf(format, args);
	va_end(args);
	if (!c->error)
		c->error = position_error(position, what);
}

bool compiler_spend(struct compiler *c, struct position position, uint64_t steps)
{
	c->steps += steps;
	if (c->steps <= MAX_STEPS && c->output->total + c->scratch.total <= MAX_MEMORY)
		return true;
	c->exhausted = true;
	return refuse(c, position,
		      "the descriptions expand past the limit of %u MiB or %u million steps; "
		      "load fewer files, or look for a template that multiplies",
		      MAX_MEMORY >> 20, MAX_STEPS / 1000000);
}

bool compiler_descend(struct compiler *c, struct position position)
{
	if (c->depth >= MAX_NESTING)
		return refuse(c, position,
			      "nested deeper than the limit of %u levels; "
			      "look for a definition that expands to itself",
			      MAX_NESTING);
	c->depth++;
	return true;
}

struct symbol *compiler_intern(struct compiler *c, const char *text)
{
	return symbols_intern(&c->symbols, text, strlen(text));
}
