/* The driver's own structs, from its BTF or DWARF. They only give names to what was learned. */
#pragma once
#include "kernel/modules/module.h"

#define C_STRUCT_MAX_SIZE 320 /* bytes; members past that get no name */

struct c_struct {
	const char *name;
	const char *members[C_STRUCT_MAX_SIZE]; /* by the offset where each starts; or NULL */
};

/* What a struct has to be like. */
struct c_struct_query {
	unsigned size;
	const char *function;   /* of the driver, that the call enters */
	const GArray *pointers; /* of unsigned: their offsets */
};

struct c_structs;

/* Of the @modules that are in @names, or with no names of the kernel. It may know none. */
struct c_structs *c_structs_new(const struct kernel *kernel, const GPtrArray *modules,
				const char *const *names);
void c_structs_free(struct c_structs *structs); /* accepts NULL */

/*
 * The one that the function takes, or else the only one of the driver's that fits. NULL if there is
 * none. It lives as long as @structs.
 */
const struct c_struct *c_structs_find(struct c_structs *structs,
				      const struct c_struct_query *query);
