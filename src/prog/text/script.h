/* Programs, and how to run them: on which workers, how often, and with what waits. */
#pragma once
#include "prog/text/text.h"

#define SCRIPT_LONGEST_MS (600 * 1000) /* of each wait */

struct step {
	struct prog *prog;
	unsigned worker; /* from 0; the steps of one worker run in order, beside the others' */
};

struct timing {
	unsigned repeat_ms;   /* run all the steps again and again for so long; 0: once */
	unsigned pause_ms;    /* between two steps of a worker */
	unsigned patience_ms; /* that a blocked call may wait, before it is cut short */
	unsigned wait_ms;     /* after the last, for work that the kernel put off */
};

struct script {
	GArray *steps; /* of struct step, at least one once it is filled; owns their programs */
	struct timing timing;
	struct skipped skipped; /* if it was read from a log: the programs that cannot run */
};
typedef struct script Script;

struct script *script_new(struct timing timing);
void script_free(struct script *script); /* accepts NULL */

/* Adds a copy of @step. */
void script_add(struct script *script, const struct step *step);

static inline const struct step *script_step(const struct script *script, size_t index)
{
	return &g_array_index(script->steps, struct step, index);
}

size_t script_call_count(const struct script *script);

/* One more than the highest worker of any step. */
unsigned script_worker_count(const struct script *script);

/* A file of programs, with the rest in comments. Any file of programs is so a script, and so is a
 * log of syzkaller's. */
void script_print(const struct script *script, GString *out);
struct script *script_read(const struct catalog *catalog, const char *path, GError **err);

/* Appends the line that starts program @number of a file. */
void script_print_separator(uint64_t number, unsigned worker, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)
