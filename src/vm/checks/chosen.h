/* The code that the checks apply to: the modules that the user named, and the focus. */
#pragma once
#include "focus/focus.h"
#include "wire/checks.h"

/* Starts as all zeros, which is no code and no check. */
struct chosen_code {
	unsigned checks; /* enum wire_check */
	unsigned needed; /* of those, the ones without which a guest must not start */

	char **modules, **functions; /* each is NULL, or ends with NULL */
	struct focus *focus;         /* borrowed, or NULL; more functions */
};

void chosen_code_clear(struct chosen_code *code);

/* The copy has both lists, and no focus. */
void chosen_code_copy(struct chosen_code *to, const struct chosen_code *from);

/* Adds the functions of @focus to such a copy. Fails as focus_resolve() does. */
bool chosen_code_add_focus(struct chosen_code *code, struct focus *focus,
			   const struct kernel *kernel, const GPtrArray *modules,
			   const struct textmap *map, GError **err);

bool chosen_code_has_module(const struct chosen_code *code, const char *name);

/* Of such a copy. @module is NULL for the kernel's own code. */
bool chosen_code_has_function(const struct chosen_code *code, const char *module,
			      const char *function);

/* A new array of struct wire_zone: where such a copy is in the guest that has @zones. */
GArray *chosen_code_locate(const struct chosen_code *code, const struct textmap *map,
			   const GArray *zones);
