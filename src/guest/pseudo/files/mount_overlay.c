#include "guest/pseudo/files/stacked_mount.h"
#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

/*
 * Takes (dir, layers, options). Makes the folders lower, base, upper, work, top and work2 in dir,
 * with files in the first two, and mounts an overlay. The layers are options that name some of
 * them. The folders stay, so a later mount sees what an earlier one left.
 */
long mount_overlay(const long *args)
{
	static const char *const folders[] = { "lower", "base", "upper", "work", "top", "work2" };
	char layers[256], more[512], options[768];

	if (pseudo_read_string(layers, sizeof(layers), args[1]) ||
	    pseudo_read_string(more, sizeof(more), args[2]) ||
	    ((int)args[0] != AT_FDCWD && fchdir(args[0])))
		return -1;
	for (size_t i = 0; i < sizeof(folders) / sizeof(*folders); i++) {
		if (!strstr(layers, folders[i]))
			continue;
		if (i < 2)
			close(stacked_open_tree(AT_FDCWD, folders[i]));
		else
			mkdir(folders[i], 0755);
	}
	snprintf(options, sizeof(options), "%s,%s", layers, more);
	int top = stacked_make("overlay", options);
	return top < 0 ? -1 : stacked_enter(top);
}
