#include "guest/pseudo/files/settings_folder.h"
#include "guest/pseudo/pseudo.h"

#include <fcntl.h>

/* Takes (fd, name, text), and writes the text to that file in the mount's folder in /sys/fs. */
long write_disk_setting(const long *args)
{
	char text[128];

	if (pseudo_read_string(text, sizeof(text), args[2]))
		return -1;
	int fd = settings_open(args[0], "/sys/fs", args[1], O_WRONLY);
	if (fd < 0)
		return -1;
	long written = write(fd, text, strlen(text));
	close(fd);
	return written;
}
