#include "prog/absence.h"

#include <errno.h>

static bool names_one_path(const struct syscall *syscall)
{
	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;
		const struct type *to = type->kind == TYPE_PTR ? type->ptr.to : NULL;

		if (to && to->kind == TYPE_BUFFER && to->buffer.count == 1 &&
		    to->buffer.values[0].size && to->buffer.values[0].data[0] == '/')
			return true;
	}
	return false;
}

static bool has_constant(const struct syscall *syscall, size_t index)
{
	return index < syscall->arg_count && syscall->args[index].type->kind == TYPE_CONST;
}

static bool names_one_family(const struct syscall *syscall)
{
	return has_constant(syscall, 0);
}

static bool names_one_protocol(const struct syscall *syscall)
{
	return has_constant(syscall, 0) && has_constant(syscall, 2);
}

/* As for the tap device, which the worker holds open if the kernel has one. */
static bool names_held_descriptor(const struct syscall *syscall)
{
	return syscall->arg_count == 1 && syscall->args->type->kind == TYPE_PROC;
}

static const struct absence {
	int error;
	bool (*applies)(const struct syscall *syscall);
} absences[] = {
	{ ENOENT, names_one_path },         { ENODEV, names_one_path },
	{ ENXIO, names_one_path },          { EAFNOSUPPORT, names_one_family },
	{ EPFNOSUPPORT, names_one_family }, { EPROTONOSUPPORT, names_one_protocol },
	{ EBADF, names_held_descriptor },
};

bool call_is_absent(const struct syscall *syscall, int error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(absences); i++)
		if (error == absences[i].error && absences[i].applies(syscall))
			return true;
	return false;
}

bool call_may_be_absent(const struct syscall *syscall)
{
	return names_one_path(syscall) || names_one_family(syscall) ||
	       names_held_descriptor(syscall);
}
