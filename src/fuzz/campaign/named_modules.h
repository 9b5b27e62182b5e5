/* The modules that the user named, without those that they only depend on. */
#pragma once
#include "store/store.h"
#include "vm/machine.h"

/*
 * A new array of those of @machine's modules that @names stands for, as module_resolve() takes it.
 * A module that is built into the kernel is not among them.
 */
GPtrArray *named_modules_find(const struct machine *machine, const char *const *names);

/* Stores their functions and their call graph, unless @machine has no coverage. */
void named_modules_record(const GPtrArray *modules, const struct machine *machine,
			  struct store *store);
