/* Turns a program into the operations of wire/program.h. */
#pragma once
#include "prog/core/prog.h"

/*
 * Replaces the contents of @out. @worker picks the values of proc[] types. Every program that
 * was parsed, generated or mutated fits the limits of the wire.
 */
void prog_encode(const struct prog *prog, unsigned worker, GByteArray *out);

/*
 * Whether the call at @index is not made. A program with a network of its own must get hold of
 * nothing from the guest's, since its calls would configure that.
 */
bool encode_withholds(const struct prog *prog, size_t index);

/* Whether it goes to another thread. That has no way to inject a fault, or to end a child. */
bool encode_is_async(const struct prog *prog, size_t index);
