#include "catalog/calls/effects.h"

#include "catalog/calls/call.h"
#include "catalog/calls/inherit.h"
#include "catalog/calls/netlink.h"
#include "wire/program.h"

#include <sys/ioctl.h>

/* A type that a call reaches, and how. */
struct node {
	const struct type *type;
	enum dir dir;
	bool optional;
};

struct resource_set {
	GPtrArray *members;
	unsigned *walk; /* by index: the last walk that added the resource */
};

struct scan {
	struct compiler *c;
	GArray *queue; /* struct node; no recursion, since opt pointers nest without limit */
	struct resource_set needs, makes;
	bool has_length, has_output_of_any_size; /* the call at hand */
};

static void add_resource(const struct scan *scan, const struct resource_set *set,
			 const struct resource *resource)
{
	if (set->walk[resource->index] != scan->c->walks)
		g_ptr_array_add(set->members, (void *)resource);
	set->walk[resource->index] = scan->c->walks;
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

static void enqueue(struct scan *scan, const struct type *type, enum dir dir, bool optional)
{
	struct node node = { type, dir, optional || type->optional };

	g_array_append_val(scan->queue, node);
}

static void scan_node(struct scan *scan, struct node node, struct syscall *syscall)
{
	const struct type *type = node.type;

	scan->has_length |= type->kind == TYPE_LEN;
	scan->has_output_of_any_size |= (type->kind == TYPE_BUFFER || type->kind == TYPE_ARRAY) &&
					type->varlen && !type->min && node.dir != DIR_IN;
	switch (type->kind) {
	case TYPE_RESOURCE:
		if (node.dir != DIR_OUT && !node.optional)
			add_resource(scan, &scan->needs, type->resource);
		if (node.dir != DIR_IN)
			add_resource(scan, &scan->makes, type->resource);
		break;
	case TYPE_VMA:
		syscall->leaves |= WIRE_LEAVES_MAPPINGS;
		break;
	case TYPE_BUFFER:
		if (type->buffer.kind == BUFFER_FILENAME)
			syscall->leaves |= WIRE_LEAVES_FILES;
		if (type->buffer.glob && node.dir != DIR_OUT)
			syscall->glob = type->buffer.glob;
		syscall->takes_modalias |= type->buffer.modalias != NULL;
		break;
	case TYPE_PTR:
		enqueue(scan, type->ptr.to, type->ptr.dir, node.optional);
		break;
	case TYPE_ARRAY:
		enqueue(scan, type->element, node.dir, node.optional);
		break;
	case TYPE_STRUCT:
	case TYPE_UNION:
		if (!composite_visit(scan->c, composite_of(type), node.dir * 2 + node.optional))
			break;
		syscall->loose_sizes |= composite_of(type)->decl->position.source->loose_sizes;
		syscall->has_conditions |= type->record.conditional;
		for (size_t i = 0; i < type->record.count; i++) {
			const struct field *field = &type->record.fields[i];

			enqueue(scan, field->type,
				field->dir == DIR_INHERIT ? node.dir : field->dir,
				node.optional || field->condition);
		}
		break;
	default:
		break;
	}
}

/* Some of the kernel, such as FUSE, copies out as many bytes as an ioctl's command says. */
static bool is_short_ioctl(const struct syscall *syscall)
{
	if (!g_str_equal(syscall->call_name, "ioctl") || syscall->arg_count < 3 ||
	    syscall->args[1].type->kind != TYPE_CONST || syscall->args[2].type->kind != TYPE_PTR)
		return false;

	uint32_t command = syscall->args[1].type->constant.value;
	const struct type *to = syscall->args[2].type->ptr.to;

	if (to->varlen && to->kind != TYPE_BUFFER)
		return false;
	return _IOC_DIR(command) & _IOC_READ &&
	       _IOC_SIZE(command) > (to->varlen ? to->min : to->size);
}

static bool scan_call(struct scan *scan, const struct call *call)
{
	struct syscall *syscall = call->syscall;
	struct compiler *c = scan->c;

	c->walks++;
	g_array_set_size(scan->queue, 0);
	scan->has_length = scan->has_output_of_any_size = false;
	if (syscall->ret)
		enqueue(scan, syscall->ret, DIR_OUT, false);
	enqueue(scan, &call->composite->type, DIR_IN, false);
	for (unsigned i = 0; i < scan->queue->len; i++)
		scan_node(scan, g_array_index(scan->queue, struct node, i), syscall);
	/* The kernel cannot keep to a size that it is not told. */
	syscall->loose_sizes |= scan->has_output_of_any_size && !scan->has_length;
	syscall->netlink_send = netlink_send_of(syscall);
	syscall->loose_sizes |= is_short_ioctl(syscall);
	syscall->needs = take_resources(c, &scan->needs, &syscall->need_count);
	syscall->makes = take_resources(c, &scan->makes, &syscall->make_count);
	return compiler_spend(c, call->composite->position, scan->queue->len);
}

static bool scan_calls(struct compiler *c)
{
	g_autoptr(GArray) queue = g_array_new(false, false, sizeof(struct node));
	g_autoptr(GPtrArray) needs = g_ptr_array_new();
	g_autoptr(GPtrArray) makes = g_ptr_array_new();
	struct scan scan = {
		.c = c,
		.queue = queue,
		.needs = { needs, arena_new(&c->scratch, unsigned, c->resources->len) },
		.makes = { makes, arena_new(&c->scratch, unsigned, c->resources->len) },
	};

	for (unsigned i = 0; i < c->calls->len; i++) {
		const struct call *call = c->calls->pdata[i];

		if (!call->composite->aside && !scan_call(&scan, call))
			return false;
	}
	return true;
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
	const struct decl *decl = call->composite->decl;
	struct position position = expr_position(call->cleanup);
	const struct resource *resource = released_by(call->syscall);

	if (!resource)
		return refuse(c, position,
			      "a cleanup call takes one resource, and otherwise consts");

	const struct call *other = claims[resource->index];
	if (!other)
		claims[resource->index] = call;
	else if (decl_is_builtin(other->composite->decl) == decl_is_builtin(decl))
		return refuse(c, position,
			      "\"%s\" already has the cleanup call %s at " POSITION_FORMAT
			      "; keep one of them",
			      resource->name, other->syscall->name,
			      POSITION_ARGS(other->composite->position));
	return true;
}

/* A user's call that replaces a built-in cleanup call becomes the cleanup call. */
static void inherit_cleanup(const struct call *call, const struct call **claims)
{
	const struct decl *replaced = call->composite->decl->replaces;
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

		if (!call->cleanup || call->composite->aside || call->composite->decl->replaced)
			continue;
		if (!claim_cleanup(c, call, claims) && !composite_recover(c, call->composite))
			return false;
	}
	for (unsigned i = 0; i < c->calls->len; i++) {
		const struct call *call = c->calls->pdata[i];

		if (!call->composite->aside)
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
	if (!scan_calls(c))
		return false;
	inherit_effects(c);
	return assign_cleanups(c);
}
