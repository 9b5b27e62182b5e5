/* The C types of a kernel or of one module, by name. Damaged BTF gives void, never a crash. */
#pragma once
#include "base/text/nearest.h"

#include <bpf/btf.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct types;

/* Never a typedef or a qualifier, and a declaration only if nothing defines it. */
struct type {
	const struct types *types;
	const struct btf_type *btf;
	const char *name; /* its own, else that of a typedef on the way to it, else "" */
	bool is_const;
};

struct type_member {
	const char *name;
	struct type type;
	uint64_t bit_offset;
	unsigned bit_count; /* 0 unless it is a bitfield */
};

enum types_space {
	TYPES_FUNCTION,
	TYPES_TAG,        /* struct, union or enum */
	TYPES_PLAIN,      /* typedef or integer */
	TYPES_ENUMERATOR, /* gives its enum */
	TYPES_SPACES,
};

enum types_found {
	TYPES_NONE,
	TYPES_ONE,
	TYPES_SEVERAL, /* that differ */
};

/* Takes @btf and @own_base (or NULL). A module's types borrow @kernel's, and fall back on them. */
struct types *types_new(struct btf *btf, struct btf *own_base, const struct types *kernel);
void types_free(struct types *types); /* accepts NULL */

/* A function gives its prototype, and only from the module itself. */
enum types_found types_find(const struct types *types, enum types_space space, const char *name,
			    struct type *type);
void types_offer(const struct types *types, enum types_space space, struct nearest *nearest);

/* Of struct type: the structs, unions and enums that it has itself, each name once. */
GArray *types_list_tags(const struct types *types);

/* The smallest struct whose name begins with @prefix, and that starts with the struct @inner. */
bool types_find_outer(const struct types *types, const char *prefix, struct type inner,
		      struct type *outer);

/* What an id or a name in @from's record stands for. */
struct type type_follow(struct type from, uint32_t id);
const char *type_string(struct type from, uint32_t offset);

uint64_t type_size(struct type type);
bool type_is_integer(struct type type); /* or an enum */
bool type_is_signed(struct type type);
bool type_is_from_module(struct type type); /* a named struct that the kernel does not have */
uint64_t type_enumerator(struct type type, size_t index, const char **name);

/* Of struct type_member, with those of anonymous members in their place. Empty for no struct. */
GArray *type_members(struct type type);

/* The struct that @type starts with, if any. */
bool type_first_embedded(struct type type, struct type *inner);
