/* Programs that each open the same device for themselves can often be one, which opens it once. */
#pragma once
#include "prog/core/prog.h"

/* A new program with the calls of both; or NULL if they are too many. */
struct prog *prog_join(const struct prog *first, const struct prog *second);

/*
 * A new program without the call at @index, in which its users get the result of the last earlier
 * call of the same kind; or NULL if there is none.
 */
struct prog *prog_reuse_result(const struct prog *prog, size_t index);
