/* Which calls can give a program a resource or a file. */
#pragma once
#include "prog/core/arg.h"

/* By a resource's index, a GPtrArray of the calls that make it or a more specific kind. */
GPtrArray *resources_list_makers(const struct catalog *catalog);

/* Whether @syscall makes a @wanted, or a more specific kind. */
static inline bool syscall_makes(const struct syscall *syscall, const struct resource *wanted)
{
	for (size_t i = 0; i < syscall->make_count; i++) {
		if (resource_is(syscall->makes[i], wanted))
			return true;
	}
	return false;
}

/* Whether it is a constructor: it makes one without needing one first, unlike dup. */
static inline bool syscall_constructs(const struct syscall *syscall, const struct resource *wanted)
{
	for (size_t i = 0; i < syscall->need_count; i++) {
		if (resource_is(syscall->needs[i], wanted))
			return false;
	}
	return syscall_makes(syscall, wanted);
}

static inline bool syscall_makes_exactly(const struct syscall *syscall, const struct resource *kind)
{
	for (size_t i = 0; i < syscall->make_count; i++) {
		if (syscall->makes[i] == kind)
			return true;
	}
	return false;
}

/* Whether one of the call's own arguments points to a file name. */
static inline bool syscall_names_file(const struct syscall *syscall)
{
	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;

		if (type->kind == TYPE_PTR && type_is_buffer(type->ptr.to, BUFFER_FILENAME))
			return true;
	}
	return false;
}

/*
 * Descriptions do not say which calls create files, so this goes by their shape: a file name
 * and, last, a mode, giving a specific kind of resource. A wrong guess only wastes a call.
 */
static inline bool syscall_creates_file(const struct syscall *syscall)
{
	return syscall->ret && syscall->ret->resource->parent && syscall_names_file(syscall) &&
	       syscall->args[syscall->arg_count - 1].type->kind != TYPE_CONST;
}
