#include "guest/pseudo/process/reload_module.h"

#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>

static int reload_open(const char *name, const char *suffix)
{
	char path[128];

	snprintf(path, sizeof(path), RELOAD_FOLDER "/%s.%s", name, suffix);
	return open(path, O_RDONLY);
}

static int reload_remove_item(const char *path, const struct stat *status, int type,
			      struct FTW *place)
{
	(void)status, (void)type, (void)place;
	remove(path);
	return 0;
}

/*
 * Takes the name of a module, unloads it and loads it again. Outside trapline's guests, first copy
 * the module's file to /modules/NAME.ko.
 */
long reload_module(const long *args)
{
	char name[64], parameters[4096] = "";

	if (pseudo_read_string(name, sizeof(name), args[0]))
		return -1;

	int fd = reload_open(name, "parameters");
	if (fd >= 0 && read(fd, parameters, sizeof(parameters) - 1) < 0)
		*parameters = '\0';
	close(fd);
	if ((fd = reload_open(name, "ko")) < 0)
		return -1;

	/* An item in configfs holds its module, and outlives the program that made it. */
	nftw("/sys/kernel/config", reload_remove_item, 16, FTW_DEPTH | FTW_PHYS);

	long result = syscall(SYS_delete_module, name, (long)O_NONBLOCK);
	if (!result || errno == ENOENT) /* an earlier load may have failed */
		result = syscall(SYS_finit_module, (long)fd, parameters, 0L);

	int error = errno;
	close(fd);
	errno = error;
	return result;
}
