/* The kernel or a module that a campaign measured, found again, with its functions and DWARF. */
#pragma once
#include "kernel/elf/dwarf.h"
#include "report/coverage/reach.h"
#include "store/store.h"

struct binary;

struct binary_function {
	uint64_t address; /* as in kernel/elf/dwarf.h */
	uint32_t size;
	const char *name;
	const uint8_t *code;
	GArray *blocks;              /* of uint32_t offsets, or NULL */
	uint8_t *reach;              /* made at first use */
	bool is_listed, is_in_stack; /* for the caller */
};

/*
 * Fails unless it is the very same file and has DWARF, with a message that says what to do. A
 * @path that is not NULL is where to look instead.
 */
struct binary *binary_open(const struct store_binary *stored, const char *path, bool by_kcov,
			   GError **err);
void binary_free(struct binary *binary); /* accepts NULL */

const char *binary_image(const struct binary *binary); /* its path, or NULL for a module */
struct debuginfo *binary_debuginfo(const struct binary *binary);

/* A module needs its sections before its blocks. */
void binary_add_section(struct binary *binary, const struct store_section *section);

/* The address of @location, or 0 if it is not in this binary. */
uint64_t binary_address(const struct binary *binary, uint32_t location);

/* The function that now has the block at @location, or NULL. @address gets a place within it. */
struct binary_function *binary_add_block(struct binary *binary, uint32_t location,
					 uint64_t *address);

/* NULL in padding, and in code that is gone before fuzzing starts. */
struct binary_function *binary_function_at(const struct binary *binary, uint64_t address);

/* Call it once all blocks are added. */
enum reach binary_reach(const struct binary *binary, struct binary_function *function,
			uint64_t address);
