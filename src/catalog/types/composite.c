#include "catalog/types/composite.h"

struct composite *composite_new(struct compiler *c, const struct decl *decl,
				struct position position)
{
	struct composite *composite = arena_new(c->output, struct composite, 1);

	composite->type.kind = decl->kind == DECL_UNION ? TYPE_UNION : TYPE_STRUCT;
	composite->type.name = decl->name->text;
	composite->type.align = 1;
	composite->decl = decl;
	composite->position = position;
	composite->tolerates_errors = c->tolerates_errors;
	g_ptr_array_add(c->composites, composite);
	return composite;
}

void composite_add_user(struct compiler *c, struct composite *composite, struct composite *user)
{
	if (composite->users && composite->users->composite == user)
		return;

	struct composite_link *link = arena_new(&c->scratch, struct composite_link, 1);
	*link = (struct composite_link){ user, composite->users };
	composite->users = link;
}

bool composite_recover(struct compiler *c, struct composite *composite)
{
	if (c->error && (!composite->tolerates_errors || c->exhausted))
		return false;
	g_clear_error(&c->error);
	composite->aside = true;
	return true;
}

void composites_propagate_aside(struct compiler *c)
{
	g_autoptr(GPtrArray) queue = g_ptr_array_new();

	for (unsigned i = 0; i < c->composites->len; i++) {
		struct composite *composite = c->composites->pdata[i];

		if (composite->aside)
			g_ptr_array_add(queue, composite);
	}
	for (unsigned i = 0; i < queue->len; i++) {
		const struct composite *composite = queue->pdata[i];

		for (struct composite_link *user = composite->users; user; user = user->next) {
			if (!user->composite->aside)
				g_ptr_array_add(queue, user->composite);
			user->composite->aside = true;
		}
	}
}

bool composite_visit(const struct compiler *c, struct composite *composite, unsigned state)
{
	if (composite->walk != c->walks) {
		composite->walk = c->walks;
		composite->states = 0;
	}
	if (composite->states >> state & 1)
		return false;
	composite->states |= 1u << state;
	return true;
}
