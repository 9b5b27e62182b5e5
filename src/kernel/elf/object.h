/* Reads the sections and symbols of a vmlinux or a module. */
#pragma once
#include <gelf.h>
#include <glib.h>
#include <stdbool.h>

struct object;
typedef struct object Object;

/* What the compiler calls at each of KCOV's points. */
#define OBJECT_KCOV_HOOK "__sanitizer_cov_trace_pc"

/* Whether a symbol only marks the padding before a function. */
static inline bool object_names_padding(const char *name)
{
	return g_str_has_prefix(name, "__pfx_") || g_str_has_prefix(name, "__cfi_");
}

struct object_section {
	const char *name;
	const char *data; /* NULL if it takes no room in the file */
	uint64_t address, size;
	bool is_code, is_compressed;
};

struct object_symbol {
	const char *name;
	uint64_t value, size;
	size_t section;
};

/* NULL unless @bytes is an ELF file of our architecture. Strings and data below live as long. */
struct object *object_new(GBytes *bytes);
struct object *object_map(int fd);       /* the same for a file, which may then be closed */
void object_free(struct object *object); /* accepts NULL */

GBytes *object_bytes(const struct object *object); /* borrowed */

/* Each is false past the last index. */
bool object_section(const struct object *object, size_t index, struct object_section *section);
bool object_symbol(const struct object *object, size_t index, struct object_symbol *symbol);

/* False unless there is a section of this name, with data. */
bool object_find_section(const struct object *object, const char *name,
			 struct object_section *section);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Object, object_free)
