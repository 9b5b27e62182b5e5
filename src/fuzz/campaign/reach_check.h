/* Whether programs have reached the module files that the user gave, and the focus. */
#pragma once
#include "focus/focus.h"
#include "fuzz/run.h"
#include "store/store.h"
#include "vm/machine.h"
#include "vm/transport/job.h"

struct reach_check;

/* Borrows both. @machine has settled, and @focus may be NULL. Without coverage, all is reached. */
struct reach_check *reach_check_new(const struct machine *machine, const struct focus *focus);
void reach_check_free(struct reach_check *check); /* accepts NULL */

/*
 * The second counts all that the corpus covers, from earlier runs too. Remote coverage counts only
 * in that way, because a driver's timer may run during a program that never comes near the driver.
 */
void reach_check_see(struct reach_check *check, const struct job *job);
void reach_check_see_stored(struct reach_check *check, struct store *store);

/* A call that crashes gives no coverage, but the stacks on its guest's console show where it was.
 */
void reach_check_see_console(struct reach_check *check, const char *console);

/* Fails if none of the modules was reached, or none of the focus. Names other missed modules. */
bool reach_check_judge(const struct reach_check *check, struct run *run, GError **err);
