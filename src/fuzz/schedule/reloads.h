/* Now and then, a program unloads the user's module and loads it again. Each costs a guest. */
#pragma once
#include "prog/generate/generate.h"

/* The user's own variant of a call that leaves modules, unless @filter rules it out; or NULL. */
const struct syscall *reloads_find_call(const struct catalog *catalog,
					const struct call_filter *filter);

/* @reload comes first, when no descriptor holds the module. Generated calls follow it. */
struct prog *reloads_make_program(const struct syscall *reload, const struct choice_table *table,
				  struct rng *rng);
