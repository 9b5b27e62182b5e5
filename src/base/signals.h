/* The signals that ask us to stop. */
#pragma once
#include <signal.h>

/*
 * Blocks them here and so in every later thread, for sigtimedwait() to take. SIGPIPE is blocked
 * too; unlike ignoring it, a child can undo that without knowing how it was.
 */
sigset_t signals_hold(void);
