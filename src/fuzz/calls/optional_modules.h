/*
 * The kernel's own modules that the catalog's calls need. A few hundred of them take a minute to
 * load, so only those that the user asked for are in the first guest. The rest come later.
 */
#pragma once
#include "prog/select/selection.h"
#include "vm/machine.h"

struct optional_modules {
	GPtrArray *now, *later; /* names, each ending with NULL */
	bool *absent;           /* by a call's index: the kernel has none of its modules */
	bool *postponed;        /* it needs one of @later */
	char *stamp;            /* changes with @later and with their files */
};

/*
 * Sorts the modules of the calls that @uses has in use. Those of calls that are @urgent load now,
 * and the files of the rest are read while the first guest boots.
 */
struct optional_modules *optional_modules_plan(const struct kernel *kernel,
					       const struct catalog *catalog,
					       const enum call_use *uses, const bool *urgent);
void optional_modules_free(struct optional_modules *modules); /* accepts NULL */
