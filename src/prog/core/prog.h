/* A program: a list of calls whose results feed later calls. It borrows from its catalog. */
#pragma once
#include "catalog/catalog.h"

struct prog;
typedef struct prog Prog;

struct prog *prog_clone(const struct prog *prog);
void prog_free(struct prog *prog); /* accepts NULL */

size_t prog_length(const struct prog *prog); /* 1 to WIRE_MAX_CALLS */
const struct syscall *prog_syscall(const struct prog *prog, size_t index);

/* @syscall alone, with default arguments and no resource from another call. */
struct prog *prog_new_default(const struct syscall *syscall);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prog, prog_free)
