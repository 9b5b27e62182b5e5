#include "catalog/parse/decl.h"

#include <string.h>

static struct decl **binding_of(const struct decl *decl)
{
	if (decl->kind == DECL_CALL)
		return &decl->name->call;
	return decl->kind == DECL_FLAGS ? &decl->name->flags : &decl->name->type;
}

static bool is_reserved(const struct symbol *name)
{
	return name->builtin || !strcmp(name->text, "opt") || !strcmp(name->text, "parent") ||
	       !strcmp(name->text, "syscall");
}

bool decl_register(struct compiler *c, struct decl *decl)
{
	struct decl **binding = binding_of(decl), *old = *binding;

	/* The flag set _ only names constants for the tool that extracts them. */
	if (decl->kind == DECL_FLAGS && !strcmp(decl->name->text, "_"))
		return true;
	if (binding == &decl->name->type && is_reserved(decl->name))
		return refuse(c, decl->position,
			      "\"%s\" is part of the language; pick another name",
			      decl->name->text);
	if (old && decl_is_builtin(old) == decl_is_builtin(decl))
		return refuse(c, decl->position,
			      "\"%s\" is already declared at " POSITION_FORMAT
			      "; rename or remove one of them",
			      decl->name->text, POSITION_ARGS(old->position));
	if (old)
		old->replaced = true;
	decl->replaces = old;
	*binding = decl;
	g_ptr_array_add(c->decls, decl);
	return true;
}

void decl_restore_builtin_types(struct compiler *c)
{
	for (unsigned i = 0; i < c->decls->len; i++) {
		const struct decl *decl = c->decls->pdata[i];
		struct decl *builtin = decl->replaces;

		if (builtin && decl->kind != DECL_CALL &&
		    !(decl->kind == DECL_RESOURCE && builtin->kind == DECL_RESOURCE))
			*binding_of(builtin) = builtin;
	}
}

const void *decl_compile_once(struct compiler *c, struct decl *decl, struct position use,
			      const void *(*compile)(struct compiler *c, const struct decl *decl))
{
	if (decl->progress == PROGRESS_DONE)
		return decl->compiled;
	if (decl->progress == PROGRESS_STARTED)
		return refuse_null(c, use, "\"%s\" is defined in terms of itself; break the cycle",
				   decl->name->text);
	if (!compiler_descend(c, use))
		return NULL;
	decl->progress = PROGRESS_STARTED;
	decl->compiled = compile(c, decl);
	decl->progress = c->error ? PROGRESS_NONE : PROGRESS_DONE;
	compiler_ascend(c);
	return decl->compiled;
}
