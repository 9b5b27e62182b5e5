/* A kernel to boot, and the files that belong to it. */
#pragma once
#include "kernel/elf/object.h"
#include "kernel/files/cache.h"

/* Nothing in it changes if the kernel is rebuilt, or the cache is cleaned. */
struct kernel {
	char *given;      /* what kernel_open() was given; absolute */
	char *path;       /* of the boot image; absolute, and kernel_open() takes it too */
	bool is_unpacked; /* from packages, so that @path is in the cache */
	GBytes *image;
	int64_t built_at; /* the time of the image's file, in seconds since the epoch */
	char *digest;
	char *release;               /* as `uname -r` has it */
	struct object *vmlinux;      /* of this very build, or NULL */
	char *vmlinux_path;          /* absolute, if the user named the vmlinux; else NULL */
	char *config;                /* the text of the config that lay beside the image, or NULL */
	struct module_tree *modules; /* its own */
};
typedef struct kernel Kernel;

/* Whether @path looks like the folder of a kernel build, finished or not. */
bool kernel_is_build_folder(const char *path);

/*
 * Opens a boot image, a unified kernel image, a build folder, a package, or a folder of packages,
 * packed or not. Where its config is at hand, checks it for the options that guests need. On
 * failure, returns NULL and sets @err.
 */
struct kernel *kernel_open(const char *path, GError **err);

/* The same, with the file of --vmlinux, or NULL to look beside the image. @progress may be NULL. */
struct kernel *kernel_open_with(const char *path, const char *vmlinux, progress_printer *progress,
				GError **err);

/* A kernel that has only its vmlinux, release and paths: it gives source lines, and cannot boot. */
struct kernel *kernel_open_vmlinux(const char *vmlinux, GError **err);
void kernel_free(struct kernel *kernel); /* accepts NULL */

/* A sentence on the packages that its modules seem to lack, or NULL. The caller frees it. */
char *kernel_missing_packages(const struct kernel *kernel);

/*
 * The kernel as an ELF object, which the caller frees: its vmlinux, or else what the boot image
 * holds, which has code and BTF but no symbols, and takes a moment to unpack.
 */
struct object *kernel_elf(const struct kernel *kernel, GError **err);

/* The config that it has built in, else the one beside it; or NULL. The caller frees it. */
char *kernel_config(const struct kernel *kernel);

enum kernel_option {
	KERNEL_OPTION_UNKNOWN, /* no config is at hand */
	KERNEL_OPTION_OFF,
	KERNEL_OPTION_ON, /* built in, or a module */
};

/*
 * Looks up an option, such as "CONFIG_KASAN", in that config. Both take as long as kernel_elf().
 */
enum kernel_option kernel_config_option(const struct kernel *kernel, const char *option);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_free)
