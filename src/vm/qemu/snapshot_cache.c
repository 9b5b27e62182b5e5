#include "vm/qemu/snapshot_cache.h"

#include "arch/arch.h"
#include "kernel/files/cache.h"
#include "vm/qemu/snapshot.h"

#include <string.h>
#include <sys/stat.h>

#define SNAPSHOTS "snapshots"
#define CONSOLES "consoles"
#define CHECKS "checks"
#define HEAPS "heaps"
#define MOST_SNAPSHOTS 12

/*
 * The user's arguments may name files that change, and under KVM a guest knows the host's
 * processor, while a cache may be shared by several hosts.
 */
char *snapshot_cache_key(const struct instance_spec *spec, const char *contents)
{
	const struct guest_options *options = spec->options;
	g_autoptr(GMappedFile) initramfs =
		g_mapped_file_new_from_fd(spec->initramfs->fd, false, NULL);

	if (spec->accel != ACCEL_TCG || (options->qemu_args && *options->qemu_args) || !initramfs)
		return NULL;
	g_autofree char *command_line = guest_options_command_line(options, spec->accel);
	g_autofree char *processor = g_strjoinv(" ", (char **)arch_info.qemu.tcg_arguments);
	g_autofree char *text = g_strdup_printf(
		"%s\n%s\n%s\n%s\n%u %u %u\n", contents, spec->qemu_version, processor, command_line,
		options->cpus, options->memory_mib, options->workers);
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);

	g_checksum_update(sum, (const guchar *)text, -1);
	g_checksum_update(sum, (const guchar *)g_mapped_file_get_contents(initramfs),
			  g_mapped_file_get_length(initramfs));
	return g_strdup(g_checksum_get_string(sum));
}

static char *read_console(const char *key)
{
	g_autoptr(Region) file = region_of_file(cache_open(CONSOLES, key));
	g_autofree char *path = file ? g_strdup_printf(REGION_PATH, file->fd) : NULL;
	char *text = NULL;

	return path && g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

struct instance *snapshot_cache_restore(const struct instance_spec *spec, const char *key,
					struct region **snapshot)
{
	g_autoptr(Region) file = key ? region_of_file(cache_open(SNAPSHOTS, key)) : NULL;
	g_autofree char *console = file ? read_console(key) : NULL;
	struct instance *instance = console ? snapshot_restore(spec, file, console, NULL) : NULL;

	if (instance && snapshot)
		*snapshot = g_steal_pointer(&file);
	return instance;
}

/* Its file is empty if the plugin was off. */
bool snapshot_cache_read_checks(const char *key, struct saved_checks *saved)
{
	g_autoptr(Region) file = region_of_file(cache_open(CHECKS, key));
	g_autoptr(GMappedFile) mapped =
		file ? g_mapped_file_new_from_fd(file->fd, false, NULL) : NULL;
	struct stat status;

	if (!mapped || g_mapped_file_get_length(mapped) != sizeof(*saved->checks))
		return mapped && !g_mapped_file_get_length(mapped);

	g_autoptr(Region) heap = region_of_file(cache_open(HEAPS, key));
	if (!heap || fstat(heap->fd, &status) || status.st_size != WIRE_HEAP_SIZE)
		return false;
	saved->checks = g_memdup2(g_mapped_file_get_contents(mapped), sizeof(*saved->checks));
	saved->heap = g_steal_pointer(&heap);
	return true;
}

static void store_checks(const struct saved_checks *saved, const char *key)
{
	g_autoptr(Region) file =
		region_new_with(saved->checks, saved->checks ? sizeof(*saved->checks) : 0, NULL);

	if (saved->heap)
		cache_store(HEAPS, key, saved->heap->fd, MOST_SNAPSHOTS);
	if (file)
		cache_store(CHECKS, key, file->fd, MOST_SNAPSHOTS);
}

void snapshot_cache_store(const struct instance_spec *spec, const char *key,
			  const struct region *snapshot, const char *console)
{
	g_autoptr(Region) text = key ? region_new_with(console, strlen(console), NULL) : NULL;

	if (!text)
		return;
	if (spec->checks_plugin)
		store_checks(&spec->saved_checks, key);
	cache_store(CONSOLES, key, text->fd, MOST_SNAPSHOTS);
	cache_store(SNAPSHOTS, key, snapshot->fd, MOST_SNAPSHOTS);
}
