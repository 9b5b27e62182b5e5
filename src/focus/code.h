/* The functions of a kernel and its modules, while a focus is being chosen among them. */
#pragma once
#include "kernel/elf/dwarf.h"
#include "kernel/text/textmap.h"

/* One for each stretch of code, so f.cold has its own. */
struct code_function {
	const char *name; /* without the compiler's suffix; equal names are one pointer */
	const char *module;
	uint32_t location, size;
	struct code_function *same_name; /* the next in a ring of all that have this name */
	unsigned weight;                 /* 0 outside the focus */
	bool is_implied;                 /* in the focus only as a part of its module */
	unsigned points;
	unsigned distance; /* over FOCUS_FARTHEST if there is none */
};

struct code_section {
	const char *name;
	uint32_t location, size;
	uint64_t address; /* in the DWARF; a module's is known after code_debuginfo() */
};

/* The kernel, or a module. */
struct code_binary {
	const char *module;          /* NULL for the kernel */
	const char *path;            /* of the boot image or the module */
	const struct object *object; /* NULL for a kernel without a vmlinux */
	GArray *sections;
	struct debuginfo *info;
	bool info_was_sought;
};

struct code {
	const struct kernel *kernel;
	const struct textmap *map;
	GStringChunk *names;
	struct code_function *functions; /* by location */
	size_t function_count;
	struct code_binary *binaries; /* the kernel is first */
	size_t binary_count;
	GPtrArray *notes;
};
typedef struct code Code;

/* The arguments must outlive the result. @modules may be NULL. */
struct code *code_new(const struct kernel *kernel, const GPtrArray *modules,
		      const struct textmap *map, GPtrArray *notes);
void code_free(struct code *code); /* accepts NULL */

G_GNUC_PRINTF(2, 3) void code_note(struct code *code, const char *format, ...);

/* Opened at first use. NULL if there is no DWARF. */
struct debuginfo *code_debuginfo(struct code_binary *binary);

/* Each is NULL outside the code that can be fuzzed. */
struct code_function *code_at(const struct code *code, uint32_t location);
struct code_function *code_at_address(const struct code *code, const struct code_binary *binary,
				      uint64_t address);

/*
 * Raises the weight of @function and of its other parts. Those have its name, and are in its module
 * or, if @binary is given, in its compile unit there.
 */
void code_choose(struct code_function *function, const struct code_binary *binary, unsigned weight);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Code, code_free)
