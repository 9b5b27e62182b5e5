/* Runs a reproducer up to its fault, and leaves the guest stopped there for gdb. */
#pragma once
#include "repro/replay.h"

struct debugger;
typedef struct debugger Debugger;

/* @machine needs symbols. gdb is to connect to the @listening socket, which is at @address. */
struct debugger *debugger_new(struct machine *machine, int listening, const char *address,
			      GError **err);
void debugger_free(struct debugger *debugger); /* accepts NULL */

/* One try, in a new guest. @has_stopped is false if there was no fault. */
bool debugger_run(struct debugger *debugger, const struct script *script, bool *has_stopped,
		  GError **err);

/* Once it has stopped: a file for `gdb -x`, which lasts as long as @debugger. The caller frees it.
 */
char *debugger_script_path(const struct debugger *debugger);

/* Returns when gdb has ended the guest, or let it run to its end. */
void debugger_wait(struct debugger *debugger);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Debugger, debugger_free)
