/* The default value of each type. The text form leaves it out, and the minimiser tries it. */
#include "prog/core/arg.h"
#include "prog/core/conditions.h"
#include "prog/core/layout.h"
#include "prog/core/lengths.h"

#include <string.h>

#define DEFAULT_FILE "./file0"

/* Ends a type that points to itself. */
#define MAX_POINTERS_DEEP 6

static bool is_null_by_default(const struct arg *arg)
{
	return arg->type->optional || arg->dir == DIR_OUT;
}

static void set_default_buffer(struct prog *prog, struct arg *arg)
{
	const struct type *type = arg->type;

	if (type->buffer.count) {
		const struct bytes *first = &type->buffer.values[0];

		arg_set_bytes(prog, arg, first->data, first->size,
			      type->varlen ? first->size : type->size);
	} else if (type->buffer.kind == BUFFER_FILENAME) {
		arg_set_text(prog, arg, DEFAULT_FILE, strlen(DEFAULT_FILE));
	} else {
		arg_set_text(prog, arg, "", 0);
	}
}

static void set_default(struct prog *prog, struct arg *arg, unsigned pointers_deep)
{
	const struct type *type = arg->type;

	switch (type->kind) {
	case TYPE_VMA:
		arg->value = WIRE_MAPPING_OFFSET;
		arg->size = type_fewest(type) * WIRE_PAGE_SIZE;
		if (is_null_by_default(arg))
			arg_set_special(arg, 0);
		break;
	case TYPE_PTR:
		if (is_null_by_default(arg) || ++pointers_deep > MAX_POINTERS_DEEP)
			arg_set_special(arg, 0);
		else
			arg_make_pointee(prog, arg);
		break;
	case TYPE_BUFFER:
		set_default_buffer(prog, arg);
		break;
	case TYPE_ARRAY:
		arg_make_elements(prog, arg, type_fewest(type));
		break;
	case TYPE_STRUCT:
		arg_make_fields(prog, arg);
		break;
	case TYPE_UNION:
		arg_make_option(prog, arg, type_default_option(type));
		arg->automatic = type->record.conditional;
		break;
	default:
		arg->value = type_default(type);
	}
	for (size_t i = 0; i < arg->count; i++)
		set_default(prog, &arg->children[i], pointers_deep);
}

void arg_set_default(struct prog *prog, struct arg *arg)
{
	set_default(prog, arg, 0);
}

void arg_mark_lengths(struct arg *arg)
{
	arg->automatic |= arg->type->kind == TYPE_LEN;
	for (size_t i = 0; i < arg->count; i++)
		arg_mark_lengths(&arg->children[i]);
}

static bool is_blank_buffer(const struct arg *arg)
{
	bool is_text = arg->type->buffer.kind != BUFFER_BLOB;

	if (arg->size != type_fewest(arg->type) || (is_text && (arg->data || arg->type->varlen)))
		return false;
	for (size_t i = 0; arg->data && i < arg->size; i++) {
		if (arg->data[i])
			return false;
	}
	return true;
}

bool arg_is_blank(const struct arg *arg)
{
	const struct type *type = arg->type;

	if (type_is_number(type))
		return !arg->uses && arg->value == type_default(type);
	if (type->kind == TYPE_PTR || type->kind == TYPE_VMA)
		return is_null_by_default(arg) && arg->special && !arg->value;
	if (type->kind == TYPE_BUFFER)
		return is_blank_buffer(arg);
	/* The default of a conditional field depends on the rest of the call. */
	if (type_is_conditional_field(type) ||
	    (type->kind == TYPE_ARRAY ? arg->count != type_fewest(type)
				      : arg->value != type_default_option(type)))
		return false;
	for (size_t i = 0; i < arg->count; i++) {
		if (!arg_is_blank(&arg->children[i]))
			return false;
	}
	return true;
}

struct prog *prog_new_default(const struct syscall *syscall)
{
	struct prog *prog = prog_new();
	struct call *call = call_new(prog, syscall);

	for (size_t i = 0; i < syscall->arg_count; i++) {
		arg_set_default(prog, &call->args[i]);
		if (call->args[i].type->kind == TYPE_PROC)
			arg_set_number(&call->args[i], 0); /* the default is not the worker's own */
	}
	conditions_fix(prog, call);
	lengths_fix(call);
	prog_insert(prog, 0, call);
	layout_finish(prog);
	return prog;
}
