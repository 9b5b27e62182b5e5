/*
 * One package of a kernel: a .deb, an .rpm, or a tar file such as Arch's. Nothing is installed and
 * no script is run.
 */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* By the start of the file, whatever its name. */
bool package_is(const char *path);

/*
 * The release of the kernel whose files it holds; the caller frees it. It is empty if there are
 * none near its start, and NULL if the package is damaged.
 */
char *package_release(const char *path, GError **err);

/*
 * Adds what it holds of a kernel to @folder, as boot/vmlinuz-RELEASE, boot/config-RELEASE,
 * boot/vmlinux-RELEASE and lib/modules/RELEASE. A file that is there already stays.
 */
bool package_extract(const char *path, const char *folder, GError **err);

/* Writes only its vmlinux to the empty file @fd. */
bool package_extract_vmlinux(const char *path, int fd, GError **err);
