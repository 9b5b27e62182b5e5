/* Puts together a stack that trace/ebpf/stack.bpf.h sent. */
#pragma once
#include "trace/stack/stack.h"

/* The paths are empty or NULL for a file that has none. */
void stack_add_sent_mapping(struct stack *stack, struct modules *modules,
			    const struct mapping_notice *notice, const char *path,
			    const char *inner_path);

/* @sent is the registers, and then the memory. */
void stack_set_sent_snapshot(struct stack *stack, const GString *sent);
