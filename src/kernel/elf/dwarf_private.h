/* What dwarf.c shares with dwarf_search.c. */
#pragma once
#include "kernel/elf/dwarf.h"
#include "kernel/elf/symtab.h"

#include <elfutils/libdwfl.h>

#define DEEPEST_SCOPE 256

struct debuginfo {
	const struct object *object;
	char *copy; /* of the object, if libdw has to write to it */
	Dwfl *session;
	Elf *elf;
	GArray *units;  /* of Dwarf_Die */
	GArray *ranges; /* by start */
	char *tree;     /* the top of the kernel's source, or NULL */
	char *home; /* the folder of the first unit, which serves a module from outside the tree */
	GStringChunk *strings;
	GHashTable *files;     /* libdw's string to struct source_line */
	struct symtab *symtab; /* made at first use */
};

/* @name is libdw's own string, whose address stands for it. */
struct source_line debuginfo_line_in(struct debuginfo *info, Dwarf_Die *unit, const char *name,
				     unsigned number);
