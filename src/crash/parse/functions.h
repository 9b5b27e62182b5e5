/* What is known of the kernel's functions by their names, to tell who is at fault in a stack. */
#pragma once
#include <stdbool.h>

enum role {
	ROLE_BYSTANDER,  /* it notices, prints or waits, and is never the cause */
	ROLE_HELPER,     /* everything calls it; it is blamed only if its caller is not there */
	ROLE_ROOT,       /* a stack begins here; nothing further out says what went wrong */
	ROLE_CALL_ENTRY, /* the root of a system call */
	ROLE_INTRUDER,   /* what runs above it has only borrowed the task's stack */
	ROLE_WATCHDOG,   /* part of a watchdog's interrupt */
	ROLE_INTERRUPT_ENTRY, /* the next frame was interrupted, though no registers say so */
	ROLE_OBJECT_CHECK,    /* debugobjects' */
	ROLE_OBJECT_USE,      /* it has debugobjects check the timer or work of its caller */
	ROLE_FREE,            /* it frees the slab object that it is given */
	ROLE_SLAB_WALK,       /* it checks slab objects that its caller knows nothing of */
	ROLE_WRAPPER,         /* it allocates or frees for its caller */
	ROLE_PROXY,           /* it allocates or frees for whoever owns the object */
};

bool function_is(enum role role, const char *function);
