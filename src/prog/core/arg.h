/* Builds and measures the arguments of tree.h. */
#pragma once
#include "prog/core/tree.h"

static inline bool type_is_padding(const struct type *type)
{
	return type->kind == TYPE_CONST && type->constant.padding;
}

static inline bool type_is_buffer(const struct type *type, enum buffer_kind kind)
{
	return type->kind == TYPE_BUFFER && type->buffer.kind == kind;
}

/* Whether it is text that ends with a NUL. */
static inline bool type_is_terminated(const struct type *type)
{
	return type->kind == TYPE_BUFFER && type->buffer.kind != BUFFER_BLOB &&
	       !type->buffer.no_nul;
}

/* Of a number: its default, and whether an int's range allows @value. */
uint64_t type_default(const struct type *type);
bool type_allows(const struct type *type, uint64_t value);

/* Of a union. If it has conditions, this is the last, which needs none. */
static inline size_t type_default_option(const struct type *type)
{
	return type->record.conditional ? type->record.count - 1 : 0;
}

/* Of flags: whether they are meant to be combined, and whether @value is one or a combination. */
bool type_flags_combine(const struct type *type);
bool type_allows_flags(const struct type *type, uint64_t value);

/* Whether @buffer, which has data, is one of the strings of @type. */
bool type_lists_bytes(const struct type *type, const struct arg *buffer);

/* The fewest and most elements of an array, bytes of a buffer or pages of a vma. */
uint64_t type_fewest(const struct type *type);
uint64_t type_most(const struct type *type);

/* Makes @arg an empty value of @type. */
void arg_init(struct prog *prog, struct arg *arg, const struct type *type, enum dir dir);

/*
 * These give @arg new, empty children, for the caller to fill. An array or struct gets none if
 * @prog is exhausted.
 */
void arg_make_pointee(struct prog *prog, struct arg *pointer); /* at an automatic address */
void arg_make_option(struct prog *prog, struct arg *arg, size_t option);
void arg_make_fields(struct prog *prog, struct arg *arg);
void arg_make_elements(struct prog *prog, struct arg *array, uint64_t count);

void arg_remove_element(struct arg *array, size_t index);

/* Makes a pointer or vma lead nowhere. */
void arg_set_special(struct arg *arg, uint64_t address);

/* Sets a number, in place of any result that it used. */
void arg_set_number(struct arg *arg, uint64_t value);

/* Makes a buffer @size bytes long: as much of @data as fits, then zeros. */
void arg_set_bytes(struct prog *prog, struct arg *buffer, const void *data, size_t data_size,
		   uint64_t size);

/* The same for a string or file name: adds its NUL, and pads or cuts it to suit the type. */
void arg_set_text(struct prog *prog, struct arg *buffer, const char *text, size_t length);

/*
 * Fills an empty @arg with the default value of its type. Lengths are 0, and pointers have an
 * automatic address unless they are optional. A union with conditions is automatic too.
 */
void arg_set_default(struct prog *prog, struct arg *arg);

/* Marks every length in @arg as automatic. */
void arg_mark_lengths(struct arg *arg);

/* Whether arg_set_default() gives just this, and it holds no text and no address. */
bool arg_is_blank(const struct arg *arg);

/* A deep copy in @prog's memory, with the same result ids. */
void arg_copy(struct prog *prog, struct arg *to, const struct arg *from);

/* What is passed as the call's argument @index: that argument or, for a union, its option. */
static inline const struct arg *arg_in_register(const struct call *call, size_t index)
{
	const struct arg *arg = &call->args[index];

	return arg->type->kind == TYPE_UNION ? arg->children : arg;
}

static inline bool arg_has_pointee(const struct arg *arg)
{
	return arg->type->kind == TYPE_PTR && arg->count;
}

/* Bytes in memory, without what its pointers lead to. */
uint64_t arg_size(const struct arg *arg);

/* Where a field starts in its struct. */
uint64_t arg_field_offset(const struct arg *record, size_t index);

/* Whether any of its own bytes are for the kernel to read. */
bool arg_has_input(const struct arg *arg);

/* Whether any are for it to write. */
bool arg_has_output(const struct arg *arg);
