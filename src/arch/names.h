/* The names of system calls and their constants. A name means the same call in every ABI. */
#pragma once
#include "arch/abi.h"

#include <stddef.h>
#include <stdint.h>

#define ABI_NAME_SIZE 32

/* NULL if the slot's number has no name. */
const char *abi_name(unsigned slot);

/* The same, but a number with no name is spelt in @spare, as strace does: syscall_0x3e8. */
const char *abi_spell(unsigned slot, uint32_t number, char spare[ABI_NAME_SIZE]);

/* The number of the call @name in one ABI, or -1. */
int abi_find(enum abi abi, const char *name);

/* Whether any ABI has a call of this name. */
bool abi_knows(const char *name);

/* Reads syscall_0x3e8 or syscall_1000. */
bool abi_read_number(const char *name, uint32_t *number);

/* The errno that is called @name, or 0. */
int abi_errno(const char *name);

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
