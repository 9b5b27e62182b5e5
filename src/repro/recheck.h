/* Whether the crash of a folder comes on another kernel, and whether its absence shows anything. */
#pragma once
#include "repro/detectors.h"
#include "repro/replay.h"

#define RECHECK_MOST_RUNS 10000

/* Starts as all zeros. */
struct recheck {
	const char *folder;
	char *title, *report;
	const struct detector *detector; /* or NULL */
	bool reproduced;
	unsigned runs_needed;  /* 0 if it never crashed in this form */
	struct script *script; /* NULL if it came as a module loaded */
};
typedef struct recheck Recheck;

/* Reads all but the script, and borrows @folder. @in_c says which form of it will be run. */
bool recheck_read(struct recheck *check, const char *folder, bool in_c, GError **err);

/* The reproducer, or else the recent programs. */
bool recheck_read_script(struct recheck *check, const struct catalog *catalog, GError **err);
void recheck_clear(struct recheck *check);

/* How many runs it takes to miss a bug that is still there once in a hundred times at most. */
unsigned recheck_runs(const struct recheck *check);

/*
 * Runs the script once or, if it is not NULL, the @file that repro.c was built into. Fails if the
 * run was cut short with no report, since it has then shown nothing.
 */
bool recheck_run(const struct recheck *check, struct machine *machine, GBytes *file,
		 struct outcome *outcome, GError **err);

/* After runs with no crash: fails if they could not have had it, even with the bug there. */
bool recheck_could_show(const struct recheck *check, struct machine *machine, GError **err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recheck, recheck_clear)
