/* What -y and -yy print in angle brackets after a descriptor. */
#pragma once
#include "trace/strace/parse/syntax.h"

/*
 * Fills @descriptor as far as the annotation in @text tells; with none, its kind is
 * DESCRIPTOR_UNKNOWN. An annotation does not tell a folder or a FIFO from a file.
 */
void strace_read_annotation(struct span text, struct descriptor *descriptor);

/* The kind of namespace that the annotation names, as a CLONE_NEW* flag; else 0. */
uint32_t strace_annotated_namespace(struct span text);
