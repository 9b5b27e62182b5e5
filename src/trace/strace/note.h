/* What -y and -yy print in angle brackets after a descriptor. */
#pragma once
#include "trace/strace/syntax.h"

/*
 * Fills @descriptor as far as the note in @text tells; with none, its kind is DESCRIPTOR_UNKNOWN.
 * A note does not tell a folder or a FIFO from a file.
 */
void strace_read_note(struct span text, struct descriptor *descriptor);

/* The kind of namespace that the note names, as a CLONE_NEW* flag; else 0. */
uint32_t strace_noted_namespace(struct span text);
