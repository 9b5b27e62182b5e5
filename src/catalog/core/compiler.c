#include "catalog/core/compiler.h"

#include "base/failure.h"
#include "catalog/core/limits.h"

#include <string.h>

void compiler_fail(struct compiler *c, struct position position, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *what = g_strdup_vprintf(format, args);
	va_end(args);
	if (c->error)
		return;
	c->error = g_error_new(FAILURE, FAILURE_INPUT, POSITION_FORMAT ": %s",
			       POSITION_ARGS(position), what);
	error_make_printable(c->error);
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

char *compiler_hint(const struct compiler *c, const char *typed,
		    bool (*fits)(const struct symbol *symbol))
{
	return c->tolerates_errors ? g_strdup("") : symbols_hint(&c->symbols, typed, fits);
}
