#include "fuzz/campaign/binaries.h"

#include "fuzz/tuning.h"
#include "kernel/vmlinux.h"

#include <unistd.h>

/* A module that the user asked for is copied, since the next thing that they do is rebuild it. */
static void record_module(const struct module *module, struct store *store)
{
	g_autofree char *path = g_canonicalize_filename(module->path, NULL);
	g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, module->bytes);
	struct object_section dwarf;
	bool has_lines = object_find_section(module->object, ".debug_info", &dwarf);
	bool copied = (module->from_user || (has_lines && !module->is_optional)) &&
		      g_bytes_get_size(module->bytes) <= BINARIES_MAX_COPY;

	store_add_binary(store,
			 &(struct store_binary){ module->name, path, digest, module->built_at,
						 copied ? module->bytes : NULL });
}

/* A package outlasts the cache that it was unpacked into. */
static void record_kernel(const struct kernel *kernel, struct store *store)
{
	g_autofree char *link = store_path(store, VMLINUX_LINK);
	g_autofree char *old = g_file_read_link(link, NULL);

	store_add_binary(store, &(struct store_binary){
					.path = kernel->is_unpacked ? kernel->given : kernel->path,
					.digest = kernel->digest,
					.built_at = kernel->built_at,
				});
	if (!kernel->vmlinux_path || !g_strcmp0(old, kernel->vmlinux_path))
		return;
	if (old)
		unlink(link);
	/* Where there are no links, a later report may need --vmlinux again. */
	G_GNUC_UNUSED int failed = symlink(kernel->vmlinux_path, link);
}

void binaries_record(const struct machine *machine, struct store *store)
{
	const struct machine_spec *spec = machine_spec(machine);
	const struct textmap *map = machine_facts(machine)->textmap;

	/* From here on, the run needs no file of the kernel's. */
	module_await_reading(spec->kernel);
	/* A run without coverage leaves the blocks of earlier ones as they are. */
	if (!map)
		return;
	record_kernel(spec->kernel, store);
	for (size_t i = 0; i < spec->modules->len; i++)
		record_module(spec->modules->pdata[i], store);
	for (size_t i = 0; i < textmap_sections(map)->len; i++) {
		const struct textmap_section *section =
			&g_array_index(textmap_sections(map), struct textmap_section, i);

		store_add_section(store,
				  &(struct store_section){ section->module, section->name,
							   section->location, section->size });
	}
}
