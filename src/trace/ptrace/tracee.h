/* Acts on a thread that ptrace holds stopped. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* The number of the call that a stop has broken off, or -1. */
int64_t tracee_interrupted_call(int tid);

/* At a call's entry: it is skipped, and fails with @error. */
bool tracee_refuse(int tid, int error);

/* At a call's exit: whether a seccomp filter has answered it with SIGSYS. */
bool tracee_is_trapped(int tid);
