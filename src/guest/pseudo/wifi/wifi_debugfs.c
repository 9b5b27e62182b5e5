#include "guest/pseudo/wifi/hwsim_radio.h"

#include <fcntl.h>
#include <stdio.h>

/*
 * Takes (interface, name, text), and writes the text to the file of that name in the debugfs folder
 * of the interface's radio. With no text, it reads the file.
 */
long wifi_debugfs(const long *args)
{
	struct netlink_request answer;
	const struct wifi_radio *radio = wifi_find_radio(args[0], &answer);
	char name[128], text[64] = "", path[256];

	if (!radio || pseudo_read_string(name, sizeof(name), args[1]) ||
	    (args[2] && pseudo_read_string(text, sizeof(text), args[2])))
		return -1;
	/* The rest of debugfs can stop the guest. */
	if (strstr(name, "..")) {
		errno = EINVAL;
		return -1;
	}
	snprintf(path, sizeof(path), "/sys/kernel/debug/ieee80211/phy%u/%s", radio->wiphy, name);

	int fd = open(path, *text ? O_WRONLY : O_RDONLY);
	if (fd < 0)
		return -1;

	long size = *text ? write(fd, text, strlen(text)) : read(fd, &answer, sizeof(answer));
	int error = errno;
	close(fd);
	wifi_yield();
	errno = error;
	return size;
}
