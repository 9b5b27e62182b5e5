#include "arch/arch.h"

#include <stdlib.h>
#include <string.h>

const struct abi_constant abi_constants[] = {
#include "arch/x86/constants.inc"
};

const size_t abi_constant_count = sizeof(abi_constants) / sizeof(*abi_constants);

static int compare_name(const void *name, const void *constant)
{
	return strcmp(name, ((const struct abi_constant *)constant)->name);
}

const struct abi_constant *abi_constant(const char *name)
{
	return bsearch(name, abi_constants, abi_constant_count, sizeof(*abi_constants),
		       compare_name);
}

const char *abi_constant_name(const char *kind, uint64_t value)
{
	for (size_t i = 0; i < abi_constant_count; i++)
		if (abi_constants[i].value == value && !strcmp(abi_constants[i].kind, kind))
			return abi_constants[i].name;
	return NULL;
}
