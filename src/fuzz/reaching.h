/* Whether programs have reached the module files that the user gave, and the focus. */
#pragma once
#include "focus/focus.h"
#include "fuzz/voice.h"
#include "store/store.h"
#include "vm/machine.h"
#include "vm/transport/job.h"

struct reaching;

/* Borrows both. @machine has settled, and @focus may be NULL. Without coverage, all is reached. */
struct reaching *reaching_new(const struct machine *machine, const struct focus *focus);
void reaching_free(struct reaching *reaching); /* accepts NULL */

/* The second counts what earlier runs reached too. */
void reaching_see(struct reaching *reaching, const struct job *job);
void reaching_see_stored(struct reaching *reaching, struct store *store);

/* A call that crashes gives no coverage, but the stacks on its guest's console show its way. */
void reaching_see_console(struct reaching *reaching, const char *console);

/* Fails if none of the modules was reached, or none of the focus. Of a few modules, it says so. */
bool reaching_check(const struct reaching *reaching, struct voice voice, GError **err);
