/* Finds the code of a function by its name, and says why if there is none to probe. */
#pragma once
#include "kernel/text/textmap.h"

struct locator;

/* Borrows all three. */
struct locator *locator_new(const struct kernel *kernel, const GPtrArray *modules,
			    const struct textmap *map);
void locator_free(struct locator *locator); /* accepts NULL */

/*
 * @module gets the one that has the function, or NULL for the kernel. A function in a user's module
 * hides any others of its name. @is_described says whether the kernel's BTF has the name, for the
 * message. A failure is a FAILURE_INPUT, and is quick only if @err is NULL.
 */
bool locator_find(const struct locator *locator, const char *name, bool is_described,
		  const struct module **module, GError **err);
