/* Adds calls that bear on what a program already does. */
#pragma once
#include "prog/generate/builder.h"

/*
 * Adds a call, with any makers that it needs, at the end or, if @anywhere, wherever it can have
 * an effect. There must be room for one.
 */
void growth_add(struct builder *builder, bool anywhere);

/* Adds, at the end, a copy of the call at @index with other arguments. */
void growth_add_variation(struct builder *builder, size_t index);

/* Adds any chosen call at the end. */
void growth_add_unrelated(struct builder *builder);

/* In about one program in fifty, lets a call whose results are not used run on its own thread. */
void growth_maybe_race(struct builder *builder);

/* Seldom, makes the worker drop its privileges at or before a call that needs them. */
void growth_maybe_drop_privileges(struct builder *builder);
