#include "prog/select/unsupported.h"

#include "prog/core/arg.h"
#include "prog/disks/disk_calls.h"

#include <errno.h>

#define MOST_IDS 1000

/* The one absolute path among its arguments, or NULL. */
static const char *only_path(const struct syscall *syscall)
{
	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;
		const struct type *to = type->kind == TYPE_PTR ? type->ptr.to : NULL;

		if (to && to->kind == TYPE_BUFFER && to->buffer.count == 1 &&
		    to->buffer.values[0].size && to->buffer.values[0].data[0] == '/')
			return to->buffer.values[0].data;
	}
	return NULL;
}

static bool has_constant(const struct syscall *syscall, size_t index)
{
	return index < syscall->arg_count && syscall->args[index].type->kind == TYPE_CONST;
}

static bool is_open_dev(const struct syscall *syscall)
{
	return syscall->pseudo && g_str_equal(syscall->call_name, "syz_open_dev");
}

/* The values of one argument, from 0, that name all of the devices which a call can open. */
struct ids {
	size_t arg;
	unsigned count; /* 0 if they cannot all be tried */
};

static struct ids ids_of(const struct syscall *syscall)
{
	struct ids ids = { .arg = 1, .count = 1 };
	const char *path = only_path(syscall);

	if (!is_open_dev(syscall))
		return ids;
	if (has_constant(syscall, 0))
		ids = (struct ids){ .arg = 2,
				    .count = has_constant(syscall, 1) ? UINT8_MAX + 1 : 0 };
	for (; path && (path = strchr(path, '#')) && ids.count <= MOST_IDS; path++)
		ids.count *= 10;
	if (ids.count <= 1)
		return ids;
	if (ids.arg >= syscall->arg_count || has_constant(syscall, ids.arg))
		return (struct ids){ .count = 1 };
	/* An id that is a resource is that of a device which the program has made. */
	enum type_kind kind = syscall->args[ids.arg].type->kind;
	if (ids.count > MOST_IDS || (kind != TYPE_INT && kind != TYPE_FLAGS && kind != TYPE_PROC))
		ids.count = 0;
	return ids;
}

static bool names_devices(const struct syscall *syscall)
{
	return (only_path(syscall) || (is_open_dev(syscall) && has_constant(syscall, 0))) &&
	       ids_of(syscall).count;
}

static bool names_one_family(const struct syscall *syscall)
{
	return has_constant(syscall, 0);
}

static bool names_one_protocol(const struct syscall *syscall)
{
	return has_constant(syscall, 0) && has_constant(syscall, 2);
}

bool call_finds_generic_family(const struct syscall *syscall)
{
	const struct type *name = syscall->arg_count && syscall->args->type->kind == TYPE_PTR
					  ? syscall->args->type->ptr.to
					  : NULL;

	return g_str_equal(syscall->call_name, "syz_genetlink_get_family_id") && name &&
	       name->kind == TYPE_BUFFER && name->buffer.count == 1;
}

/* As for the tap device, which the worker holds open if the kernel has one. */
static bool names_held_descriptor(const struct syscall *syscall)
{
	return syscall->arg_count == 1 && syscall->args->type->kind == TYPE_PROC;
}

/* The variant for programs that people write takes any. */
static bool names_file_system(const struct syscall *syscall)
{
	return syscall_mounts_disk(syscall) && !syscall->no_generate;
}

static const struct unsupported_error {
	int error;
	bool (*applies)(const struct syscall *syscall);
} unsupported_errors[] = {
	{ ENOENT, names_devices },          { ENODEV, names_devices },
	{ ENXIO, names_devices },           { EAFNOSUPPORT, names_one_family },
	{ EPFNOSUPPORT, names_one_family }, { EPROTONOSUPPORT, names_one_protocol },
	{ EBADF, names_held_descriptor },   { ENOENT, call_finds_generic_family },
	{ ENODEV, names_file_system },
};

bool call_is_unsupported(const struct syscall *syscall, int error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(unsupported_errors); i++)
		if (error == unsupported_errors[i].error && unsupported_errors[i].applies(syscall))
			return true;
	return false;
}

bool call_may_be_unsupported(const struct syscall *syscall)
{
	return names_devices(syscall) || names_one_family(syscall) ||
	       names_held_descriptor(syscall) || call_finds_generic_family(syscall) ||
	       names_file_system(syscall);
}

GPtrArray *call_detection_progs(const struct syscall *syscall)
{
	GPtrArray *progs = g_ptr_array_new_with_free_func((GDestroyNotify)prog_free);
	struct ids ids = ids_of(syscall);

	for (unsigned id = 0; id < MAX(ids.count, 1); id++) {
		struct prog *prog = prog_new_default(syscall);

		/* It looks for its file system first, so the slow part can be left out. */
		if (syscall_mounts_disk(syscall))
			arg_set_special(&prog->calls[0]->args[syscall_image_argument(syscall)], 0);
		if (ids.count > 1)
			arg_set_number(&prog->calls[0]->args[ids.arg], id);
		g_ptr_array_add(progs, prog);
	}
	return progs;
}
