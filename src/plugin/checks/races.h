/*
 * The race check. It finds the points of a call at which another call could upset it, and holds
 * the call's processor at such a point while the other one runs.
 */
#pragma once
#include "plugin/checks/checker.h"

void races_begin_call(struct thread *thread);
void races_end_call(struct thread *thread);

/* The chosen code has made an access at @instruction; or with an @address of 0, returned to it. */
void races_see(struct cpu *cpu, uint64_t instruction, uint64_t address, bool is_write);

/* For code that cannot go on until a held processor does. */
void races_release_all(void);
