/* Turns a program into the operations of wire/program.h. */
#pragma once
#include "prog/prog.h"

/*
 * Replaces the contents of @out. @worker picks the values of proc[] types. Every program that
 * was parsed, generated or mutated fits the limits of the wire.
 */
void prog_encode(const struct prog *prog, unsigned worker, GByteArray *out);
