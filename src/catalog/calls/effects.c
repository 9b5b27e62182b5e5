#include "catalog/calls/effects.h"

#include "catalog/calls/call.h"
#include "wire/program.h"

/* A type that a call reaches, and how. */
struct reach {
	const struct type *type;
	enum dir dir;
	bool optional;
};

struct resource_set {
	GPtrArray *members;
	unsigned *walk; /* by index: the last walk that added the resource */
};

struct survey {
	struct compiler *c;
	GArray *queue; /* struct reach; no recursion, since opt pointers nest without limit */
	struct resource_set needs, makes;
	bool has_length, has_output_of_any_size; /* the call at hand */
};

static void add_resource(const struct survey *survey, const struct resource_set *set,
			 const struct resource *resource)
{
	if (set->walk[resource->index] != survey->c->walks)
		g_ptr_array_add(set->members, (void *)resource);
	set->walk[resource->index] = survey->c->walks;
}

static const struct resource *const *take_resources(struct compiler *c,
						    const struct resource_set *set, size_t *count)
{
	const struct resource *const *copy =
		arena_copy(c->output, set->members->pdata, set->members->len * sizeof(void *));

	*count = set->members->len;
	g_ptr_array_set_size(set->members, 0);
	return copy;
}

static void enqueue(struct survey *survey, const struct type *type, enum dir dir, bool optional)
{
	struct reach reach = { type, dir, optional || type->optional };

	g_array_append_val(survey->queue, reach);
}

static void inspect(struct survey *survey, struct reach reach, struct syscall *syscall)
{
	const struct type *type = reach.type;

	survey->has_length |= type->kind == TYPE_LEN;
	survey->has_output_of_any_size |= (type->kind == TYPE_BUFFER || type->kind == TYPE_ARRAY) &&
					  type->varlen && !type->min && reach.dir != DIR_IN;
	switch (type->kind) {
	case TYPE_RESOURCE:
		if (reach.dir != DIR_OUT && !reach.optional)
			add_resource(survey, &survey->needs, type->resource);
		if (reach.dir != DIR_IN)
			add_resource(survey, &survey->makes, type->resource);
		break;
	case TYPE_VMA:
		syscall->leaves |= WIRE_LEAVES_MAPPINGS;
		break;
	case TYPE_BUFFER:
		if (type->buffer.kind == BUFFER_FILENAME)
			syscall->leaves |= WIRE_LEAVES_FILES;
		if (type->buffer.glob && reach.dir != DIR_OUT)
			syscall->glob = type->buffer.glob;
		break;
	case TYPE_PTR:
		enqueue(survey, type->ptr.to, type->ptr.dir, reach.optional);
		break;
	case TYPE_ARRAY:
		enqueue(survey, type->element, reach.dir, reach.optional);
		break;
	case TYPE_STRUCT:
	case TYPE_UNION:
		if (!holder_visit(survey->c, holder_of(type), reach.dir * 2 + reach.optional))
			break;
		syscall->loose_sizes |= holder_of(type)->decl->position.source->loose_sizes;
		for (size_t i = 0; i < type->record.count; i++) {
			const struct field *field = &type->record.fields[i];

			enqueue(survey, field->type,
				field->dir == DIR_INHERIT ? reach.dir : field->dir, reach.optional);
		}
		break;
	default:
		break;
	}
}

static bool survey_call(struct survey *survey, const struct call *call)
{
	struct syscall *syscall = call->syscall;
	struct compiler *c = survey->c;

	c->walks++;
	g_array_set_size(survey->queue, 0);
	survey->has_length = survey->has_output_of_any_size = false;
	if (syscall->ret)
		enqueue(survey, syscall->ret, DIR_OUT, false);
	enqueue(survey, &call->holder->type, DIR_IN, false);
	for (unsigned i = 0; i < survey->queue->len; i++)
		inspect(survey, g_array_index(survey->queue, struct reach, i), syscall);
	/* The kernel cannot keep to a size that it is not told. */
	syscall->loose_sizes |= survey->has_output_of_any_size && !survey->has_length;
	syscall->needs = take_resources(c, &survey->needs, &syscall->need_count);
	syscall->makes = take_resources(c, &survey->makes, &syscall->make_count);
	return compiler_spend(c, call->holder->position, survey->queue->len);
}

