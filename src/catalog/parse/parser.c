#include "catalog/parse/parser.h"

#include "catalog/core/limits.h"
#include "catalog/parse/constant.h"
#include "catalog/parse/decl.h"

#include <string.h>

struct parser {
	struct compiler *c;
	struct source *source;
	struct lexer lexer;
	GArray *members;             /* of the declaration being read */
	GPtrArray *groups, *modules; /* of the file */
};

static bool at_word(const struct parser *p, const char *word)
{
	return p->lexer.token.kind == TOKEN_NAME && !strcmp(p->lexer.token.symbol->text, word);
}

static bool take_name(struct parser *p, const char *wanted, struct token *name)
{
	*name = p->lexer.token;
	return lexer_expect(&p->lexer, TOKEN_NAME, wanted);
}

static bool end_line(struct parser *p)
{
	return lexer_expect(&p->lexer, TOKEN_NEWLINE, "the end of the line");
}

/* Takes a name that must not be in @list yet. */
static bool take_new_name(struct parser *p, const char *wanted, const void *list,
			  struct token *name)
{
	if (!take_name(p, wanted, name))
		return false;
	if (name->symbol->seen_in == list)
		return refuse(p->c, name->position, "\"%s\" is used twice here; rename one of them",
			      name->symbol->text);
	name->symbol->seen_in = list;
	return true;
}

static struct decl *start_decl(struct parser *p, const char *wanted)
{
	struct token name;

	if (!take_name(p, wanted, &name))
		return NULL;

	struct decl *decl = arena_new(&p->c->scratch, struct decl, 1);
	decl->name = name.symbol;
	decl->position = name.position;
	g_array_set_size(p->members, 0);
	return decl;
}

static bool finish_decl(struct parser *p, struct decl *decl, enum decl_kind kind)
{
	decl->kind = kind;
	decl->member_count = p->members->len;
	decl->members = arena_copy(&p->c->scratch, p->members->data,
				   decl->member_count * sizeof(struct member));
	return end_line(p) && decl_register(p->c, decl);
}

static bool parse_field_attributes(struct parser *p, struct member *field)
{
	g_autoptr(GPtrArray) attributes = g_ptr_array_new();

	do {
		if (at_word(p, "if")) {
			if (field->condition.count)
				return refuse(p->c, p->lexer.token.position,
					      "a field has one condition; remove this");
			lexer_next(&p->lexer);
			if (!condition_text_parse(&p->lexer, &field->condition))
				return false;
			continue;
		}

		const struct expr *attribute = expr_parse(&p->lexer);
		if (!attribute)
			return false;
		g_ptr_array_add(attributes, (void *)attribute);
	} while (lexer_accept(&p->lexer, ','));
	field->attributes.items =
		arena_copy(&p->c->scratch, attributes->pdata, attributes->len * sizeof(void *));
	field->attributes.count = attributes->len;
	return lexer_expect(&p->lexer, ')', "\",\" or \")\"");
}

static bool parse_member(struct parser *p, const struct decl *decl, const char *wanted)
{
	struct member member = { 0 };

	if (!take_new_name(p, wanted, &decl->members, &member.name))
		return false;
	member.type = expr_parse(&p->lexer);
	if (!member.type || (lexer_accept(&p->lexer, '(') && !parse_field_attributes(p, &member)))
		return false;
	g_array_append_val(p->members, member);
	return true;
}

static bool parse_attributes(struct parser *p, struct decl *decl, int open, int close)
{
	return !lexer_accept(&p->lexer, open) ||
	       (expr_parse_list(&p->lexer, &decl->attributes) &&
		lexer_expect(&p->lexer, close, close == ')' ? "\",\" or \")\"" : "\",\" or \"]\""));
}

/* Starts after the opening bracket. */
static bool parse_record(struct parser *p, struct decl *decl, enum decl_kind kind)
{
	int close = kind == DECL_STRUCT ? '}' : ']';

	if (!end_line(p))
		return false;
	while (!lexer_accept(&p->lexer, close)) {
		if (p->lexer.token.kind == TOKEN_END)
			return refuse(p->c, decl->position, "\"%s\" has no closing %c",
				      decl->name->text, close);
		if (!parse_member(p, decl,
				  close == '}' ? "a field or \"}\"" : "a field or \"]\"") ||
		    !end_line(p))
			return false;
	}
	if (!p->members->len)
		return refuse(p->c, decl->position, "\"%s\" has no fields; add one, if only a void",
			      decl->name->text);
	return parse_attributes(p, decl, '[', ']') && finish_decl(p, decl, kind);
}

