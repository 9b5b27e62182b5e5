/* Finds the argument that a length or a checksum refers to. */
#pragma once
#include "prog/core/walk.h"

struct target {
	const struct arg *arg; /* NULL behind a NULL pointer, or in an option that is not taken */
	uint64_t offset;       /* in the data area */
	uint64_t field_offset; /* in the struct that holds it */
	bool inside_raw;       /* @arg is NULL because the path leads into `ANY=` data */
};

/* Follows the @depth names of @path from @place. A pointer at the end is not followed. */
struct target target_find(const struct place *place, const char *const *path, size_t depth);

/* Whether the path has led to `ANY=` data, or into it, so that its fields are not known. */
bool target_is_raw(struct target target);

/* What pointers and conditional fields lead to; any other target is left as it is. */
struct target target_follow(struct target target);

/* The field or option @name of a struct or union. */
struct target target_member(struct target record, const char *name);
