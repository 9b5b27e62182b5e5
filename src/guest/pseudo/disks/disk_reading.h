/* check_disk_data() returns 0, or one of these plus 4 times the offset of the first wrong byte. */
#pragma once

enum disk_reading {
	DISK_THROUGH_CACHE = 1,
	DISK_DIRECTLY,
	DISK_AFTER_REMOUNT,
	DISK_READINGS,
};
