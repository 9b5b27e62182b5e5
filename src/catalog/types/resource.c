#include "catalog/types/resource.h"

#include "catalog/core/limits.h"
#include "catalog/parse/constant.h"
#include "catalog/types/typing.h"

/* With no special values of its own or from an ancestor, a resource has this one. */
static const uint64_t fallback_value;

static bool set_values(struct compiler *c, const struct decl *decl, struct resource *resource)
{
	const struct resource *parent = resource->parent;
	size_t count = parent && parent->values != &fallback_value ? parent->value_count : 0;
	uint64_t *values = arena_new(c->output, uint64_t, count + decl->values.count);

	for (size_t i = 0; i < count; i++)
		values[i] = parent->values[i];
	for (size_t i = 0; i < decl->values.count && !c->error; i++)
		if (constant_of_expr(c, decl->values.items[i], &values[count]))
			count++;
	resource->values = count ? values : &fallback_value;
	resource->value_count = MAX(count, 1);
	return !c->error && compiler_spend(c, decl->position, count);
}

static const void *compile(struct compiler *c, const struct decl *decl)
{
	struct site site = { .composite = composite_new(c, decl, decl->position) };
	const struct type *base = typing_compile(c, site, decl->type);

	if (!base)
		return NULL;
	if ((base->kind != TYPE_INT && base->kind != TYPE_RESOURCE) || base->ranged ||
	    base->bit_length || base->optional || base->format > FORMAT_BIG_ENDIAN)
		return refuse_null(c, expr_position(decl->type),
				   "the base of a resource is a plain integer or another resource");

	struct resource *resource = arena_new(c->output, struct resource, 1);
	resource->name = decl->name->text;
	resource->parent = base->kind == TYPE_RESOURCE ? base->resource : NULL;
	if (!set_values(c, decl, resource))
		return NULL;

	/* Those who walk up the ancestors count on a short way. */
	unsigned generations = 0;
	for (const struct resource *kind = resource; kind; kind = kind->parent)
		generations++;
	if (generations > MAX_NESTING)
		return refuse_null(c, decl->position,
				   "this resource has more ancestors than the limit of %u",
				   MAX_NESTING - 1);
	resource->index = c->resources->len;
	g_ptr_array_add(c->resources, resource);

	struct type *type = arena_copy(&c->scratch, base, sizeof(*base));
	type->kind = TYPE_RESOURCE;
	type->name = resource->name;
	type->resource = resource;
	return type;
}

struct type *resource_new_type(struct compiler *c, struct decl *decl, struct position use)
{
	const struct type *model = decl_compile_once(c, decl, use, compile);

	return model ? arena_copy(c->output, model, sizeof(*model)) : NULL;
}
