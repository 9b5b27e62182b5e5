#include "catalog/parse/constfile.h"

#include "catalog/parse/constant.h"

#include <string.h>

/* Those that have had files of their own. */
static const char *const arches[] = { "amd64",   "386",      "arm64",   "arm",
				      "ppc64le", "mips64le", "riscv64", "s390x" };

/* One item of a line: a value, and the architectures that it is for. */
struct choice {
	bool general; /* it lists none */
	bool ours;
	bool known;
	uint64_t value;
};

static bool take_arch(struct lexer *lexer, bool *ours)
{
	const struct token *token = &lexer->token;
	const char *name = arch_name(lexer->compiler->arch);

	/* A name such as 386 reads as a number. */
	*ours |= token->kind == TOKEN_NAME
			 ? !strcmp(token->symbol->text, name)
			 : token->number && token->number == g_ascii_strtoull(name, NULL, 10);
	return lexer_accept(lexer, TOKEN_NUMBER) ||
	       lexer_expect(lexer, TOKEN_NAME, "an architecture");
}

static bool read_arches(struct lexer *lexer, struct source *source)
{
	bool ours = false;

	do {
		if (!take_arch(lexer, &ours))
			return false;
	} while (lexer_accept(lexer, ','));
	source->foreign = !ours;
	return true;
}

static bool read_choice(struct lexer *lexer, struct choice *choice)
{
	*choice = (struct choice){ .general = true };
	while (lexer_peek(lexer) == ':') {
		if (!take_arch(lexer, &choice->ours))
			return false;
		lexer_next(lexer);
		choice->general = false;
	}
	choice->known = lexer->token.kind != '?';
	if (choice->known)
		return lexer_integer(lexer, &choice->value);
	for (int i = 0; i < 3; i++)
		if (!lexer_expect(lexer, '?', "a number or ???"))
			return false;
	return true;
}

static bool read_constant(struct lexer *lexer, const struct token *name)
{
	struct choice best = { 0 };
	bool by_arch = false;

	do {
		struct choice choice;

		if (!read_choice(lexer, &choice))
			return false;
		if (choice.ours || (choice.general && !best.ours))
			best = choice;
		by_arch |= !choice.general;
	} while (lexer_accept(lexer, ','));
	return constant_set(lexer->compiler, name,
			    best.known && !name->position.source->foreign ? &best.value : NULL,
			    by_arch);
}

static char *name_for_arch(const char *stem, const char *arch)
{
	return g_strconcat(stem, "_", arch, CONSTFILE_SUFFIX, NULL);
}

char *constfile_find_for_arch(const char *stem, enum arch arch)
{
	for (size_t i = 0; i <= G_N_ELEMENTS(arches); i++) {
		g_autofree char *path = name_for_arch(stem, i ? arches[i - 1] : arch_name(arch));

		if (g_file_test(path, G_FILE_TEST_EXISTS))
			return g_steal_pointer(&path);
	}
	return NULL;
}

static bool is_named_for_another_arch(const char *path, enum arch ours)
{
	for (size_t i = 0; i < G_N_ELEMENTS(arches); i++) {
		g_autofree char *ending = name_for_arch("", arches[i]);

		if (g_str_has_suffix(path, ending))
			return !g_str_equal(arches[i], arch_name(ours));
	}
	return false;
}

bool constfile_read(struct compiler *c, struct source *source)
{
	struct lexer lexer;

	source->foreign = is_named_for_another_arch(source->name, c->arch);
	lexer_start(&lexer, c, source);
	while (lexer.token.kind != TOKEN_END) {
		struct token name = lexer.token;

		if (!lexer_expect(&lexer, TOKEN_NAME, "the name of a constant") ||
		    !lexer_expect(&lexer, '=', "\"=\""))
			return false;

		bool ok = strcmp(name.symbol->text, "arches") ? read_constant(&lexer, &name)
							      : read_arches(&lexer, source);
		if (!ok || !lexer_expect(&lexer, TOKEN_NEWLINE, "\",\" or the end of the line"))
			return false;
	}
	return true;
}
