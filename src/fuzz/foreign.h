/*
 * The programs that came from other campaigns. Each stays in the store until it has run and triage
 * is done with it, so a run that ends or is killed leaves the rest to the next.
 */
#pragma once
#include "fuzz/repertoire.h"
#include "store/store.h"

struct foreign;
struct foreign_program;

/* Takes up those that earlier runs left. Borrows both. */
struct foreign *foreign_new(struct store *store, const struct catalog *catalog);
void foreign_free(struct foreign *foreign); /* with every program, held or not; accepts NULL */

void foreign_add(struct foreign *foreign, const char *text);
size_t foreign_count(const struct foreign *foreign); /* that are ready to run */

/* After a probe: those that waited for the widening get another turn. */
void foreign_take_up(struct foreign *foreign);

/*
 * One that can run now, or NULL if it found none soon. The caller frees it, and holds @source. One
 * that this run cannot use is left to a run with other calls.
 */
struct prog *foreign_next(struct foreign *foreign, const struct repertoire *repertoire,
			  struct foreign_program **source);

/* Once nothing holds a program, it is done with. Both accept NULL. */
struct foreign_program *foreign_program_hold(struct foreign_program *program);
void foreign_program_release(struct foreign_program *program);
