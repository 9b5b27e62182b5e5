#include "catalog/calls/inherit.h"

#include "catalog/calls/call.h"

static const char *const *common_modules(struct compiler *c, const char *const *some,
					 const char *const *others)
{
	g_autoptr(GPtrArray) common = g_ptr_array_new();

	for (; *some; some++)
		if (g_strv_contains(others, *some))
			g_ptr_array_add(common, (void *)*some);
	return arena_list(c->output, common);
}

static void keep_shared(struct compiler *c, struct syscall *all, const struct syscall *variant)
{
	all->leaves &= variant->leaves;
	all->releases &= variant->releases;
	all->writes_later &= variant->writes_later;
	all->forks &= variant->forks;
	all->remote_cover &= variant->remote_cover;
	all->timeout_ms = MIN(all->timeout_ms, variant->timeout_ms);
	if (all->pseudo && *all->modules)
		all->modules = common_modules(c, all->modules, variant->modules);
}

static void inherit_modules(struct syscall *own, const struct syscall *model)
{
	if (!*own->modules)
		own->modules = model->modules;
}

/* A pseudo-call is our own code, so we know better than its description how long it takes. */
static void inherit_for_pseudo_call(struct syscall *own, const struct syscall *model)
{
	own->leaves |= model->leaves;
	own->remote_cover |= model->remote_cover;
	own->timeout_ms = MAX(own->timeout_ms, model->timeout_ms);
	inherit_modules(own, model);
}

static void inherit(struct syscall *own, const struct syscall *all, const struct syscall *replaced)
{
	own->leaves |= all->leaves;
	own->releases |= all->releases;
	own->writes_later |= all->writes_later;
	own->forks |= all->forks;
	if (replaced)
		(own->pseudo ? inherit_for_pseudo_call : inherit_modules)(own, replaced);
	if (own->pseudo)
		inherit_for_pseudo_call(own, all);
}

void inherit_effects(struct compiler *c)
{
	/* By interned call_name: what all of its built-in variants do. */
	g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) replaced = g_hash_table_new(NULL, NULL); /* by declaration */

	for (unsigned i = 0; i < c->calls->len; i++) {
		const struct call *call = c->calls->pdata[i];
		const struct decl *decl = call->composite->decl;
		struct syscall *own = call->syscall;
		struct syscall *all = g_hash_table_lookup(shared, own->call_name);

		/* One whose attributes no longer compile has no modules. */
		if (!decl_is_builtin(decl) || !own->modules)
			continue;
		if (decl->replaced)
			g_hash_table_insert(replaced, (void *)decl, own);
		if (all)
			keep_shared(c, all, own);
		else
			g_hash_table_insert(shared, (void *)own->call_name,
					    arena_copy(&c->scratch, own, sizeof(*own)));
	}
	for (unsigned i = 0; i < c->calls->len; i++) {
		const struct call *call = c->calls->pdata[i];
		const struct syscall *all = g_hash_table_lookup(shared, call->syscall->call_name);

		if (all && !call->composite->aside)
			inherit(call->syscall, all,
				g_hash_table_lookup(replaced, call->composite->decl->replaces));
	}
}
