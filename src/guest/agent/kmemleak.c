#include "guest/agent/kmemleak.h"

#include "guest/runtime/setting.h"

#define KMEMLEAK "/sys/kernel/debug/kmemleak"
#define MINIMUM_AGE_US 5100000 /* it reports no object that is younger than 5 s */

bool kmemleak_take_over(void)
{
	return !write_setting(KMEMLEAK, "scan=off");
}

/* It reports an object once two scans have found it with the same contents. */
int kmemleak_scan(void)
{
	if (write_setting(KMEMLEAK, "clear") || write_setting(KMEMLEAK, "scan"))
		return -errno;
	usleep(MINIMUM_AGE_US);

	int list = write_setting(KMEMLEAK, "scan") ? -1 : open(KMEMLEAK, O_RDONLY | O_CLOEXEC);
	return list < 0 ? -errno : list;
}
