/* The kernel's names for the values of arguments, such as AF_INET or TCGETS. */
#pragma once
#include <stddef.h>
#include <stdint.h>

struct abi_constant {
	const char *name;
	const char *kind; /* such as "ioctl" or "family": what one argument can be */
	uint64_t value;
};

/* All of them, by name. */
extern const struct abi_constant abi_constants[];
extern const size_t abi_constant_count;

/* NULL if there is none of that name. */
const struct abi_constant *abi_constant(const char *name);

/* The first name of that kind for @value, or NULL. */
const char *abi_constant_name(const char *kind, uint64_t value);
