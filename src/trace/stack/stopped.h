/* The stack of a thread that ptrace has stopped. */
#pragma once
#include "trace/stack/stack.h"

/* On the tracer's thread. The caller unrefs it. NULL if the thread cannot be read. */
struct stack *stack_of_stopped(int tid, struct modules *modules);
