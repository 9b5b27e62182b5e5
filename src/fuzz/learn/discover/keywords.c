#include "fuzz/learn/discover/keywords.h"

#include "base/text/hex.h"
#include "prog/text/text.h"

#include <string.h>

#define WORDS_PER_PROGRAM 32
#define MOST_PROGRAMS 256

/* @string is from the guest or the module, so it goes in as hex. */
static void add_call(GString *text, const char *before, const char *variant, const char *middle,
		     const char *string, const char *after)
{
	g_string_append_printf(text, "%s$%s%s\"", before, variant, middle);
	hex_append(text, string, strlen(string));
	g_string_append(text, after);
}

static struct prog *make_program(struct model *model, const struct catalog *catalog,
				 const char *path, size_t first)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (size_t i = 0; i < model->folders->len; i++)
		if (g_str_has_prefix(path, model->folders->pdata[i]))
			add_call(text, "mkdirat", model_identifier(model, "folder"),
				 "(0, &AUTO=", model->folders->pdata[i], "00\", 0)\n");
	add_call(text, "r0 = openat", model_identifier(model, "writable"), "(0, &AUTO=", path,
		 "00\", AUTO, 0)\n");
	for (size_t i = first; i < MIN(model->keywords->len, first + WORDS_PER_PROGRAM); i++)
		add_call(text, "write", model_identifier(model, "text"),
			 "(r0, &AUTO=@word=", model->keywords->pdata[i], "\", AUTO)\n");
	return prog_parse(catalog, text->str, NULL);
}

void keywords_add_seeds(struct model *model, const struct catalog *catalog, GPtrArray *seeds)
{
	const size_t most = seeds->len + MOST_PROGRAMS;

	for (size_t first = 0; first < model->keywords->len; first += WORDS_PER_PROGRAM) {
		for (size_t i = 0; i < model->writable->len && seeds->len < most; i++) {
			struct prog *prog =
				make_program(model, catalog, model->writable->pdata[i], first);

			if (prog)
				g_ptr_array_add(seeds, prog);
		}
	}
}
