/* Places the fields of structs and unions as gcc does on a little-endian Linux target. */
#pragma once
#include "catalog/core/compiler.h"

struct slot {
	struct field field;
	struct type *type; /* the field's; a bitfield's size and offset are written to it */
	struct position position;
	bool is_aligned_u64; /* it starts on 8 bytes for the 32-bit entry too */
	size_t offset;       /* for the use of layout.c */
};

struct layout {
	struct position position;
	struct slot *slots;
	size_t count;

	/* The attributes; 0 where there is none. */
	bool packed, varlen;
	size_t align, size;
};

/* Both set the fields, size and alignment of @type. */
bool layout_struct(struct compiler *c, const struct layout *layout, struct type *type);
bool layout_union(struct compiler *c, const struct layout *layout, struct type *type);

/* Fails if @size is over the limit for one type. */
bool layout_check_size(struct compiler *c, struct position position, uint64_t size);
