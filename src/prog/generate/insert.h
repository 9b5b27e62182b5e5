/* Inserts calls, mostly ones that act on the resources which the program already has. */
#pragma once
#include "prog/generate/builder.h"

/*
 * Adds a call, with any makers that it needs, at the end or, if @anywhere, wherever it can have
 * an effect. There must be room for one.
 */
void insert_related_call(struct builder *builder, bool anywhere);

/* Adds, at the end, a copy of the call at @index with other arguments. */
void insert_mutated_copy(struct builder *builder, size_t index);

/* Adds any chosen call at the end. */
void insert_random_call(struct builder *builder);

/* Begins a program of @length calls with @first. It may first mount a disk. */
void insert_first_call(struct builder *builder, const struct syscall *first, size_t length);
