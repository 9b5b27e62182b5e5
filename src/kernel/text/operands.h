/* The constants that the kernel's code compares with, read from the blocks that a call ran. */
#pragma once
#include "kernel/text/textmap.h"

struct operands;

struct operand {
	uint64_t value;
	unsigned size; /* in bytes */
};

/* Borrows all. @elf is the kernel's, or NULL. @by_points says that blocks are those of KCOV. */
struct operands *operands_new(const struct object *elf, const GPtrArray *modules,
			      const struct textmap *map, bool by_points);
void operands_free(struct operands *operands); /* accepts NULL */

/* Appends, as struct operand, every constant that the @size bytes at @location compare with. */
void operands_of_code(const struct operands *operands, uint32_t location, uint32_t size,
		      GArray *found);

/* Fills up to @most of @found from the block that starts at @location. Returns how many. */
size_t operands_of_block(const struct operands *operands, uint32_t location, struct operand *found,
			 size_t most);
