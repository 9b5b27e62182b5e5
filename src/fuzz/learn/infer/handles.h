/*
 * Finds which numbers are handles. Each producer's number is passed on within a program, so it may
 * be random. It is a handle for a word of another call if that call gets further with it than with
 * a number nearby, and than with the same number when nothing has produced it.
 */
#pragma once
#include "fuzz/learn/trials/programs.h"

/* Tries each operation's best example with the producers that it has not met. True if any was. */
bool handles_infer(struct session *session);
