/* Turns a crash folder's recent programs into a small reproducer, verified in clean guests. */
#pragma once
#include "prog/script.h"
#include "vm/machine.h"

/*
 * Writes repro.log in @folder, last; and before it repro.c and repro.prog, if the crash came again.
 * Sets @found to that script, or to NULL. A failure, such as FAILURE_CANCELLED, leaves the job
 * undone. It is a FAILURE_INPUT if the folder's files cannot be read with @catalog.
 *
 * With @only_if_quick, it tries just the program that was running. If that fails it writes nothing.
 */
bool reproduce(struct machine *machine, const struct catalog *catalog, const char *folder,
	       bool only_if_quick, struct script **found, GError **err);
