#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/stat.h>

static char folder[64];

/* A new, empty folder on a tmpfs of its own. */
static void enter_folder(void)
{
	char top[] = "/tmp/repro.XXXXXX";

	mkdir("/tmp", 0777);
	if (!mkdtemp(top))
		_exit(2);
	mount("tmpfs", top, "tmpfs", 0, "size=64m,nr_inodes=16k");
	snprintf(folder, sizeof(folder), "%s/work", top);
	if (mkdir(folder, 0777) || chdir(folder))
		_exit(2);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type;
	if (place->level)
		remove(path);
	return 0;
}

__attribute__((unused)) static void empty_folder(void)
{
	if (chdir(folder))
		enter_folder();
	nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
