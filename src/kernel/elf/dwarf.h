/*
 * Source lines from the DWARF of a vmlinux or a module. Only the object itself is read, and only
 * the compile units that are asked about. One thread at a time may use a struct debuginfo, but
 * each thread may have its own for one object.
 */
#pragma once
#include "kernel/elf/object.h"

struct debuginfo;
typedef struct debuginfo Debuginfo;

/* Strings live as long as the struct debuginfo, and are printable. */
struct source_line {
	const char *function; /* NULL in assembly, and in a walk */
	const char *file;     /* from the top of the kernel's tree, or of the module's folder */
	const char *path;     /* whole, as on the machine that built it */
	unsigned line;
	/* Set in a walk. Other code of a line may have been moved out of its branch, and run when
	 * the line does not. */
	bool begins_statement;
};

/* NULL if @object is NULL or has no DWARF, which is usual. @object must outlive the result. */
struct debuginfo *debuginfo_open(const struct object *object);
void debuginfo_free(struct debuginfo *info); /* accepts NULL */

/*
 * A place is an address. In vmlinux it is the linked one; a module's sections get addresses that
 * mean nothing elsewhere. These two give the address at which something starts, or 0.
 *
 * @size, if not 0, tells functions of one name apart. As in a stack trace, it may include the
 * padding up to the next symbol. A name that stays ambiguous gives 0.
 */
uint64_t debuginfo_function(struct debuginfo *info, const char *name, uint64_t size);
uint64_t debuginfo_section(struct debuginfo *info, const char *name);

/*
 * A new array of struct source_line: the line of the instruction at @address, and then that of
 * each call which was inlined to get there. It is empty if the place is unknown. For a return
 * address, pass one less.
 */
GArray *debuginfo_lines(struct debuginfo *info, uint64_t address);

/* The code from @start up to @end comes from @line, which lasts only for the call. */
typedef void debuginfo_visit(uint64_t start, uint64_t end, const struct source_line *line,
			     void *data);

/* Compile units are numbered from 0. debuginfo_unit_at() gives -1 if none holds @address. */
int debuginfo_unit_count(const struct debuginfo *info);
int debuginfo_unit_at(const struct debuginfo *info, uint64_t address);

/*
 * Visits the rows of a unit's line table, in order of address. Where several lines share an
 * instruction, all but the last have @start equal to @end.
 */
void debuginfo_walk(struct debuginfo *info, int unit, debuginfo_visit *visit, void *data);

/* The file that a unit was compiled from; its @file is NULL if the unit does not say. */
struct source_line debuginfo_unit_file(struct debuginfo *info, int unit);

/* A new array of struct source_line, without lines: every file that a unit names. */
GArray *debuginfo_unit_files(struct debuginfo *info, int unit);

/*
 * A new array of int: the units that may name a file whose last component is @name. None is
 * missed, and it takes a small part of the time that debuginfo_unit_files() would for all.
 */
GArray *debuginfo_units_naming(struct debuginfo *info, const char *name);

/* A new array of struct source_line, without names: where each function of a unit is defined. */
GArray *debuginfo_unit_definitions(struct debuginfo *info, int unit);

/* A new array of uint64_t: an address in each inlined copy of a function that matches @glob. */
GArray *debuginfo_inlined_copies(struct debuginfo *info, const char *glob);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Debuginfo, debuginfo_free)
