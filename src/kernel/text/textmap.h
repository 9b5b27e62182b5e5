/*
 * The code of a kernel and its modules, by location (see wire/edges.h). A module's locations
 * follow from its file and those before it in the list, never from where a guest loaded it.
 */
#pragma once
#include "kernel/modules/module.h"
#include "wire/edges.h"

struct textmap;
typedef struct textmap Textmap;

/* A section of a module's code, for the caller to look up in a guest. */
struct textmap_section {
	const char *module, *name;
	uint32_t location, size;
};

/* A name for a stretch of code, which ends where the next one starts: padding is part of it. */
struct textmap_function {
	const char *name, *module; /* @module is NULL in the kernel itself */
	uint32_t location, size;
	bool is_alias; /* textmap_function() has another name for the same code */
};

/* The last symbol that textmap_from_kallsyms() needs. */
#define TEXTMAP_LAST_SYMBOL "_etext"

/* Each fails with FAILURE_INPUT if the symbols do not show where the kernel's text is. */
struct textmap *textmap_from_vmlinux(const struct object *vmlinux, GError **err);
struct textmap *textmap_from_kallsyms(const char *text, GError **err);
void textmap_free(struct textmap *map); /* accepts NULL */

bool textmap_add_module(struct textmap *map, const struct module *module, GError **err);

/* Of struct textmap_section. */
const GArray *textmap_sections(const struct textmap *map);

/* The function at @location, or NULL. @module gets its module's name, or NULL. */
const char *textmap_function(const struct textmap *map, uint32_t location, const char **module);

/* The address of the kernel's own function @name, or 0. It looks at each in turn. */
uint64_t textmap_find(const struct textmap *map, const char *name);

/* Every function, by location, without init code. @index must be less than the count. */
size_t textmap_function_count(const struct textmap *map);
struct textmap_function textmap_function_by_index(const struct textmap *map, size_t index);

/* How many of those start at @location or before it. */
size_t textmap_count_up_to(const struct textmap *map, uint32_t location);

/*
 * The init code of @module that is @distance bytes from the start of its init function. Its name is
 * NULL if there is none. @offset gets the distance from its own start.
 */
struct textmap_function textmap_init_function(const struct textmap *map, const char *module,
					      int64_t distance, uint32_t *offset);

/* The address of location 0, by the symbols that the map was made from. */
uint64_t textmap_start(const struct textmap *map);
uint32_t textmap_size(const struct textmap *map); /* of the kernel's own text */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Textmap, textmap_free)
