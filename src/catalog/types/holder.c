#include "catalog/types/holder.h"

struct holder *holder_new(struct compiler *c, const struct decl *decl, struct position position)
{
	struct holder *holder = arena_new(c->output, struct holder, 1);

	holder->type.kind = decl->kind == DECL_UNION ? TYPE_UNION : TYPE_STRUCT;
	holder->type.name = decl->name->text;
	holder->type.align = 1;
	holder->decl = decl;
	holder->position = position;
	holder->expendable = c->forgiving;
	g_ptr_array_add(c->holders, holder);
	return holder;
}

void holder_add_user(struct compiler *c, struct holder *holder, struct holder *user)
{
	if (holder->users && holder->users->holder == user)
		return;

	struct holder_link *link = arena_new(&c->scratch, struct holder_link, 1);
	*link = (struct holder_link){ user, holder->users };
	holder->users = link;
}

bool holder_recover(struct compiler *c, struct holder *holder)
{
	if (c->error && (!holder->expendable || c->exhausted))
		return false;
	g_clear_error(&c->error);
	holder->aside = true;
	return true;
}

void holders_spread_aside(struct compiler *c)
{
	g_autoptr(GPtrArray) queue = g_ptr_array_new();

	for (unsigned i = 0; i < c->holders->len; i++) {
		struct holder *holder = c->holders->pdata[i];

		if (holder->aside)
			g_ptr_array_add(queue, holder);
	}
	for (unsigned i = 0; i < queue->len; i++) {
		const struct holder *holder = queue->pdata[i];

		for (struct holder_link *user = holder->users; user; user = user->next) {
			if (!user->holder->aside)
				g_ptr_array_add(queue, user->holder);
			user->holder->aside = true;
		}
	}
}

bool holder_visit(const struct compiler *c, struct holder *holder, unsigned state)
{
	if (holder->walk != c->walks) {
		holder->walk = c->walks;
		holder->states = 0;
	}
	if (holder->states >> state & 1)
		return false;
	holder->states |= 1u << state;
	return true;
}
