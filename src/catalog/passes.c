#include "catalog/passes.h"

#include "catalog/calls/call.h"
#include "catalog/calls/effects.h"
#include "catalog/check/nesting.h"
#include "catalog/check/reference.h"
#include "catalog/parse/constfile.h"
#include "catalog/parse/parser.h"
#include "catalog/types/builtin.h"
#include "catalog/types/flagset.h"
#include "catalog/types/record.h"
#include "catalog/types/resource.h"

/* The part of the language that can be written in it. */
#define PRELUDE(pointer_size)                                                                      \
	"define PTR_SIZE " #pointer_size "\n"                                                      \
	"type optional[T] [\n"                                                                     \
	"	val	T\n"                                                                                 \
	"	void	void\n"                                                                             \
	"] [varlen]\n"

void passes_init(struct compiler *c, enum arch arch, struct arena *output)
{
	*c = (struct compiler){
		.arch = arch,
		.output = output,
		.decls = g_ptr_array_new(),
		.composites = g_ptr_array_new(),
		.calls = g_ptr_array_new(),
		.resources = g_ptr_array_new(),
		.instances = g_hash_table_new(expr_hash, expr_equal),
		.pointees = g_array_new(false, false, sizeof(struct pointee)),
		.references = g_array_new(false, false, sizeof(struct reference)),
	};
	symbols_init(&c->symbols, output, &c->scratch);
}

void passes_clear(struct compiler *c)
{
	g_clear_error(&c->error);
	g_array_unref(c->references);
	g_array_unref(c->pointees);
	g_hash_table_unref(c->instances);
	g_ptr_array_unref(c->resources);
	g_ptr_array_unref(c->calls);
	g_ptr_array_unref(c->composites);
	g_ptr_array_unref(c->decls);
	symbols_clear(&c->symbols);
	arena_clear(&c->scratch);
}

static bool read_sources(struct compiler *c, struct source *sources, size_t count)
{
	struct source *prelude = arena_new(&c->scratch, struct source, 1);

	*prelude = (struct source){ .name = "prelude",
				    .text = c->arch == ARCH_32 ? PRELUDE(4) : PRELUDE(8),
				    .builtin = true };
	builtins_register(c);
	if (!parser_read(c, prelude))
		return false;
	for (size_t i = 0; i < count; i++) {
		bool is_constfile = g_str_has_suffix(sources[i].name, CONSTFILE_SUFFIX);

		if (!(is_constfile ? constfile_read : parser_read)(c, &sources[i]))
			return false;
	}
	return true;
}

/* Even what no call uses is compiled, so that its mistakes show. */
static bool compile_decl(struct compiler *c, struct decl *decl)
{
	/* A replaced call still tells what its system call leaves behind. */
	if (decl->kind == DECL_CALL)
		return call_compile(c, decl);
	if (decl->replaced || decl->parameter_count || decl->position.source->foreign)
		return true;
	if (decl->kind == DECL_STRUCT || decl->kind == DECL_UNION)
		return record_compile(c, decl);

	struct site site = { .composite = composite_new(c, decl, decl->position),
			     .in_register = true };
	const void *compiled;

	if (decl->kind == DECL_RESOURCE)
		compiled = resource_new_type(c, decl, decl->position);
	else if (decl->kind == DECL_FLAGS)
		compiled = flagset_compile(c, decl, decl->position);
	else
		compiled = typing_compile(c, site, decl->type);
	return compiled || composite_recover(c, site.composite);
}

static bool compile_decls(struct compiler *c, bool builtin)
{
	for (unsigned i = 0; i < c->decls->len; i++) {
		struct decl *decl = c->decls->pdata[i];

		if (decl_is_builtin(decl) == builtin &&
		    !(compile_decl(c, decl) && typing_finish(c)))
			return false;
	}
	return true;
}

static bool compile_types(struct compiler *c, bool has_user_files)
{
	if (!compile_decls(c, false))
		return false;
	c->tolerates_errors = has_user_files;
	return compile_decls(c, true);
}

/* Each step may set more aside, and none may look into what is. */
static bool check_types(struct compiler *c)
{
	composites_propagate_aside(c);
	if (!nesting_check(c))
		return false;
	composites_propagate_aside(c);
	if (!references_check(c))
		return false;
	composites_propagate_aside(c);
	g_array_set_size(c->references, 0);
	return true;
}

static bool is_broken_builtin(const struct call *call)
{
	const struct decl *decl = call->composite->decl;

	return call->composite->aside && call->has_number && decl_is_builtin(decl) &&
	       !decl->replaced;
}

/*
 * A user's type may have a built-in one's name only by chance, as many of syzkaller's do. The calls
 * that this breaks are compiled again, with the types that they were written for.
 */
static bool recompile_broken_calls(struct compiler *c)
{
	g_autoptr(GPtrArray) calls = g_steal_pointer(&c->calls);

	c->calls = g_ptr_array_new();
	decl_restore_builtin_types(c);
	g_hash_table_remove_all(c->instances);
	for (unsigned i = 0; i < calls->len; i++) {
		struct call *call = calls->pdata[i];

		if (!is_broken_builtin(call))
			g_ptr_array_add(c->calls, call);
		else if (!call_compile(c, call->composite->decl) || !typing_finish(c))
			return false;
	}
	return check_types(c);
}

bool passes_run(struct compiler *c, struct source *sources, size_t count)
{
	const bool has_user_files = count && !sources[count - 1].builtin;

	return read_sources(c, sources, count) && compile_types(c, has_user_files) &&
	       check_types(c) && (!has_user_files || recompile_broken_calls(c)) &&
	       effects_derive(c);
}
