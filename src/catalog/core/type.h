/* Compiled types, resources and calls. The catalog owns them, and they never change. */
#pragma once
#include "catalog/core/condition.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The entry that calls are made through, and so the size of a pointer. */
enum arch {
	ARCH_64,
	ARCH_32,
};

enum dir {
	DIR_IN,
	DIR_OUT,
	DIR_INOUT,
	DIR_INHERIT, /* on a field: as the pointer that leads to it */
};

enum type_kind {
	TYPE_INT,
	TYPE_CONST,
	TYPE_FLAGS,
	TYPE_LEN, /* len, bytesize, bytesizeN, bitsize and offsetof */
	TYPE_PROC,
	TYPE_CSUM,
	TYPE_RESOURCE,
	TYPE_VMA,
	TYPE_PTR,
	TYPE_BUFFER, /* strings, file names, void, and every array of plain int8 */
	TYPE_ARRAY,
	TYPE_STRUCT,
	TYPE_UNION,
};

/* How a number lies in memory. With fmt[], the type's size is that of the text: 20, 18 or 23. */
enum int_format {
	FORMAT_NATIVE,
	FORMAT_BIG_ENDIAN,
	FORMAT_DECIMAL,
	FORMAT_HEX,
	FORMAT_OCTAL,
};

enum buffer_kind {
	BUFFER_BLOB,   /* also text[], compressed_image and void */
	BUFFER_STRING, /* also glob[] and modalias[], with no values */
	BUFFER_FILENAME,
};

enum len_kind {
	LEN_ELEMENTS, /* of an array; for anything else, bytes */
	LEN_SIZE,     /* in units of @unit_bits */
	LEN_OFFSET,   /* in bytes, within the struct that holds the target */
};

struct syscall;

/* A kind of value that one call makes and another takes, such as a descriptor. */
struct resource {
	const char *name;
	size_t index;                  /* in catalog_resource() */
	const struct resource *parent; /* a sock is an fd; NULL at the top */
	const uint64_t *values;        /* special values, inherited too; the first is the default */
	size_t value_count;            /* at least 1 */
	const struct syscall *cleanup; /* the `cleanup` call for it or an ancestor, or NULL */
};

struct bytes {
	const char *data;
	size_t size;
};

struct field {
	const char *name;
	const struct type *type;
	enum dir dir;
	bool overlay; /* out_overlay: this field and the later ones start again at offset 0 */
	const struct field_condition
		*condition; /* under which a union may take this option; or NULL */
};

struct type {
	enum type_kind kind;
	const char *name; /* of a struct or union, without template arguments; else as written */
	bool optional;    /* `opt` */

	/*
	 * Bytes in memory; 0 if @varlen. In a run of bitfields that share a unit, every member
	 * but the last has size 0, so a field's offset is always the sum of the sizes before it.
	 * In a packed struct, a bitfield's last bits may lie in the first byte of the next run.
	 */
	size_t size;
	bool varlen;
	size_t align;

	/* For numbers: TYPE_INT to TYPE_RESOURCE. */
	enum int_format format;
	unsigned unit_size;  /* bytes of the underlying integer, even in a bitfield or fmt[] */
	unsigned bit_length; /* 0 unless a bitfield */
	unsigned bit_offset; /* of its lowest bit, from the field's offset; below 64 */

	/* int[min:max], plus[], and the counts of an array, a buffer's bytes or a vma's pages. */
	bool ranged;
	uint64_t min, max; /* an int's may be negative, in two's complement */

	union {
		uint64_t step; /* TYPE_INT: int[min:max, step]; else 1 */
		struct {
			uint64_t value;
			bool padding; /* put in by the compiler; the text form leaves it out */
		} constant;
		struct {
			const uint64_t *values;
			size_t count; /* at least 1 */
			bool bitmask; /* no two values share a bit */
			bool is_open; /* likely[]: other values are tried as for an int */
		} flags;
		struct {
			enum len_kind kind;
			unsigned unit_bits;
			/* As written: a sibling, "parent", "syscall" or an enclosing struct. */
			const char *const *path;
			size_t depth;
		} len;
		struct {
			uint64_t start, per_worker;
		} proc;
		struct {
			const char *target;
			bool pseudo;
			uint64_t protocol;
		} csum;
		const struct resource *resource;
		struct {
			const struct type *to;
			enum dir dir;
		} ptr;
		struct {
			enum buffer_kind kind;
			bool no_nul;
			bool is_image;              /* compressed_image */
			const struct bytes *values; /* with their NUL and padding */
			size_t count;
			const char *glob;     /* of the guest's paths; or NULL */
			const char *modalias; /* a pattern of the guest's drivers; or NULL */
		} buffer;
		const struct type *element; /* TYPE_ARRAY */
		struct {
			/*
			 * A struct lists its padding as fields. Padding is a TYPE_CONST of 0, of
			 * any size. A value is filled with zeros up to the type's size or, for
			 * a varlen struct, to a multiple of @align.
			 */
			const struct field *fields;
			size_t count;
			bool conditional; /* a union in which some option has a condition */

