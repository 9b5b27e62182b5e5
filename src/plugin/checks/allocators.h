/* Follows the calls of the kernel's allocators, and makes those fail that a program asks for. */
#pragma once
#include "plugin/checks/checker.h"

/* At the start of the function of @hook. */
void allocators_enter(struct cpu *cpu, const struct wire_hook *hook);

/* At the start of the block at @address, which a call may have returned to. */
void allocators_return(struct cpu *cpu, struct context *context, uint64_t address);
