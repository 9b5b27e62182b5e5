#include "fuzz/binaries.h"

#include <sys/stat.h>

#define LARGEST_COPY (256 << 20)

static int64_t time_of(const char *path)
{
	struct stat status;

	return stat(path, &status) ? 0 : status.st_mtime;
}

/* The user's own module is copied, since the next thing that they do is rebuild it. */
static void record_module(const struct module *module, struct store *store)
{
	g_autofree char *path = g_canonicalize_filename(module->path, NULL);
	g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, module->bytes);
	bool copied = module->from_user && g_bytes_get_size(module->bytes) <= LARGEST_COPY;

	store_add_binary(store, &(struct store_binary){ module->name, path, digest, time_of(path),
							copied ? module->bytes : NULL });
}

void binaries_record(const struct machine *machine, struct store *store)
{
	const struct machine_spec *spec = machine_spec(machine);
	const struct textmap *map = machine_facts(machine)->textmap;

	/* A run without coverage leaves the blocks of earlier ones as they are. */
	if (!map)
		return;
	store_add_binary(store, &(struct store_binary){ .path = spec->kernel->path,
							.digest = spec->kernel->digest,
							.built_at = time_of(spec->kernel->path) });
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
