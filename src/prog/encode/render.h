/* Arguments as the kernel sees them. @worker picks the values of proc[] types. */
#pragma once
#include "prog/core/walk.h"

/*
 * A number, pointer or vma, before any change of byte order. For one that uses a result, this
 * is what it falls back to if the result was never made.
 */
uint64_t render_value(const struct arg *arg, unsigned worker);

/* The same, as it is passed in a register. */
uint64_t render_register(const struct arg *arg, unsigned worker);

/* Fills all arg_size() @bytes of what @pointer leads to. Output and padding are zeros. */
void render_pointee(const struct place *pointer, unsigned worker, uint8_t *bytes);