static bool parse_call(struct parser *p, struct decl *decl)
{
	if (!lexer_accept(&p->lexer, ')')) {
		do {
			if (!parse_member(p, decl, "the name of an argument"))
				return false;
		} while (lexer_accept(&p->lexer, ','));
		if (!lexer_expect(&p->lexer, ')', "\",\" or \")\""))
			return false;
	}
	if (p->lexer.token.kind == TOKEN_NAME) {
		decl->type = expr_parse(&p->lexer);
		if (!decl->type)
			return false;
	}
	return parse_attributes(p, decl, '(', ')') && finish_decl(p, decl, DECL_CALL);
}

static bool parse_parameters(struct parser *p, struct decl *decl)
{
	struct symbol **parameters = arena_new(&p->c->scratch, struct symbol *, MAX_PARAMETERS);

	decl->parameters = parameters;
	do {
		struct token name;

		if (!take_new_name(p, "the name of a parameter", parameters, &name))
			return false;
		if (decl->parameter_count == MAX_PARAMETERS)
			return refuse(p->c, name.position, "a template has at most %u parameters",
				      MAX_PARAMETERS);
		parameters[decl->parameter_count++] = name.symbol;
	} while (lexer_accept(&p->lexer, ','));
	return lexer_expect(&p->lexer, ']', "\",\" or \"]\"");
}

static bool parse_type(struct parser *p)
{
	lexer_next(&p->lexer);

	struct decl *decl = start_decl(p, "the name of the type");
	if (!decl)
		return false;
	/* A bracket at the end of the line opens a union. */
	if (p->lexer.token.kind == '[' && lexer_peek(&p->lexer) != '\n') {
		lexer_next(&p->lexer);
		if (!parse_parameters(p, decl))
			return false;
	}
	if (lexer_accept(&p->lexer, '{'))
		return parse_record(p, decl, DECL_STRUCT);
	if (lexer_accept(&p->lexer, '['))
		return parse_record(p, decl, DECL_UNION);
	decl->type = expr_parse(&p->lexer);
	return decl->type && finish_decl(p, decl, DECL_ALIAS);
}

static bool parse_resource(struct parser *p)
{
	lexer_next(&p->lexer);

	struct decl *decl = start_decl(p, "the name of the resource");
	if (!decl || !lexer_expect(&p->lexer, '[', "its base, such as [int32] or [fd]"))
		return false;
	decl->type = expr_parse(&p->lexer);
	if (!decl->type || !lexer_expect(&p->lexer, ']', "\"]\""))
		return false;
	if (lexer_accept(&p->lexer, ':') && !expr_parse_list(&p->lexer, &decl->values))
		return false;
	return finish_decl(p, decl, DECL_RESOURCE);
}

/* Headers matter only to the tool that extracts constants. */
static bool parse_include(struct parser *p)
{
	struct token path = lexer_rest_of_line(&p->lexer);
	const char *text = path.symbol->text;

	if (path.symbol->length < 3 || !strchr("<\"", text[0]) ||
	    text[path.symbol->length - 1] != (text[0] == '<' ? '>' : '"'))
		return refuse(p->c, path.position, "expected a path, such as <linux/fs.h>");
	return end_line(p);
}

static bool parse_define(struct parser *p)
{
	lexer_next(&p->lexer);

	struct token name = p->lexer.token;
	if (name.kind != TOKEN_NAME)
		return lexer_expect(&p->lexer, TOKEN_NAME, "the name of the constant");

	struct token body = lexer_rest_of_line(&p->lexer);
	if (!body.symbol->length)
		return refuse(p->c, body.position, "expected a C expression after the name");
	constant_define(p->c, name.symbol, &body);
	return end_line(p);
}

