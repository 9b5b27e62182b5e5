#include "prog/import/convert.h"

#include "prog/core/arg.h"
#include "prog/core/conditions.h"
#include "prog/core/layout.h"
#include "prog/core/lengths.h"
#include "prog/core/results.h"

/* Whether it is the user's, and for one kind of descriptor and not for any. */
static bool takes_own_kind(const struct syscall *syscall)
{
	return syscall->from_user && syscall->arg_count &&
	       syscall->args->type->kind == TYPE_RESOURCE &&
	       !g_str_equal(syscall->args->type->resource->name, "fd");
}

/* Whether @syscall is a variant for just the constants that @call has, on that @kind. */
static bool is_variant_for(const struct syscall *syscall, const struct call *call,
			   const struct resource *kind)
{
	bool has_constant = false;

	if (!takes_own_kind(syscall) || syscall->arg_count != call->syscall->arg_count ||
	    !g_str_equal(syscall->call_name, call->syscall->call_name) ||
	    !g_str_equal(syscall->args->type->resource->name, kind->name))
		return false;
	for (size_t i = 1; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;

		if (type->kind != TYPE_CONST)
			continue;
		if (!type_is_number(call->args[i].type) ||
		    type->constant.value != call->args[i].value)
			return false;
		has_constant = true;
	}
	return has_constant;
}

/* A call that is gone, and took any descriptor, goes by the kind that it was given. */
static const struct syscall *find_syscall(const struct call *call, const struct result *results,
					  const struct catalog *catalog)
{
	const struct syscall *same = catalog_find(catalog, call->syscall->name);
	const bool is_given = !same && call->syscall->arg_count && call->args->uses;
	const struct resource *kind = takes_own_kind(call->syscall) ? call->args->type->resource
				      : is_given ? results[call->args->uses].resource
						 : NULL;

	if (!kind || (same && is_variant_for(same, call, kind)))
		return same;
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++)
		if (is_variant_for(catalog_syscall(catalog, i), call, kind))
			return catalog_syscall(catalog, i);
	return same;
}

/* The number, pointer, union or buffer that starts at @offset of @arg; or NULL. */
static const struct arg *part_at(const struct arg *arg, uint64_t offset)
{
	if (arg->type->kind != TYPE_STRUCT && arg->type->kind != TYPE_ARRAY)
		return offset ? NULL : arg;
	for (size_t i = 0; i < arg->count; i++) {
		const uint64_t size = arg_size(&arg->children[i]);

		if (offset < size)
			return part_at(&arg->children[i], offset);
		offset -= size;
	}
	return NULL;
}

static void convert_arg(struct prog *prog, struct arg *to, const struct arg *from);

/* Fills @to from what is at @offset of the @whole old value. */
static void convert_by_offset(struct prog *prog, struct arg *to, const struct arg *whole,
			      uint64_t offset)
{
	if (to->type->kind != TYPE_STRUCT && to->type->kind != TYPE_ARRAY) {
		const struct arg *from = part_at(whole, offset);

		if (from)
			convert_arg(prog, to, from);
		return;
	}
	for (size_t i = 0; i < to->count; i++) {
		convert_by_offset(prog, &to->children[i], whole, offset);
		offset += arg_size(&to->children[i]);
	}
}

/* Where the type is still the same, this also carries bitfields, which share their offsets. */
static bool has_same_fields(const struct arg *to, const struct arg *from)
{
	if (from->type->kind != TYPE_STRUCT || to->count != from->count)
		return false;
	for (size_t i = 0; i < to->count; i++)
		if (to->children[i].type->size != from->children[i].type->size)
			return false;
	return true;
}

static void set_default(struct prog *prog, struct arg *arg)
{
	arg_set_default(prog, arg);
	arg_mark_lengths(arg);
}

static void convert_children(struct prog *prog, struct arg *to, const struct arg *from)
{
	for (size_t i = 0; i < to->count; i++) {
		if (to->type->kind != TYPE_STRUCT)
			set_default(prog, &to->children[i]);
		if (i < from->count)
			convert_arg(prog, &to->children[i], &from->children[i]);
	}
}

static void convert_number(struct arg *to, const struct arg *from)
{
	if (!type_is_number(from->type) || to->type->kind == TYPE_CONST)
		return;
	to->value = type_bits(to->type) < type_bits(from->type) ? from->value & type_mask(to->type)
								: from->value;
	to->uses = from->uses;
	to->addend = from->addend;
	to->divisor = from->divisor;
	if (to->defines && from->defines)
		to->defines = from->defines;
	/* A length that was wrong on purpose stays so. */
	to->automatic &= from->type->kind != TYPE_LEN;
}

/* @to has its default, which stays where @from is of no use. */
static void convert_arg(struct prog *prog, struct arg *to, const struct arg *from)
{
	const struct type *type = to->type;
	const bool is_alike = type->kind == from->type->kind;

	if (type_is_number(type)) {
		convert_number(to, part_at(from, 0) ?: from);
	} else if (is_alike && (type->kind == TYPE_VMA || from->special)) {
		*to = (struct arg){ type, from->value, .size = from->size, .dir = to->dir,
				    .special = from->special };
	} else if (is_alike && type->kind == TYPE_PTR) {
		arg_make_pointee(prog, to);
		to->value = from->value;
		to->automatic = false;
		convert_children(prog, to, from);
	} else if (is_alike && type->kind == TYPE_BUFFER) {
		arg_set_bytes(prog, to, from->data, from->data ? from->size : 0,
			      type->varlen ? from->size : type->size);
	} else if (is_alike && type->kind == TYPE_UNION && from->value < type->record.count) {
		arg_make_option(prog, to, from->value);
		to->automatic = false;
		convert_children(prog, to, from);
	} else if (is_alike && type->kind == TYPE_ARRAY) {
		arg_make_elements(prog, to, CLAMP(from->count, type_fewest(type), type_most(type)));
		convert_children(prog, to, from);
	} else if (type->kind == TYPE_STRUCT && has_same_fields(to, from)) {
		convert_children(prog, to, from);
	} else if (type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY) {
		convert_by_offset(prog, to, from, 0);
	}
}

struct call *call_convert(struct prog *prog, const struct call *from, const struct syscall *syscall)
{
	struct call *call = call_new(prog, syscall);

	*call = (struct call){ syscall,     call->args,  from->defines,      from->fail_nth,
			       from->rerun, from->async, from->unprivileged, from->hold };
	for (size_t i = 0; i < syscall->arg_count; i++) {
		set_default(prog, &call->args[i]);
		if (i < from->syscall->arg_count)
			convert_arg(prog, &call->args[i], &from->args[i]);
	}
	conditions_fix(prog, call);
	lengths_fix_automatic(call);
	return call;
}

struct prog *prog_convert(const struct prog *prog, const struct catalog *catalog)
{
	g_autoptr(Prog) converted = prog_new();
	g_autofree struct result *results = results_list(prog);

	converted->id_limit = prog->id_limit;
	for (size_t i = 0; i < prog->length; i++) {
		const struct syscall *syscall = find_syscall(prog->calls[i], results, catalog);

		if (syscall)
			prog_insert(converted, converted->length,
				    call_convert(converted, prog->calls[i], syscall));
	}
	if (!converted->length)
		return NULL;
	layout_finish(converted);
	return g_steal_pointer(&converted);
}
