/* Finds the parts of a guest's set-up that a program depends on, so that repro.c has only those.
 */
#pragma once
#include "prog/core/prog.h"
#include "prog/csource/snippets.h"

/* Adds the snippets that prepare a process for @prog. Returns its enum wire_leaves. */
unsigned source_note_needs(const struct prog *prog, struct snippets *snippets);
