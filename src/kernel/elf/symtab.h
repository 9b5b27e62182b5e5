/* Finds a function in an object by what a stack trace says of it: its name and size. */
#pragma once
#include "kernel/elf/object.h"

struct symtab;

/* @object must outlive the result. */
struct symtab *symtab_new(const struct object *object);
void symtab_free(struct symtab *symtab); /* accepts NULL */

/*
 * Gives the index of the function's section, and its offset there. @size is 0 for any, or as the
 * kernel counts it: up to the next symbol. False if no function fits, or several fit as well.
 */
bool symtab_find(const struct symtab *symtab, const char *name, uint64_t size, size_t *section,
		 uint64_t *offset);
