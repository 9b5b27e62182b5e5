#include "fuzz/learn/discover/kinds.h"

/* Two interfaces may share a few numbers, and a driver may implement only part of one. */
#define FEWEST_KNOWN 6
#define KNOWN_ONE_IN 4

struct tally {
	unsigned described, known;
	bool has_path;
};

/* The kind that @syscall is one command for, or NULL. */
static const struct resource *kind_of(const struct syscall *syscall, uint32_t *command)
{
	if (!g_str_equal(syscall->call_name, "ioctl") || syscall->arg_count < 2 ||
	    syscall->args[0].type->kind != TYPE_RESOURCE ||
	    syscall->args[1].type->kind != TYPE_CONST)
		return NULL;
	*command = syscall->args[1].type->constant.value;
	return syscall->args[0].type->resource;
}

GArray *kinds_list_commands(const struct catalog *catalog)
{
	GArray *commands = g_array_new(false, false, sizeof(uint32_t));
	uint32_t command;

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++)
		if (kind_of(catalog_syscall(catalog, i), &command))
			g_array_append_val(commands, command);
	return commands;
}

static bool opens_path_of(const struct syscall *syscall, const struct device *device)
{
	for (size_t i = 0; syscall->ret && i < syscall->arg_count; i++) {
		const struct type *type = type_unwrap(syscall->args[i].type);

		for (size_t j = 0; type->kind == TYPE_BUFFER && j < type->buffer.count; j++) {
			g_autofree char *path =
				g_strndup(type->buffer.values[j].data, type->buffer.values[j].size);

			if (g_ptr_array_find_with_equal_func(device->paths, path, g_str_equal,
							     NULL))
				return true;
		}
	}
	return false;
}

/* The commands of a kind's parents work on it too. Those for any descriptor say nothing. */
static unsigned score(const struct tally *tallies, const struct resource *kind)
{
	const struct tally *own = &tallies[kind->index];
	const bool fits = own->described ? (own->has_path || own->known >= FEWEST_KNOWN) &&
						   own->known * KNOWN_ONE_IN >= own->described
					 : own->has_path;

	return kind->parent && fits ? own->known + own->has_path + score(tallies, kind->parent) : 0;
}

void kinds_choose(struct model *model, struct device *device, bool (*knows)(uint32_t, void *),
		  void *data)
{
	const struct catalog *catalog = model->base;
	g_autofree struct tally *tallies =
		g_new0(struct tally, catalog_resource_count(catalog) + 1);
	unsigned best = 0;

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);
		uint32_t command;
		const struct resource *kind = kind_of(syscall, &command);

		if (kind) {
			tallies[kind->index].described++;
			tallies[kind->index].known += knows(command, data);
		} else if (opens_path_of(syscall, device)) {
			tallies[syscall->ret->resource->index].has_path = true;
		}
	}
	for (size_t i = 0; i < catalog_resource_count(catalog); i++) {
		const struct resource *kind = catalog_resource(catalog, i);

		if (!resource_is_descriptor(kind) || score(tallies, kind) <= best)
			continue;
		best = score(tallies, kind);
		device->fd.parent = kind->name;
		model->changes++;
	}
}

bool kinds_describe(const struct catalog *catalog, const struct device *device, uint32_t command)
{
	const struct resource *own = NULL;

	for (size_t i = 0; i < catalog_resource_count(catalog) && !own; i++)
		if (g_str_equal(catalog_resource(catalog, i)->name, device->fd.parent))
			own = catalog_resource(catalog, i);
	for (size_t i = 0; own && i < catalog_syscall_count(catalog); i++) {
		uint32_t described;
		const struct resource *kind = kind_of(catalog_syscall(catalog, i), &described);

		if (kind && kind->parent && described == command && resource_is(own, kind))
			return true;
	}
	return false;
}