static bool survey_calls(struct compiler *c)
{
	g_autoptr(GArray) queue = g_array_new(false, false, sizeof(struct reach));
	g_autoptr(GPtrArray) needs = g_ptr_array_new();
	g_autoptr(GPtrArray) makes = g_ptr_array_new();
	struct survey survey = {
		.c = c,
		.queue = queue,
		.needs = { needs, arena_new(&c->scratch, unsigned, c->resources->len) },
		.makes = { makes, arena_new(&c->scratch, unsigned, c->resources->len) },
	};

	for (unsigned i = 0; i < c->calls->len; i++) {
		const struct call *call = c->calls->pdata[i];

		if (!call->holder->aside && !survey_call(&survey, call))
			return false;
	}
	return true;
}

/* Files written for syzkaller have no `leaves`, yet their chdir changes as much as ours. */
static void inherit_effects(struct compiler *c)
{
	/* By interned call_name: what all of its built-in variants do. */
	g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < c->calls->len; i++) {
		const struct call *call = c->calls->pdata[i];
		const struct syscall *own = call->syscall;
		struct syscall *all = g_hash_table_lookup(shared, own->call_name);

		if (!decl_is_builtin(call->holder->decl))
			continue;
		if (!all) {
			all = arena_copy(&c->scratch, own, sizeof(*own));
			g_hash_table_insert(shared, (void *)own->call_name, all);
		}
		all->leaves &= own->leaves;
		all->releases &= own->releases;
		all->writes_later &= own->writes_later;
		all->forks &= own->forks;
	}
	for (unsigned i = 0; i < c->calls->len; i++) {
		const struct call *call = c->calls->pdata[i];
		struct syscall *own = call->syscall;
		const struct syscall *all = g_hash_table_lookup(shared, own->call_name);

		if (!all)
			continue;
		own->leaves |= all->leaves;
		own->releases |= all->releases;
		own->writes_later |= all->writes_later;
		own->forks |= all->forks;
	}
}

/* The one resource among arguments that are otherwise consts, or NULL. */
static const struct resource *released_by(const struct syscall *syscall)
{
	const struct resource *resource = NULL;

	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;

		if (type->kind == TYPE_RESOURCE && !resource)
			resource = type->resource;
		else if (type->kind != TYPE_CONST)
			return NULL;
	}
	return resource;
}

/* Users' calls come first in the list, so theirs is the claim that stands. */
static bool claim_cleanup(struct compiler *c, const struct call *call, const struct call **claims)
{
	const struct decl *decl = call->holder->decl;
	struct position position = expr_position(call->cleanup);
	const struct resource *resource = released_by(call->syscall);

	if (!resource)
		return refuse(c, position,
			      "a cleanup call takes one resource, and otherwise consts");

	const struct call *other = claims[resource->index];
	if (!other)
		claims[resource->index] = call;
	else if (decl_is_builtin(other->holder->decl) == decl_is_builtin(decl))
		return refuse(c, position,
			      "\"%s\" already has the cleanup call %s at " POSITION_FORMAT
			      "; keep one of them",
			      resource->name, other->syscall->name,
			      POSITION_ARGS(other->holder->position));
	return true;
}

/* A user's call that takes the place of a built-in cleanup call goes on doing its job. */
static void inherit_cleanup(const struct call *call, const struct call **claims)
{
	const struct decl *replaced = call->holder->decl->replaces;
	const struct resource *resource = released_by(call->syscall);

	if (!replaced || !resource || claims[resource->index])
		return;
	for (size_t i = 0; i < replaced->attributes.count; i++)
		if (expr_is(replaced->attributes.items[i], "cleanup"))
			claims[resource->index] = call;
}

static bool assign_cleanups(struct compiler *c)
{
	const struct call **claims = arena_new(&c->scratch, const struct call *, c->resources->len);

	for (unsigned i = 0; i < c->calls->len; i++) {
		const struct call *call = c->calls->pdata[i];

		if (!call->cleanup || call->holder->aside || call->holder->decl->replaced)
			continue;
		if (!claim_cleanup(c, call, claims) && !holder_recover(c, call->holder))
			return false;
	}
	for (unsigned i = 0; i < c->calls->len; i++) {
		const struct call *call = c->calls->pdata[i];

		if (!call->holder->aside)
			inherit_cleanup(call, claims);
	}
	/* A parent is always listed before its children. */
	for (unsigned i = 0; i < c->resources->len; i++) {
		struct resource *resource = c->resources->pdata[i];

		if (claims[i])
			resource->cleanup = claims[i]->syscall;
		else if (resource->parent)
			resource->cleanup = resource->parent->cleanup;
	}
	return true;
}

bool effects_derive(struct compiler *c)
{
	if (!survey_calls(c))
		return false;
	inherit_effects(c);
	return assign_cleanups(c);
}
