/* The kinds of report that a kernel prints, known by their first lines. */
#pragma once
#include "crash/pattern.h"

/*
 * One fault is often announced several times before its stack: a list says what is wrong with
 * it, then comes BUG(), then the oops. A later stage joins the report of an earlier one.
 */
enum kind_stage {
	STAGE_CAUSE,
	STAGE_DETAIL,
	STAGE_ASSERTION,
	STAGE_OOPS,
	STAGE_PANIC,
};

/* Where the function at fault is. */
enum kind_blame {
	BLAME_STACK,       /* the innermost frame that is no helper */
	BLAME_FIRST_STACK, /* the same, in a stack that has no heading */
	BLAME_INTERRUPTED, /* the same, below the watchdog's interrupt; any processor may print it
			    */
	BLAME_RECURSION,   /* the frame that repeats */
	BLAME_FREER,  /* the stack shows only who noticed: who freed the object, else its cache */
	BLAME_OWNER,  /* as BLAME_FREER, but the stack may be that of the owner's own free */
	BLAME_NOBODY, /* the stack is that of whoever came last */
	BLAME_HOLDER, /* who took the lock that is still held */
	BLAME_TITLE,  /* the first line gives the whole title */
};

struct kind {
	struct pattern start;
	const char *name; /* may refer to the groups of @start; NULL for noise */
	enum kind_stage stage;
	enum kind_blame blame;
	struct pattern end;    /* its last line, if that is not the end of its stack */
	struct pattern detail; /* the group of a line that matches is added to the name */
	bool is_one_line;
	bool may_repeat;   /* one fault may print several such lines before its stack */
	bool is_sequel;    /* it only follows from a report before it, if the log has one */
	bool is_from_host; /* trapline's own line, which has no timestamp */
	bool is_out_of_memory, killed_init; /* as in struct report */
	bool needs_function;                /* it is no report without one */
};

/* The kind of report that @line starts, or NULL. If @name is given, it gets a new string. */
struct kind *kind_of_line(const char *line, char **name);
