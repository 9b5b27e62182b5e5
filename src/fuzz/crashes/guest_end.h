/* How a guest ended, and what it had run. */
#pragma once
#include "fuzz/crashes/history.h"
#include "vm/guest.h"

struct guest_end {
	struct guest *guest; /* NULL for the loading of modules */
	struct machine *machine;
	enum guest_state state;
	struct history history;
	const struct syscall *faulted_call; /* by an oracle; or NULL */
	const struct syscall *running_call; /* NULL if there was none, or several */
	const struct syscall *last_call;    /* the running one, else the last to run; or NULL */
	bool ran_nothing;                   /* it finished no program */
};