static bool read_arches(struct parser *p, const struct expr *meta)
{
	const char *form = "meta arches[\"amd64\", ...]";

	if (!expr_check_form(p->c, meta, 1, UINT_MAX, form))
		return false;
	p->source->foreign = true;
	for (unsigned i = 0; i < meta->arg_count; i++) {
		const struct token *item = expr_single(meta->args[i], TOKEN_STRING);

		if (!item)
			return refuse(p->c, expr_position(meta->args[i]), "write %s", form);
		p->source->foreign &= strcmp(item->symbol->text, arch_name(p->c->arch)) != 0;
	}
	return true;
}

static bool read_names(struct parser *p, const struct expr *meta, const char *form,
		       GPtrArray *names)
{
	if (!expr_check_form(p->c, meta, 1, UINT_MAX, form))
		return false;
	for (unsigned i = 0; i < meta->arg_count; i++) {
		const char *name = expr_label(meta->args[i]);

		if (!name)
			return refuse(p->c, expr_position(meta->args[i]), "write %s", form);
		g_ptr_array_add(names, (void *)name);
	}
	return true;
}

static bool parse_meta(struct parser *p)
{
	enum {
		ARCHES,
		GROUPS,
		MODULES,
		REMOTE_COVER,
		AUTOMATIC
	};
	static const char *const names[] = {
		[ARCHES] = "arches",
		[GROUPS] = "groups",
		[MODULES] = "modules",
		[REMOTE_COVER] = "remote_cover",
		[AUTOMATIC] = "automatic",
		"noextract",
		NULL,
	};

	lexer_next(&p->lexer);

	const struct expr *meta = expr_parse(&p->lexer);
	int index = meta ? expr_choose(p->c, meta, "meta directive", names) : -1;
	if (index < 0)
		return false;
	if (index == ARCHES)
		return read_arches(p, meta) && end_line(p);
	if (index == GROUPS)
		return read_names(p, meta, "meta groups[name, ...]", p->groups) && end_line(p);
	if (index == MODULES)
		return read_names(p, meta, "meta modules[name, ...]", p->modules) && end_line(p);
	p->source->loose_sizes |= index == AUTOMATIC;
	p->source->remote_cover |= index == REMOTE_COVER;
	return expr_check_form(p->c, meta, 0, 0, names[index]) && end_line(p);
}

static const struct keyword {
	const char *word;
	bool (*parse)(struct parser *p); /* starts at the word */
} keywords[] = {
	{ "include", parse_include }, { "incdir", parse_include }, { "define", parse_define },
	{ "meta", parse_meta },       { "type", parse_type },      { "resource", parse_resource },
};

static bool parse_statement(struct parser *p)
{
	for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
		if (at_word(p, keywords[i].word))
			return keywords[i].parse(p);

	struct decl *decl = start_decl(p, "a declaration");
	if (!decl)
		return false;
	if (lexer_accept(&p->lexer, '('))
		return parse_call(p, decl);
	if (lexer_accept(&p->lexer, '{'))
		return parse_record(p, decl, DECL_STRUCT);
	if (lexer_accept(&p->lexer, '['))
		return parse_record(p, decl, DECL_UNION);
	return lexer_expect(&p->lexer, '=',
			    "( for a call, { for a struct, [ for a union or = for flags") &&
	       expr_parse_list(&p->lexer, &decl->values) && finish_decl(p, decl, DECL_FLAGS);
}

static const char *stem_of(struct compiler *c, const char *path)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
	const char *dot = strrchr(name, '.');
	size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);

	return symbols_intern(&c->symbols, name, length)->text;
}

bool parser_read(struct compiler *c, struct source *source)
{
	g_autoptr(GArray) members = g_array_new(false, false, sizeof(struct member));
	g_autoptr(GPtrArray) groups = g_ptr_array_new(), modules = g_ptr_array_new();
	struct parser p = {
		.c = c, .source = source, .members = members, .groups = groups, .modules = modules
	};

	g_ptr_array_add(groups, (void *)stem_of(c, source->name));
	/* syzkaller has no canaries, so nothing there has ever held a buffer to its true size. */
	source->loose_sizes = g_strstr_len(source->text, strcspn(source->text, "\n"),
					   "syzkaller project authors");
	lexer_start(&p.lexer, c, source);
	while (p.lexer.token.kind != TOKEN_END)
		if (!parse_statement(&p))
			return false;
	source->groups = arena_list(&c->scratch, groups);
	source->modules = arena_list(&c->scratch, modules);
	return true;
}
