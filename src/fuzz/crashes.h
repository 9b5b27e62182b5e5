/* What a campaign does about a guest's end: files it, and reproduces it. Call these unlocked. */
#pragma once
#include "fuzz/history.h"
#include "fuzz/run.h"
#include "vm/guest.h"

struct guest_end {
	struct guest *guest; /* NULL for the loading of modules */
	struct machine *machine;
	enum guest_state state;
	const struct history *history;
	const struct syscall *faulted_call; /* by an oracle; or NULL */
	const struct syscall *running_call; /* NULL if there was none, or several */
	const struct syscall *last_call;    /* the running one, else the last to run; or NULL */
	bool barren;                        /* it finished no program */
};

bool crashes_record(struct campaign *campaign, const struct guest_end *end, GError **err);

/* Files, once in a run, what the user's modules made the kernel report as they loaded. */
bool crashes_record_load(struct campaign *campaign, GError **err);

/* A thread that reproduces crashes, and ends the run once the fuzzing is over and none is left. */
void *crashes_reproduce(void *campaign);
