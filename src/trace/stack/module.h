/*
 * An executable or a library of a traced process. Its file is opened when it is first seen, since
 * it may be gone by the time of the report, and is read only if a stack is unwound.
 */
#pragma once
#include "trace/stack/locate.h"

#include <glib.h>
#include <stdbool.h>

struct module;

/* Code in a process's memory. */
struct mapping {
	uint64_t start, end, offset;
	struct module *module; /* NULL if it is no file's, as a JIT compiler's code is */
};

/* Those that a tracer has seen. */
struct modules;

struct modules *modules_new(void);
void modules_free(struct modules *modules);

/* Borrowed. A file that cannot be opened is a module too, with only a name. */
struct module *modules_find(struct modules *modules, const struct mapped_file *file);

struct module *module_ref(struct module *module); /* these two accept NULL */
void module_unref(struct module *module);

/* The address that the byte at @offset of its file was linked at; @offset if that is unknown. */
uint64_t module_address(struct module *module, uint64_t offset);

/*
 * An array of struct frame, which the module owns: the function with the instruction that ends at
 * the linked address @after, and before it those that were inlined there.
 */
const GArray *module_frames(struct module *module, uint64_t after);

/* Adds it to a session from symbols_begin(), @bias above where it was linked, if it can be read. */
struct Dwfl;
bool module_report(struct module *module, struct Dwfl *session, uint64_t bias);
