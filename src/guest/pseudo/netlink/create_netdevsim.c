#include "guest/pseudo/at_end.h"
#include "guest/pseudo/pseudo.h"
#include "guest/runtime/setting.h"

#include <net/if.h>
#include <stdio.h>

#define NETDEVSIM_ID "7"

/* It would otherwise move to the first network namespace when its own ends. */
static void netdevsim_delete(void)
{
	write_setting("/sys/bus/netdevsim/del_device", NETDEVSIM_ID);
}

/*
 * Takes (ports, queues), makes a simulated device in this network namespace, and returns the index
 * of its first link. It replaces the device of an earlier call.
 */
long create_netdevsim(const long *args)
{
	char text[32];

	if (args[0] < 1 || args[0] > 4 || args[1] < 1 || args[1] > 8) {
		errno = EINVAL;
		return -1;
	}
	netdevsim_delete();
	snprintf(text, sizeof(text), NETDEVSIM_ID " %ld %ld", args[0], args[1]);
	if (write_setting("/sys/bus/netdevsim/new_device", text)) {
		errno = errno == ENOENT ? ENOSYS : errno;
		return -1;
	}
	pseudo_at_end(netdevsim_delete);
	return (long)if_nametoindex("eth0") ?: -1;
}
