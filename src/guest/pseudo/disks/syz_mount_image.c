#include "guest/pseudo/disks/disk_image.h"
#include "guest/pseudo/disks/loop_device.h"
#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>

/* A panic that an option or a superblock asks for is no bug. And all copies have one UUID. */
static void mount_image_mend_options(const char *type, char *options)
{
	size_t length = strlen(options);
	const char *more = !strncmp(type, "ext", 3) ? "errors=continue"
			   : !strcmp(type, "xfs")   ? "nouuid"
						    : "";

	for (char *panic; (panic = strstr(options, "=panic"));)
		panic[1] = '_';
	sprintf(options + length, "%s%s", *more && length && options[length - 1] != ',' ? "," : "",
		more);
}

static int mount_image_attach(long image)
{
	loop_allow_large_files();
	int file = disk_image_unpack(image);
	int device = file < 0 ? -1 : loop_attach(file, 0);

	if (file >= 0)
		close(file);
	return device;
}

/*
 * Takes (type, folder, flags, options, whether to enter it, size, image). It makes the folder, and
 * returns it. With a size of 0 there is no device.
 */
long syz_mount_image(const long *args)
{
	char type[32], folder[1024], options[1024 + 32] = "", source[32] = "none";
	int device = -1;

	if (pseudo_read_string(type, sizeof(type), args[0]) ||
	    pseudo_read_string(folder, sizeof(folder), args[1]) ||
	    (args[3] && pseudo_read_string(options, sizeof(options) - 32, args[3])) ||
	    (args[5] && (device = mount_image_attach(args[6])) < 0))
		return -1;
	if (args[5])
		snprintf(source, sizeof(source), "/proc/self/fd/%d", device);
	mount_image_mend_options(type, options);
	mkdir(folder, 0777);
	if (pseudo_drop_coverage)
		pseudo_drop_coverage();

	/* A device in a damaged image could be any of the guest's. */
	const unsigned long flags = args[2] | MS_NODEV;
	int result = mount(source, folder, type, flags, options);
	if (result && errno == EACCES)
		result = mount(source, folder, type, flags | MS_RDONLY, options);
	if (device >= 0)
		close(device);
	int root = result ?: open(folder, O_RDONLY | O_DIRECTORY);
	return root >= 0 && args[4] && fchdir(root) ? -1 : root;
}