			/*
			 * The union stands for a conditional field of a struct. It takes its first
			 * option, "value", exactly if the condition holds, and otherwise "void".
			 * Paths do not see it.
			 */
			bool is_field;
		} record; /* TYPE_STRUCT and TYPE_UNION */
	};
};

/* What a call may return when it succeeds. */
struct returns {
	enum returns_kind {
		RETURNS_ANY,
		RETURNS_RANGE,    /* from @least to @most */
		RETURNS_ARGUMENT, /* from 0 to the value of the argument at index @arg */
		RETURNS_OPAQUE,   /* `ignore_return`: even a value that looks like an error */
	} kind;
	int64_t least, most;
	size_t arg;
};

#define RELEASES_ANY (1u << 15)

struct syscall {
	const char *name;      /* ioctl$FIONREAD */
	const char *call_name; /* ioctl */
	size_t index;          /* in catalog_syscall() */
	enum arch arch;
	uint32_t number; /* of the system call that it is, or that a pseudo-call stands for */
	unsigned pseudo; /* its row in guest/pseudo/calls.inc, from 1; 0 for a system call */
	bool does_more;  /* a pseudo-call, than the system call that it stands for could */
	const char *pseudo_name; /* in that row */
	const struct field *args;
	size_t arg_count;       /* at most 6, or 9 for a pseudo-call */
	const struct type *ret; /* a TYPE_RESOURCE, or NULL */

	/* Resources anywhere in its arguments or result, each once. `opt` ones are not needs. */
	const struct resource *const *needs, *const *makes;
	size_t need_count, make_count;

	const char *const *groups, *const *modules; /* each ends with NULL */
	const char *glob;                           /* of a path among its arguments; or NULL */
	bool takes_modalias;
	unsigned leaves;  /* enum wire_leaves */
	bool no_generate; /* or `disabled` or `snapshot`: only a given program runs it */
	bool no_minimize;
	bool has_conditions;   /* anywhere in its arguments */
	bool no_ack;           /* what it sends on a netlink socket is not for the kernel */
	unsigned netlink_send; /* enum wire_send */
	bool from_user;        /* and not from the built-in descriptions */
	bool forks;            /* it returns in a child too, which sleeps for @child_ms and ends */
	unsigned child_ms;
	unsigned timeout_ms; /* for which it may block */
	bool remote_cover;   /* much of its work is done outside the call */

	/* For the oracles. */
	struct returns returns;
	bool sentinel, privileged;
	bool damages_disk; /* by rights, so that fsck may then find a fault */
	bool loose_sizes;  /* the kernel may rightly write past its output buffers */
	bool writes_later; /* to the memory that it was given, after it has returned */
	/* A bit for each argument whose number it frees or gives to another, or RELEASES_ANY. */
	unsigned releases;
};

static inline uint64_t round_up(uint64_t value, uint64_t unit)
{
	return unit > 1 ? (value + unit - 1) / unit * unit : value;
}

static inline bool type_is_number(const struct type *type)
{
	return type->kind <= TYPE_RESOURCE;
}

static inline bool type_is_conditional(const struct type *type)
{
	return type->kind == TYPE_UNION && type->record.conditional;
}

static inline bool type_is_conditional_field(const struct type *type)
{
	return type->kind == TYPE_UNION && type->record.is_field;
}

/* What pointers and conditional fields lead to; any other type is left as it is. */
static inline const struct type *type_unwrap(const struct type *type)
{
	while (type->kind == TYPE_PTR || type_is_conditional_field(type))
		type = type->kind == TYPE_PTR ? type->ptr.to : type->record.fields[0].type;
	return type;
}

/* Of a number: how many bits it holds, and those bits. */
static inline unsigned type_bits(const struct type *type)
{
	unsigned bits = type->bit_length ? type->bit_length : type->unit_size * 8;

	return bits && bits < 64 ? bits : 64;
}

static inline uint64_t type_mask(const struct type *type)
{
	return UINT64_MAX >> (64 - type_bits(type));
}

static inline const struct resource *resource_root(const struct resource *kind)
{
	while (kind->parent)
		kind = kind->parent;
	return kind;
}

static inline bool resource_is_descriptor(const struct resource *kind)
{
	return !strcmp(resource_root(kind)->name, "fd");
}

/* Whether a @kind can stand where a @wanted is asked for: it is one, or descends from one. */
static inline bool resource_is(const struct resource *kind, const struct resource *wanted)
{
	while (kind && kind != wanted)
		kind = kind->parent;
	return kind;
}
