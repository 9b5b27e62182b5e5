#include "kernel/kernel.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "kernel/bzimage.h"
#include "kernel/config.h"
#include "kernel/unpack.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define IMAGE_IN_BUILD "/arch/x86/boot/bzImage"
#define PACKAGE_MAGIC "!<arch>\ndebian-binary"

/* Where the image's companions are, from its own folder. A name that ends in - or / takes the
 * release. */
static const struct layout {
	const char *vmlinux[3], *config[2], *modules[3];
} in_build = {
	.vmlinux = { "../../../vmlinux" },
	.config = { "../../../.config" },
	.modules = { "../../.." },
}, installed = {
	.vmlinux = { "vmlinux-", "vmlinux", "../usr/lib/debug/boot/vmlinux-" },
	.config = { "config-" },
	.modules = { "../lib/modules/", "../usr/lib/modules/" },
};

static bool has_file(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool kernel_is_build_folder(const char *path)
{
	return has_file(path, IMAGE_IN_BUILD) || has_file(path, "include/config/auto.conf") ||
	       has_file(path, "arch/x86/Kconfig");
}

static char *find_image(const char *path, GError **err)
{
	if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
		if (has_file(path, IMAGE_IN_BUILD))
			return g_build_filename(path, IMAGE_IN_BUILD, NULL);
		return fail_null(err, FAILURE_INPUT,
				 "%s has no %s; run `make bzImage` in an x86-64 kernel's build "
				 "folder, or give the image itself",
				 path, &IMAGE_IN_BUILD[1]);
	}
	g_autoptr(GBytes) bytes = unpack_map(path, err);
	if (!bytes)
		return NULL;
	const char *start = g_bytes_get_region(bytes, 1, 0, strlen(PACKAGE_MAGIC));
	return start && !memcmp(start, PACKAGE_MAGIC, strlen(PACKAGE_MAGIC))
		       ? unpack_package(path, err)
		       : g_strdup(path);
}

/* The first of @names that exists, or NULL. */
static char *find_companion(const struct kernel *kernel, const char *const *names, size_t count)
{
	g_autofree char *folder = g_path_get_dirname(kernel->path);

	for (size_t i = 0; i < count && names[i]; i++) {
		bool versioned = strchr("-/", names[i][strlen(names[i]) - 1]);
		g_autofree char *name =
			g_strconcat(names[i], versioned ? kernel->release : "", NULL);

		if (has_file(folder, name))
			return g_canonicalize_filename(name, folder);
	}
	return NULL;
}

/* A vmlinux of another build would put every symbol in the wrong place. */
static struct object *open_vmlinux(const char *path, const char *version)
{
	g_autoptr(GBytes) bytes = unpack_map(path, NULL);
	g_autoptr(Object) vmlinux = bytes ? object_new(bytes) : NULL;
	const char *build = strchr(version, '#'); /* the build's number and time */
	struct object_section section;
	struct object_symbol symbol;

	if (!vmlinux || !build || !object_symbol(vmlinux, 1, &symbol))
		return NULL;
	bool matches = object_find_section(vmlinux, ".rodata", &section) &&
		       memmem(section.data, section.size, build, strlen(build));
	return matches ? g_steal_pointer(&vmlinux) : NULL;
}

static bool open_companions(struct kernel *kernel, const char *version, GError **err)
{
	const struct layout *at =
		g_str_has_suffix(kernel->path, IMAGE_IN_BUILD) ? &in_build : &installed;
	g_autofree char *config = find_companion(kernel, at->config, G_N_ELEMENTS(at->config));
	g_autofree char *vmlinux = find_companion(kernel, at->vmlinux, G_N_ELEMENTS(at->vmlinux));

	kernel->vmlinux = vmlinux ? open_vmlinux(vmlinux, version) : NULL;
	kernel->module_folder = find_companion(kernel, at->modules, G_N_ELEMENTS(at->modules));
	return !config || (kernel->config = config_read(config, err));
}

struct kernel *kernel_open(const char *path, GError **err)
{
	g_autofree char *image_path = find_image(path, err);
	g_autoptr(GBytes) image = image_path ? unpack_map(image_path, err) : NULL;

	if (!image)
		return NULL;
	g_autofree char *version = bzimage_version(image, err);
	if (!version) {
		g_prefix_error(err, "%s: ", image_path);
		return NULL;
	}

	g_autoptr(Kernel) kernel = g_new0(struct kernel, 1);
	kernel->given = g_canonicalize_filename(path, NULL);
	/* Through links, such as /vmlinuz or arch/x86_64, to where the companions are. */
	kernel->path = realpath(image_path, NULL);
	kernel->image = g_bytes_new(g_bytes_get_data(image, NULL), g_bytes_get_size(image));
	kernel->digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, image);
	kernel->release = g_strndup(version, strcspn(version, " /"));
	return open_companions(kernel, version, err) ? g_steal_pointer(&kernel) : NULL;
}

void kernel_free(struct kernel *kernel)
{
	if (!kernel)
		return;
	g_free(kernel->given);
	free(kernel->path);
	g_free(kernel->vmlinux_path);
	g_free(kernel->config);
	g_bytes_unref(kernel->image);
	g_free(kernel->digest);
	g_free(kernel->release);
	object_free(kernel->vmlinux);
	g_free(kernel->module_folder);
	g_free(kernel);
}

struct object *kernel_elf(const struct kernel *kernel, GError **err)
{
	if (kernel->vmlinux)
		return object_new(object_bytes(kernel->vmlinux));

	autoclose int fd = memfd_create("vmlinux", MFD_CLOEXEC);
	struct object *elf = fd >= 0 && bzimage_unpack(kernel->image, fd) ? object_map(fd) : NULL;
	if (!elf)
		return fail_null(err, FAILURE_INPUT,
				 "%s: cannot unpack the kernel in it; give the build folder with "
				 "its vmlinux",
				 kernel->path);
	return elf;
}

enum kernel_option kernel_config_option(const struct kernel *kernel, const char *option)
{
	g_autoptr(Object) elf = kernel_elf(kernel, NULL);
	g_autofree char *built_in = elf ? config_built_into(elf) : NULL;
	const char *config = built_in ?: kernel->config;

	if (!config)
		return KERNEL_OPTION_UNKNOWN;
	return config_has(config, option) ? KERNEL_OPTION_ON : KERNEL_OPTION_OFF;
}
