#include "kernel/kernel.h"

#include "base/failure.h"
#include "kernel/files/cache.h"
#include "kernel/files/config.h"
#include "kernel/files/image.h"
#include "kernel/files/layout.h"
#include "kernel/files/module_tree.h"
#include "kernel/files/package.h"
#include "kernel/files/uki.h"
#include "kernel/files/unpack.h"
#include "kernel/packages.h"
#include "kernel/vmlinux.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool kernel_is_build_folder(const char *path)
{
	return layout_is_build_folder(path);
}

static char *find_image(struct kernel *kernel, const char *path, progress_printer *progress,
			GError **err)
{
	bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);

	kernel->is_unpacked = is_folder ? !layout_is_build_folder(path) && packages_are_in(path)
					: package_is(path);
	if (kernel->is_unpacked)
		return packages_unpack(path, progress, err);
	return is_folder ? layout_find_image(path, err) : g_strdup(path);
}

static bool read_image(struct kernel *kernel, const char *path, GError **err)
{
	g_autoptr(GBytes) file = unpack_read(path, err);
	struct stat status;

	if (!file)
		return false;
	kernel->image = uki_image(file) ?: g_bytes_ref(file);
	g_autofree char *version = image_version(kernel->image, err);
	if (!version) {
		g_prefix_error(err, "%s: ", path);
		return false;
	}
	/* Through links, such as /vmlinuz or arch/x86_64, to where the companions are. */
	if (!(kernel->path = realpath(path, NULL)) || stat(path, &status))
		return fail(err, FAILURE_INPUT, "%s: %s", path, g_strerror(errno));
	kernel->built_at = status.st_mtime;
	kernel->digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, kernel->image);
	kernel->release = g_strndup(version, strcspn(version, " /"));
	return true;
}

static bool open_companions(struct kernel *kernel, const char *vmlinux, progress_printer *progress,
			    GError **err)
{
	const struct vmlinux_build build = { kernel->image, kernel->digest, kernel->release,
					     kernel->given };
	g_auto(Layout) layout = layout_find(kernel->path, kernel->release);

	kernel->modules = module_tree_new(layout.modules);
	if (layout.config && !(kernel->config = config_read(layout.config, err)))
		return false;
	if (vmlinux) {
		kernel->vmlinux_path = g_canonicalize_filename(vmlinux, NULL);
		return (kernel->vmlinux = vmlinux_open(vmlinux, &build, progress, err));
	}
	for (size_t i = 0; i < layout.vmlinuxes->len && !kernel->vmlinux; i++)
		kernel->vmlinux = vmlinux_open(layout.vmlinuxes->pdata[i], &build, NULL, NULL);
	return true;
}

struct kernel *kernel_open_with(const char *path, const char *vmlinux, progress_printer *progress,
				GError **err)
{
	g_autoptr(Kernel) kernel = g_new0(struct kernel, 1);

	cache_sweep();
	kernel->given = g_canonicalize_filename(path, NULL);
	g_autofree char *image = find_image(kernel, path, progress, err);
	return image && read_image(kernel, image, err) &&
			       open_companions(kernel, vmlinux, progress, err)
		       ? g_steal_pointer(&kernel)
		       : NULL;
}

struct kernel *kernel_open(const char *path, GError **err)
{
	return kernel_open_with(path, NULL, NULL, err);
}

struct kernel *kernel_open_vmlinux(const char *vmlinux, GError **err)
{
	g_autoptr(Kernel) kernel = g_new0(struct kernel, 1);

	kernel->vmlinux_path = g_canonicalize_filename(vmlinux, NULL);
	kernel->given = g_strdup(kernel->vmlinux_path);
	kernel->path = strdup(kernel->vmlinux_path);
	kernel->vmlinux = vmlinux_open_alone(vmlinux, &kernel->release, err);
	return kernel->vmlinux ? g_steal_pointer(&kernel) : NULL;
}

void kernel_free(struct kernel *kernel)
{
	if (!kernel)
		return;
	/* First, since its thread reads the rest. */
	module_tree_free(kernel->modules);
	g_free(kernel->given);
	free(kernel->path);
	g_bytes_unref(kernel->image);
	g_free(kernel->digest);
	g_free(kernel->release);
	object_free(kernel->vmlinux);
	g_free(kernel->vmlinux_path);
	g_free(kernel->config);
	g_free(kernel);
}

char *kernel_missing_packages(const struct kernel *kernel)
{
	if (!kernel->is_unpacked || (kernel->config && !strstr(kernel->config, "=m\n")))
		return NULL;
	g_autofree char *lack = module_tree_lack(kernel->modules);
	return lack ? g_strdup_printf("Linux %s came without %s", kernel->release, lack) : NULL;
}

struct object *kernel_elf(const struct kernel *kernel, GError **err)
{
	if (kernel->vmlinux)
		return object_new(object_bytes(kernel->vmlinux));

	struct object *elf = image_elf(kernel->image, kernel->digest);
	if (!elf)
		return fail_null(err, FAILURE_INPUT,
				 "%s: cannot unpack the kernel in it; give its vmlinux with "
				 "--vmlinux",
				 kernel->path);
	return elf;
}

char *kernel_config(const struct kernel *kernel)
{
	g_autoptr(Object) elf = kernel_elf(kernel, NULL);

	return (elf ? config_built_into(elf) : NULL) ?: g_strdup(kernel->config);
}

enum kernel_option kernel_config_option(const struct kernel *kernel, const char *option)
{
	g_autofree char *config = kernel_config(kernel);

	if (!config)
		return KERNEL_OPTION_UNKNOWN;
	return config_has(config, option) ? KERNEL_OPTION_ON : KERNEL_OPTION_OFF;
}
