/*
 * A log gives the path that a program was run by, but not where its links led, nor its #! line.
 * This machine may still have both.
 */
#pragma once
#include "trace/event.h"

/* Sets what an exec that succeeded reached, and its shebang, if the file is here. */
void strace_find_program(struct event *event);
