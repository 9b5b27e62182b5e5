/* The kinds of report that a kernel prints, known by their first lines. */
#pragma once
#include "crash/parse/pattern.h"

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
	BLAME_INTERRUPTED, /* the same, below a watchdog's interrupt; any processor may print it */
	BLAME_RACE,        /* the same, in each of two stacks */
	BLAME_RECURSION,   /* the frame that repeats */
	BLAME_FREER,       /* the owner of a free slab object, else its cache */
	BLAME_OWNER,       /* the same, but the stack may be that of the object's free */
	BLAME_FENCED,      /* the owner of an object of KFENCE's that is being freed */
	BLAME_LEAK,        /* who allocated the object, in a stack that has no heading */
	BLAME_HOLDER,      /* who took the lock that is still held */
	BLAME_WORK,        /* the function of the work item that has just returned */
	BLAME_NOBODY,      /* the stack is that of whoever came last */
	BLAME_TITLE,       /* the first line gives the whole title */
};

struct kind {
	struct pattern start;
	const char *name; /* may refer to the groups of @start; NULL for noise */
	enum kind_stage stage;
	enum kind_blame blame;
	struct pattern end;    /* its last line, if that is not the end of its stack */
	struct pattern body;   /* if given, any line but this or a frame ends the report */
	struct pattern detail; /* the group of a line that matches is added to the name */
	bool is_one_line;
	bool may_repeat;    /* one fault may print several such lines before its stack */
	bool is_sequel;     /* it only follows from a report before it, if the log has one */
	bool is_reminder;   /* with no stack, it adds nothing to a report of its name beside it */
	bool is_from_host;  /* trapline's own line, which has no timestamp */
	bool is_saved_only; /* no guest prints it, or in a guest it may be harmless */
	bool is_vague; /* other text can look like it, so it counts only at the start of a line */
	bool may_be_prose;                  /* people and programs write such lines too */
	bool needs_function;                /* it is no report without one */
	bool needs_end;                     /* it is no report without the kernel's last line */
	bool is_out_of_memory, killed_init; /* as in struct report */
};

enum kind_set {
	KINDS_OF_GUEST,
	KINDS_OF_SAVED_LOG,
};

/* The kind of report that @line starts, or NULL. If @name is given, it gets a new string. */
struct kind *kind_of_line(const char *line, enum kind_set set, char **name);

/* Where a report starts in @line, after a blank or a sign that may end a prefix; or NULL. */
const char *kind_find_heading(const char *line);

/* The kind of a report whose first lines have scrolled away or been trimmed. */
struct kind *kind_without_heading(void);

/* Whether @line is the first of a boot, so that nothing before it bears on what follows. */
bool kind_is_new_boot(const char *line);
